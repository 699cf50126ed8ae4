//! A game over the bot protocol.

use std::time::Duration;

use ggzbot_core::Game;

use super::entry::{Entry, check_fair};
use super::error::Result;
use super::info::GameInfo;
use crate::external::exec::{self, CheckResult};
use crate::external::offer::{OfferedStrategy, Responder};

/// What `check --bot` and `engine bot` need of a game.
pub(crate) trait BotGame: GameInfo {
    /// Lets the program play, and stops at the first thing that it does wrong.
    fn check_bot(&self, command: &str) -> Result<CheckResult>;

    /// Offers one of our strategies to another program.
    fn responder(&self, spec: &str, move_time: Option<Duration>) -> Result<Box<dyn Responder>>;
}

impl<G: Game> BotGame for Entry<G> {
    fn check_bot(&self, command: &str) -> Result<CheckResult> {
        Ok(exec::check_bot(command, self.presentation)?)
    }

    fn responder(&self, spec: &str, move_time: Option<Duration>) -> Result<Box<dyn Responder>> {
        let recipe = self.strategies.adviser(spec)?;
        check_fair(&recipe, "and a bot may not")?;
        Ok(Box::new(OfferedStrategy::new(recipe.started_series()?, move_time)))
    }
}
