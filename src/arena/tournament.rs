//! What a match is asked to be, by a command line, a file or a program.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use ggzbot_core::rules::RuleMap;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::match_file::{Measure, Shard, Sprt};
use crate::matchup::conditions::OnFault;

const VERSION: u32 = 1;
const DEFAULT_WIN_RATES: (f64, f64) = (0.5, 0.55);
const DEFAULT_ERROR_RATE: f64 = 0.05;
/// Two bounds in this range are win rates, and were not meant as leads.
const LIKELY_WIN_RATES: RangeInclusive<f64> = 0.4..=0.7;

/// A match of any number of players. Its serde form is the tournament file, and each field means
/// what the option of `ggzbot match` with its name does.
///
/// ```
/// use ggzbot::arena::Tournament;
/// use ggzbot::catalog::Catalog;
///
/// let mut tournament = Tournament::new("skat", ["club=rules", "random"]);
/// (tournament.games, tournament.seed) = (Some(60), Some(1));
/// let report = tournament.play(&Catalog::standard(), || true)?;
/// assert_eq!(report["players"][0]["name"], "club");
/// assert_eq!(report["players"][0]["rank"], 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tournament {
    #[serde(deserialize_with = "read_version")]
    version: (),
    /// The game's name.
    pub game: String,
    /// Each is `STRATEGY` or `NAME=STRATEGY`.
    pub players: Vec<String>,
    /// Whether the first player meets each of the others, and those do not meet.
    pub gauntlet: bool,
    /// Options of the first player, each with the values to try.
    pub sweep: BTreeMap<String, Vec<Value>>,
    /// The games in all, rounded up to whole rounds.
    pub games: Option<u64>,
    /// Decides every deal and random choice.
    pub seed: Option<u64>,
    /// Changes to the table's rules.
    pub rules: RuleMap,
    /// The deadline for a move.
    #[serde(deserialize_with = "read_time")]
    pub move_time: Option<Duration>,
    /// What follows a fault.
    pub on_fault: OnFault,
    /// The number of threads.
    pub jobs: Option<NonZero<u16>>,
    /// The file that keeps every game.
    pub out: Option<PathBuf>,
    /// Whether a sequential test decides the length.
    pub sprt: bool,
    /// The win rates or leads that count as not stronger and as stronger.
    pub sprt_bounds: Option<(f64, f64)>,
    /// The chance of finding the first player stronger when it stands at the lower bound.
    pub alpha: Option<f64>,
    /// The chance of missing that when it stands at the upper one.
    pub beta: Option<f64>,
    #[serde(skip)]
    pub(crate) shard: Option<Shard>,
}

fn read_version<'de, D: Deserializer<'de>>(source: D) -> Result<(), D::Error> {
    match u32::deserialize(source)? {
        VERSION => Ok(()),
        other => Err(de::Error::custom(format!(
            "this is tournament file version {other}; ggzbot reads {VERSION}"
        ))),
    }
}

fn read_time<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Duration>, D::Error> {
    let read = |time: Value| read_move_time(time.as_str().unwrap_or_default());
    Option::deserialize(source)?.map(read).transpose().map_err(de::Error::custom)
}

pub(crate) fn read_move_time(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text).ok();
    let time = time.filter(|time| !time.is_zero() && time.as_secs() <= 86_400);
    time.ok_or("expected a time of up to a day, with its unit, such as 100ms or 2s")
}

impl Tournament {
    /// A round robin with the defaults of `ggzbot match`.
    pub fn new(game: &str, players: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let players = players.into_iter().map(Into::into).collect();
        Self { game: game.to_owned(), players, ..Self::default() }
    }

    pub(super) fn test(&self, measure: Measure, clear_lead: f64) -> Result<Option<Sprt>, String> {
        if !self.sprt {
            let is_set = self.sprt_bounds.is_some() || self.alpha.or(self.beta).is_some();
            return if is_set {
                Err("bounds, alpha and beta need --sprt".into())
            } else {
                Ok(None)
            };
        }
        let (low, high) = match (measure, self.sprt_bounds) {
            (Measure::Points, Some((low, high)))
                if [low, high].iter().all(|bound| LIKELY_WIN_RATES.contains(bound)) =>
            {
                return Err(format!(
                    "this game is judged by points, so --sprt-bounds takes two leads, such as \
                     0,{clear_lead}; {low},{high} look like win rates"
                ));
            }
            (_, Some(bounds)) => bounds,
            (Measure::WinRate, None) => DEFAULT_WIN_RATES,
            (Measure::Points, None) => (0.0, clear_lead),
        };
        let [alpha, beta] = [self.alpha, self.beta].map(|rate| rate.unwrap_or(DEFAULT_ERROR_RATE));
        Ok(Some(Sprt { measure, low, high, alpha, beta }))
    }
}
