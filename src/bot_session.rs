//! The bot's side of the bot protocol, for any strategy of the catalog.

use std::time::Duration;

use serde_json::Value;

use crate::catalog::{Catalog, CatalogError};
use crate::external::offer::{OfferError, Responder, greet};

/// Why a conversation cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// The game that is asked for does not exist, or lacks the strategy.
    #[error(transparent)]
    Catalog(#[from] CatalogError),
    /// A message is wrong, or the strategy has failed. The text says how.
    #[error("{0}")]
    Failed(String),
}

/// What `ggzbot engine bot` does, without its input and output.
pub struct BotSession<'a> {
    catalog: &'a Catalog,
    strategy: &'a str,
    move_time: Option<Duration>,
    /// The game is not known before `hello`.
    responder: Option<Box<dyn Responder>>,
}

impl<'a> BotSession<'a> {
    /// `move_time` caps the strategy's time for a move.
    pub fn new(catalog: &'a Catalog, strategy: &'a str, move_time: Option<Duration>) -> Self {
        Self { catalog, strategy, move_time, responder: None }
    }

    /// Carries out a message, and gives the answer if it takes one.
    pub fn respond(&mut self, line: &str) -> Result<Option<Value>, SessionError> {
        let failed = |error: OfferError| SessionError::Failed(error.to_string());
        if let Some(responder) = &mut self.responder {
            return responder.respond(line).map_err(failed);
        }
        let (game, answer) = greet(line).map_err(failed)?;
        self.responder =
            Some(self.catalog.bot_game(&game)?.responder(self.strategy, self.move_time)?);
        Ok(Some(answer))
    }
}
