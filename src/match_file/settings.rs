//! The first line of a match file, and the order of games that follows from it.

use std::collections::BTreeMap;
use std::time::Duration;

use ggzbot_core::conformance::are_fair;
use ggzbot_core::rules::RuleMap;
use ggzbot_core::{Figure, Seed};
use ggzbot_formats::text::join;
use serde::{Deserialize, Serialize};

use super::Shard;
use crate::catalog::Lineup;
use crate::matchup::play::ScheduledGame;
use crate::matchup::record::Entrant;

pub(super) const VERSION: u32 = 1;
const MOST_STRATEGIES: usize = 32;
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
            version: VERSION,
            ggzbot: env!("CARGO_PKG_VERSION").to_owned(),
            code: BTreeMap::new(),
            game: game.to_owned(),
            strategies: lineup.entrants.clone(),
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
        if self.ggzbot != other.ggzbot {
            return Some(format!("ggzbot {:.40}, not {:.40}", other.ggzbot, self.ggzbot));
        }
        if self.code.is_empty() != other.code.is_empty() {
            return Some("a build of ggzbot that is not known to be the same".to_owned());
        }
        // A file that only one side knows is named by one that differs, or is the bot's own work.
        let differs = |(name, sum): &(&String, &String)| {
            other.code.get(*name).is_some_and(|theirs| theirs != *sum)
        };
        let (name, _) = self.code.iter().find(differs)?;
        Some(format!("another version of {name:.200}"))
    }

    /// What is different in `other`, if it is not of the same match. Shards may differ.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let mut pairs = self.facts().zip(other.facts());
        let ((what, ours), (_, theirs)) = pairs.find(|(ours, theirs)| ours != theirs)?;
        Some(format!("{what}: {theirs}, not {ours}"))
    }

    /// What all shards of a match share, each with its name in a message.
    fn facts(&self) -> impl Iterator<Item = (String, String)> {
        let entrants = || self.strategies.iter();
        let facts = [
            ("game", self.game.clone()),
            ("strategies", join(entrants().map(|entrant| &entrant.in_full), " ")),
            ("model files", join(entrants().flat_map(|entrant| &entrant.models), " ")),
            ("seed", self.seed.to_string()),
            ("games", self.games.to_string()),
            ("move time", self.move_time_ms.map_or("none".into(), |ms| format!("{ms} ms"))),
            ("SPRT", self.sprt.map_or("none".into(), Sprt::describe)),
            ("number of shards", self.shard.count.to_string()),
            ("seatings", format!("{:?}", self.seatings)),
            ("figures", join(self.figures.iter().map(|figure| &figure.key), " ")),
            ("rules", join(self.rules.keys(), " ")),
        ];
        let rules = self.rules.iter().map(|(key, rule)| (format!("rule {key}"), rule.to_string()));
        facts.into_iter().map(|(what, fact)| (what.to_owned(), fact)).chain(rules)
    }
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

/// The order of games. A round is one set of deals, played by every pair in every seating.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    seed: Seed,
    shard: Shard,
    rounds: u64,
    pub pairs: Vec<[usize; 2]>,
    pub seatings: Vec<Vec<u8>>,
}

impl Schedule {
    /// The settings must have passed [`Settings::check`].
    pub(crate) fn new(settings: &Settings) -> Self {
        let count = settings.strategies.len();
        let pairs: Vec<_> = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect();
        let rounds = settings.games.div_ceil((pairs.len() * settings.seatings.len()) as u64);
        let (seed, seatings) = (Seed::new(settings.seed), settings.seatings.clone());
        Self { seed, shard: settings.shard, rounds, pairs, seatings }
    }

    pub(crate) fn round_size(&self) -> u64 {
        (self.pairs.len() * self.seatings.len()) as u64
    }

    pub(crate) fn games_in_all(&self) -> u64 {
        self.rounds * self.round_size()
    }

    pub(crate) fn games_in_shard(&self) -> u64 {
        (self.rounds + self.shard.count - self.shard.number) / self.shard.count * self.round_size()
    }

    /// The shard's game with this index, counted from 0.
    pub(crate) fn scheduled_game(&self, index: u64) -> ScheduledGame<'_> {
        let (size, seatings) = (self.round_size(), self.seatings.len());
        let (round, place) = (index / size * self.shard.count + self.shard.number, index % size);
        let pair = self.pairs[place as usize / seatings];
        let seating = &self.seatings[place as usize % seatings];
        let game = (round - 1) * size + place + 1;
        ScheduledGame { seed: self.seed, game, round, pair, seating }
    }
}
