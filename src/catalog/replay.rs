//! A game's stored records.

use ggzbot_core::records::format::{HEAD, PendingReplays, Source};
use ggzbot_core::rules::{RuleMap, amend};
use ggzbot_core::{Game, SeatSet};

use super::entry::Entry;
use super::error::{CatalogError, Result};
use super::info::GameInfo;
use crate::matchup::rerun::{Rerun, Rerunner};

/// What `replay` needs of a game.
pub(crate) trait ReplayGame: GameInfo {
    fn rerunner(&self, rules: &RuleMap, adviser: Option<&str>) -> Result<Box<dyn Rerunner>>;

    /// Whether a line, or the first bytes of a file, start records in the game's own formats.
    fn recognises(&self, line: &str) -> bool;

    fn recognises_bytes(&self, head: &[u8; HEAD]) -> bool;

    /// `advised` are the seats on whose choices the adviser gives its opinion.
    fn replays<'a>(
        &self,
        source: Source<'a>,
        adviser: Option<&str>,
        advised: SeatSet,
    ) -> Result<PendingReplays<'a>>;
}

impl<G: Game> ReplayGame for Entry<G> {
    fn rerunner(&self, rules: &RuleMap, adviser: Option<&str>) -> Result<Box<dyn Rerunner>> {
        let rules = amend::<G>(G::Rules::default(), rules)?;
        Ok(Box::new(Rerun { rules, adviser: self.adviser(adviser)? }))
    }

    fn recognises(&self, line: &str) -> bool {
        self.record_format.as_ref().is_some_and(|format| (format.recognises)(line))
    }

    fn recognises_bytes(&self, head: &[u8; HEAD]) -> bool {
        let binary = self.record_format.as_ref().and_then(|format| format.binary.as_ref());
        binary.is_some_and(|binary| (binary.recognises)(head))
    }

    fn replays<'a>(
        &self,
        source: Source<'a>,
        adviser: Option<&str>,
        advised: SeatSet,
    ) -> Result<PendingReplays<'a>> {
        let format = self.record_format.as_ref().ok_or(CatalogError::NoRecords(G::NAME))?;
        Ok(format.replays(source, self.adviser(adviser)?, advised))
    }
}
