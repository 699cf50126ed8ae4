//! The levels of play that people can ask for, and the strategies behind them.

use std::fmt;

use ggzbot_core::runner::StrategyRunner;
use ggzbot_core::{Game, Recipe, Seed};
use ggzbot_ggz::NAMED_BOTS;
use serde::{Deserialize, Serialize};

/// The strength of one of the [`NAMED_BOTS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Easy,
    Medium,
    Best,
}

impl Level {
    pub(crate) const ALL: [Self; NAMED_BOTS.len()] = [Self::Easy, Self::Medium, Self::Best];

    /// The level of the bot with this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.bot_name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn bot_name(self) -> &'static str {
        NAMED_BOTS[self as usize].0
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMED_BOTS[*self as usize].1)
    }
}

/// The strategies that can play a seat.
pub(crate) struct BotSeats<G: Game> {
    /// The one that plays unless a level is asked for.
    pub unnamed: Recipe<G>,
    /// In the order of the levels.
    pub named: Vec<Recipe<G>>,
    pub fallback: Option<Recipe<G>>,
}

impl<G: Game> BotSeats<G> {
    pub(super) fn runner(&self, level: Option<Level>, seed: Seed) -> StrategyRunner<G> {
        let recipe = level.and_then(|level| self.named.get(level as usize));
        StrategyRunner::new(recipe.unwrap_or(&self.unnamed).clone(), seed)
            .backed_by(self.fallback.clone())
    }
}
