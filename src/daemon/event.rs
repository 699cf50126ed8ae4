//! What the daemon reports.

use std::fmt;

use ggzbot_core::{Seat, Verdict};
use ggzbot_formats::text::Escaped;
use serde::Serialize;

/// One line of `run --json`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Event {
    #[serde(flatten)]
    pub kind: EventKind,
    pub bot: String,
    pub game: &'static str,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum EventKind {
    /// It has logged in and entered its room.
    Connected { server: String, room: String },
    /// The server has put it at a table, to play or to watch.
    Seated { table: Option<u32> },
    /// `refused` and `fallbacks` count this game alone.
    GameOver { seat: Seat, result: Verdict, points: i32, refused: u32, fallbacks: u32 },
    /// Its game will not be finished.
    GameAbandoned { seat: u32, reason: String },
    /// It is back in the room.
    Left { reason: String },
    /// A line for the person who uses this client.
    Notice { text: String },
    /// It is back in the seat that it had lost.
    Returned { table: Option<u32>, seat: u32 },
    /// Another player has left its table.
    Vacated { seat: u32, player: String },
    /// A line that it has heard, which may be its own.
    Chat { kind: String, from: String, text: String },
    /// The server has rejected an action.
    Refused { reason: String },
    /// Its strategy has failed, and another has moved.
    Fallback { reason: String },
    /// The server's report conflicts with our rules.
    Disagreement { reason: String },
    /// The error may pass, so the bot will try again.
    Retrying { reason: String, seconds: f64 },
    /// The error will not pass, so the bot has given up.
    Failed { reason: String },
}

impl EventKind {
    /// What a person is told of a change at their table.
    pub(crate) fn for_person(&self) -> Option<String> {
        Some(match self {
            Self::Notice { text } => text.clone(),
            Self::Vacated { player, .. } => format!("{player} has left. Play waits for that seat."),
            Self::GameAbandoned { reason, .. } => format!("Your game is abandoned: {reason}."),
            Self::Left { reason } => format!("You are no longer at the table: {reason}."),
            Self::Returned { seat, .. } => format!("You are back in seat {seat}."),
            _ => return None,
        })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.game;
        let text = match &self.kind {
            EventKind::Connected { server, room } => format!("is in the room {room} of {server}"),
            EventKind::Seated { table: Some(table) } => format!("sits at table {table}"),
            EventKind::Seated { table: None } => "sits at a table".to_owned(),
            EventKind::GameOver { seat, result, points, refused, fallbacks } => {
                let text = format!("{result} at {game} in seat {seat}, with {points} points");
                match refused + fallbacks {
                    0 => text,
                    _ => format!("{text} ({refused} actions refused, {fallbacks} fallbacks)"),
                }
            }
            EventKind::GameAbandoned { reason, .. } => format!("its game is abandoned: {reason}"),
            EventKind::Notice { text } => text.clone(),
            EventKind::Returned { seat, .. } => format!("is back in seat {seat}"),
            EventKind::Left { reason } => format!("left the table: {reason}"),
            EventKind::Vacated { seat, player } => format!("sees {player} leave seat {seat}"),
            EventKind::Chat { from, text, .. } => format!("hears <{from}> {text}"),
            EventKind::Refused { reason } => format!("the server refused an action: {reason}"),
            EventKind::Fallback { reason } => format!("made a fallback move, since {reason}"),
            EventKind::Disagreement { reason } => {
                format!("the server and our rules differ: {reason}")
            }
            EventKind::Retrying { reason, seconds } => {
                format!("{reason}; this may pass, next try in {seconds:.0} s")
            }
            EventKind::Failed { reason } => format!("{reason}; this will not pass by itself"),
        };
        write!(f, "{}: {}", self.bot, Escaped(text))
    }
}
