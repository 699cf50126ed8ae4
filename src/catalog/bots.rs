//! A game over the bot protocol.

use std::time::Duration;

use ggzbot_core::{Game, SpecError};

use super::CatalogError;
use super::entry::Entry;
use super::info::GameInfo;
use crate::external::exec;
use crate::external::exec::CheckResult;
use crate::external::offer::{OfferedStrategy, Responder};

/// What `check --bot` and `engine bot` need of a game.
pub(crate) trait BotGame: GameInfo {
    /// Lets the program play, and stops at the first thing that it does wrong.
    fn check_bot(&self, command: &str) -> Result<CheckResult, CatalogError>;

    /// Offers one of our strategies to another program.
    fn responder(
        &self,
        strategy: &str,
        move_time: Option<Duration>,
    ) -> Result<Box<dyn Responder>, CatalogError>;
}

impl<G: Game> BotGame for Entry<G> {
    fn check_bot(&self, command: &str) -> Result<CheckResult, CatalogError> {
        Ok(exec::check_bot(command, self.presentation)?)
    }

    fn responder(
        &self,
        strategy: &str,
        move_time: Option<Duration>,
    ) -> Result<Box<dyn Responder>, CatalogError> {
        let recipe = self.strategies.adviser(strategy)?;
        if recipe.sees_all_hands {
            let name = &recipe.full_name;
            return Err(SpecError(format!("`{name}` sees all hands, and a bot may not")).into());
        }
        Ok(Box::new(OfferedStrategy::new(recipe.started_series()?, move_time)))
    }
}
