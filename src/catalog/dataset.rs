//! A game whose decisions can be written as training data.

use ggzbot_core::Game;

use super::entry::Entry;
use super::error::{CatalogError, Result};
use crate::dataset::{AnyTabulator, Tabulator};

/// What `export` and `selfplay` need of a game.
pub(crate) trait DatasetGame {
    fn tabulator(&self) -> Result<Box<dyn AnyTabulator>>;
}

impl<G: Game> DatasetGame for Entry<G> {
    fn tabulator(&self) -> Result<Box<dyn AnyTabulator>> {
        let parts = self.analysis.zip(self.presentation).zip(self.environment);
        let ((analysis, presentation), environment) =
            parts.ok_or(CatalogError::NoEnvironment(G::NAME))?;
        Ok(Box::new(Tabulator { analysis, presentation, encoding: &environment.encoding }))
    }
}
