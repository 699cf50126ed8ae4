//! Gathers the games of a file.

use std::io::Read;

use ggzbot_core::records::LoggedGame;

use crate::catalog::Catalog;
use crate::replay::{Remarks, ReplayError, Selection, follow_games};

/// The games are held in memory, and so many would take days to judge.
const MOST_GAMES: usize = 20_000;

pub(crate) struct Collection {
    pub games: Vec<LoggedGame>,
    pub remarks: Remarks,
}

impl Collection {
    /// The name of what is played; `None` if it has no game.
    pub(crate) fn game(&self) -> Option<&str> {
        self.remarks.game.as_deref().filter(|_| !self.games.is_empty())
    }
}

pub(crate) fn collect(
    source: impl Read + 'static,
    catalog: &Catalog,
    selection: Selection<'_>,
) -> Result<Collection, ReplayError> {
    let mut games = Vec::new();
    let remarks = follow_games(source, catalog, selection, |_, game| {
        games.push(game);
        let problem =
            || format!("it has more than {MOST_GAMES} games; pick one with --game, or split it");
        if games.len() > MOST_GAMES { Err(ReplayError::NotThere(problem())) } else { Ok(()) }
    })?;
    Ok(Collection { games, remarks })
}
