//! A person at the table: a full screen on a terminal, and plain prompts anywhere else.

mod picker;
mod plain;
mod screen;
mod sitting;
mod stage;
mod tty;
mod typed;

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Receiver;
use std::time::Duration;

pub(crate) use plain::in_lines;
pub(crate) use tty::on_screen;
use typed::{CHAT_HELP, HELP};

use crate::human::guest::{LobbyCommand, Update};

/// How long the adviser may think about a hint.
const HINT_TIME: Duration = Duration::from_secs(5);
/// How often the terminal looks for news while it waits for the person, and the other way round.
const GLANCE: Duration = Duration::from_millis(25);

/// Follows <https://no-color.org>.
pub(crate) fn has_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty())
}

/// The terminal's side of a table.
pub(crate) struct Chair<'a> {
    pub title: String,
    pub updates: Receiver<Update>,
    /// The least time for which another player's move is shown.
    pub pace: Duration,
    pub stop: &'a AtomicBool,
    /// Saves the games, under the name if there is one, and says how that went.
    pub save: &'a mut dyn FnMut(Option<&str>) -> String,
    /// Takes what is meant for a server, if the table is on one.
    pub lobby: Option<&'a dyn Fn(LobbyCommand)>,
    /// A spectator is asked nothing, and so needs no input.
    pub is_watching: bool,
}

impl Chair<'_> {
    fn help(&self) -> String {
        match self.lobby {
            Some(_) if self.is_watching => format!("{CHAT_HELP} `quit` leaves."),
            Some(_) => format!("{HELP} {CHAT_HELP} `standin` gives empty seats to bots."),
            None => HELP.to_owned(),
        }
    }

    /// Returns what there is to say about it at once.
    fn tell_lobby(&self, command: Result<LobbyCommand, &'static str>) -> Option<&'static str> {
        match self.lobby {
            Some(lobby) => command.map(lobby).err(),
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

#[cfg(test)]
mod tests;
