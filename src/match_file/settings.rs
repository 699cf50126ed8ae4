//! The first line of a match file.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::time::Duration;

use ggzbot_core::conformance::are_fair;
use ggzbot_core::rules::RuleMap;
use ggzbot_core::{BotRng, Figure, Seed};
use ggzbot_formats::text::join;
use serde::{Deserialize, Serialize};

use super::Shard;
use crate::catalog::Lineup;
use crate::external::Sources;
use crate::matchup::record::Entrant;

/// Only a gauntlet needs the second version, so that other files open in more programs.
pub(super) const VERSIONS: [u32; 2] = [1, 2];
pub(crate) const MOST_STRATEGIES: usize = 32;
const MOST_SEATINGS: usize = 256;
const MOST_FIGURES: usize = 64;
const MOST_GAMES: u64 = 1_000_000_000_000;

/// All that decides a match's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    #[serde(rename = "match")]
    pub version: u32,
    /// The program's version.
    pub ggzbot: String,
    /// The checksums of ggzbot's games and strategies, and of each file of an outside program.
    /// Empty where they are not known.
    #[serde(default)]
    pub code: BTreeMap<String, String>,
    pub game: String,
    pub strategies: Vec<Entrant>,
    /// So many strategies at the start of the list play each of the rest. With 0, all play all.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub gauntlet: usize,
    pub rules: RuleMap,
    pub seed: u64,
    /// Of the whole match, in all shards.
    pub games: u64,
    pub move_time_ms: Option<f64>,
    pub sprt: Option<Sprt>,
    pub shard: Shard,
    /// These two are the game's, kept here so that a report needs no catalog.
    pub seatings: Vec<Vec<u8>>,
    pub figures: Vec<FigureInfo>,
}

/// A seed that is small enough to type, and for any reader of JSON to hold exactly.
pub(crate) fn fresh_seed() -> u64 {
    BotRng::new(Seed::fresh()).below(1_000_000_000) as u64
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The figure that tells the stronger of two strategies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The share of games won, where a draw counts half.
    #[default]
    WinRate,
    /// The lead in points for a seat and game.
    Points,
}

/// A sequential probability ratio test of the first strategy's win rate or lead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// What `low` and `high` are values of.
    #[serde(default)]
    pub measure: Measure,
    /// The value that counts as not stronger.
    pub low: f64,
    /// The value that counts as stronger.
    pub high: f64,
    /// The chance of accepting `high` when `low` is true.
    pub alpha: f64,
    /// The chance of accepting `low` when `high` is true.
    pub beta: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FigureInfo {
    pub key: String,
    pub label: String,
    pub is_share: bool,
}

impl Settings {
    /// A whole match of fixed length, with no deadline.
    pub(crate) fn new(game: &str, lineup: &Lineup, seed: u64, games: u64) -> Self {
        let figure = |figure: &Figure| FigureInfo {
            key: figure.key.into(),
            label: figure.label.into(),
            is_share: figure.is_share,
        };
        Self {
            version: VERSIONS[0],
            ggzbot: env!("CARGO_PKG_VERSION").to_owned(),
            code: BTreeMap::new(),
            game: game.to_owned(),
            strategies: lineup.entrants.clone(),
            gauntlet: 0,
            rules: lineup.rules.clone(),
            seed,
            games,
            move_time_ms: None,
            sprt: None,
            shard: Shard::WHOLE,
            seatings: lineup.seatings.iter().map(|seating| seating.to_vec()).collect(),
            figures: lineup.figures.iter().map(figure).collect(),
        }
    }

    pub(crate) fn with_gauntlet(self, gauntlet: usize) -> Self {
        Self { version: VERSIONS[usize::from(gauntlet > 0)], gauntlet, ..self }
    }

    /// The players' names. A strategy that is listed twice is told apart by its place.
    pub(crate) fn names(&self) -> Vec<String> {
        let labels = || self.strategies.iter().map(Entrant::label);
        let name = |(place, label)| match labels().filter(|&other| other == label).count() {
            1 => String::from(label),
            _ => format!("{label} #{place}"),
        };
        (1..).zip(labels()).map(name).collect()
    }

    pub(crate) fn move_time(&self) -> Option<Duration> {
        self.move_time_ms.and_then(|time| Duration::try_from_secs_f64(time / 1000.0).ok())
    }

    /// Where one seat plays against several, a win is not worth a loss, and players go for points.
    pub(crate) fn measure(&self) -> Measure {
        let is_even = |seating: &Vec<u8>| {
            2 * seating.iter().filter(|&&side| side == 1).count() == seating.len()
        };
        if self.seatings.iter().all(is_even) { Measure::WinRate } else { Measure::Points }
    }

    /// Says why no match can have these settings.
    pub(crate) fn check(&self) -> Result<(), String> {
        let seats = self.seatings.first().map_or(0, Vec::len);
        Err(if !(2..=MOST_STRATEGIES).contains(&self.strategies.len()) {
            format!("a match takes 2 to {MOST_STRATEGIES} strategies")
        } else if self.gauntlet >= self.strategies.len() {
            "a gauntlet needs opponents".to_owned()
        } else if !(1..=MOST_GAMES).contains(&self.games) {
            format!("a match has 1 to {MOST_GAMES} games")
        } else if self.seatings.len() > MOST_SEATINGS || !are_fair(&self.seatings, seats) {
            "the game's seatings are not fair".to_owned()
        } else if self.figures.len() > MOST_FIGURES {
            format!("a game may have {MOST_FIGURES} figures at most")
        } else if self.sprt.is_some() && self.strategies.len() > 2 {
            "--sprt compares two strategies".to_owned()
        } else if self.sprt.is_some() && self.shard != Shard::WHOLE {
            "--sprt cannot be split, since no shard would know when to stop".to_owned()
        } else {
            return self.sprt.map_or(Ok(()), Sprt::check);
        })
    }

    /// What has changed about the programs in `other`, so that a name may mean another player.
    pub(crate) fn change(&self, other: &Self) -> Option<String> {
        self.own_change(other).or_else(|| self.outside_change(other))
    }

    /// The same for ggzbot's own strategies.
    pub(crate) fn own_change(&self, other: &Self) -> Option<String> {
        if self.ggzbot != other.ggzbot {
            return Some(format!("ggzbot {:.40}, not {:.40}", other.ggzbot, self.ggzbot));
        }
        if self.code.is_empty() != other.code.is_empty() {
            return Some("a build of ggzbot that is not known to be the same".to_owned());
        }
        self.changed_code(other, |name| name == Sources::OWN)
    }

    /// The same for outside programs.
    pub(crate) fn outside_change(&self, other: &Self) -> Option<String> {
        self.changed_code(other, |name| name != Sources::OWN)
    }

    fn changed_code(&self, other: &Self, counts: impl Fn(&str) -> bool) -> Option<String> {
        // A file that only one side knows is named by one that differs, or is the bot's own work.
        let differs = |(name, sum): &(&String, &String)| {
            counts(name) && other.code.get(*name).is_some_and(|theirs| theirs != *sum)
        };
        let (name, _) = self.code.iter().find(differs)?;
        Some(format!("another version of {name:.200}"))
    }

    /// What is different in `other`, if it is not of the same match. Shards and lengths may differ.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        self.other_conditions(other).or_else(|| first_difference(self.course(), other.course()))
    }

    /// What is different in `other`, if its results cannot be set beside these.
    pub(crate) fn other_conditions(&self, other: &Self) -> Option<String> {
        first_difference(self.conditions(), other.conditions())
    }

    /// Who plays which games. Each fact has its name in a message.
    fn course(&self) -> impl Iterator<Item = (&'static str, String)> {
        let entrants = || self.strategies.iter();
        [
            ("strategies", join(entrants().map(|entrant| &entrant.in_full), " ")),
            ("names", join(entrants().map(|own| own.name.as_deref().unwrap_or("none")), " ")),
            ("model files", join(entrants().flat_map(|entrant| &entrant.models), " ")),
            ("players of the gauntlet", self.gauntlet.to_string()),
            ("seed", self.seed.to_string()),
            ("SPRT", self.sprt.map_or("none".into(), Sprt::describe)),
            ("number of shards", self.shard.count.to_string()),
        ]
        .into_iter()
    }

    fn conditions(&self) -> impl Iterator<Item = (String, String)> {
        let facts = [
            ("game", self.game.clone()),
            ("move time", self.move_time_ms.map_or("none".into(), |ms| format!("{ms} ms"))),
            ("seatings", format!("{:?}", self.seatings)),
            ("figures", join(self.figures.iter().map(|figure| &figure.key), " ")),
            ("rules", join(self.rules.keys(), " ")),
        ];
        let rules = self.rules.iter().map(|(key, rule)| (format!("rule {key}"), rule.to_string()));
        facts.into_iter().map(|(what, fact)| (what.to_owned(), fact)).chain(rules)
    }
}

fn first_difference<T: Display + PartialEq>(
    ours: impl Iterator<Item = (T, String)>,
    theirs: impl Iterator<Item = (T, String)>,
) -> Option<String> {
    let ((what, ours), (_, theirs)) = ours.zip(theirs).find(|(ours, theirs)| ours != theirs)?;
    Some(format!("{what}: {theirs}, not {ours}"))
}

impl Sprt {
    fn describe(self) -> String {
        let Self { measure, low, high, alpha, beta } = self;
        let what = if measure == Measure::Points { "leads" } else { "win rates" };
        format!("{what} {low},{high} with alpha {alpha} and beta {beta}")
    }

    fn check(self) -> Result<(), String> {
        let (least, most, bounds) = match self.measure {
            Measure::WinRate => (0.0, 1.0, "win rates between 0 and 1"),
            Measure::Points => (-1e9, 1e9, "leads in points"),
        };
        let are_rates = [self.alpha, self.beta].iter().all(|&rate| rate > 0.0 && rate < 0.5);
        if least < self.low && self.low < self.high && self.high < most && are_rates {
            return Ok(());
        }
        Err(format!("--sprt needs two rising {bounds}, and error rates between 0 and 0.5"))
    }
}
