//! What both kinds of terminal are given, and how they fail.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::typed::{CHAT_HELP, HELP};
use crate::human::seat::{LobbyCommand, Update};
/// How often the terminal looks for news while it waits for the person, and the other way round.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Follows <https://no-color.org>.
pub(crate) fn has_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Reviews a game, which takes some seconds, and gives the lines that tell of it.
pub(crate) type ReviewJob = Box<dyn FnOnce() -> Vec<String> + Send>;

/// The terminal's side of a table.
pub(crate) struct TerminalIo<'a> {
    pub title: String,
    pub updates: Receiver<Update>,
    /// The least time for which another player's move is shown.
    pub pace: Duration,
    pub stop: &'a AtomicBool,
    /// Saves the games, under the name if there is one, and says how that went.
    pub save: &'a mut dyn FnMut(Option<&str>) -> String,
    /// Prepares the review of the last game.
    pub review: &'a dyn Fn() -> ReviewJob,
    /// Takes what is meant for a server, if the table is on one.
    pub lobby: Option<&'a dyn Fn(LobbyCommand)>,
    /// A spectator is asked nothing, and so needs no input.
    pub is_watching: bool,
}

impl TerminalIo<'_> {
    pub(super) fn help(&self) -> String {
        match self.lobby {
            Some(_) if self.is_watching => format!("{CHAT_HELP} `quit` leaves."),
            Some(_) => format!("{HELP} {CHAT_HELP} `standin` gives empty seats to bots."),
            None => HELP.to_owned(),
        }
    }

    /// Returns what there is to say about it at once.
    pub(super) fn send_to_lobby<'t>(&self, line: Result<LobbyCommand, &'t str>) -> Option<&'t str> {
        match self.lobby {
            Some(lobby) => line.map(lobby).err(),
            None => Some("That works only at a server."),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum TerminalError {
    #[error("cannot use the terminal: {0}")]
    Io(#[from] io::Error),
    #[error("{0}")]
    Table(String),
}
