//! What every job may ask of a game.

use ggzbot_core::{Game, StrategyInfo};

use super::entry::{Entry, Tools};

/// A game's names, strategies, trainers and solver.
pub(crate) trait GameInfo {
    fn name(&self) -> &'static str;

    /// The name and its aliases.
    fn names(&self) -> Vec<&'static str>;

    fn seats(&self) -> usize;

    fn strategies(&self) -> Vec<StrategyInfo>;

    fn tools(&self) -> &Tools;
}

impl<G: Game> GameInfo for Entry<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn names(&self) -> Vec<&'static str> {
        [&[G::NAME], G::ALIASES].concat()
    }

    fn seats(&self) -> usize {
        G::SEATS
    }

    fn strategies(&self) -> Vec<StrategyInfo> {
        self.strategies.list()
    }

    fn tools(&self) -> &Tools {
        &self.tools
    }
}
