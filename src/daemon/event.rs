//! What the daemon reports.

use std::fmt;

use ggzbot_core::{Seat, Verdict};
use ggzbot_formats::text::Escaped;
use serde::Serialize;

/// One line of `run --json`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Event {
    #[serde(flatten)]
    pub news: News,
    pub bot: String,
    pub game: &'static str,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum News {
    Connected {
        server: String,
        room: String,
    },
    Seated {
        table: Option<u32>,
    },
    GameOver {
        seat: Seat,
        result: Verdict,
        points: i32,
        refused: u32,
        fallbacks: u32,
    },
    /// Its game will not be finished.
    GameAbandoned {
        seat: u32,
        reason: String,
    },
    Left {
        reason: String,
    },
    /// A line for the person who uses this client.
    Notice {
        text: String,
    },
    /// It is back in the seat that it had lost.
    Returned {
        table: Option<u32>,
        seat: u32,
    },
    /// Another player has left its table.
    Vacated {
        seat: u32,
        player: String,
    },
    Chat {
        kind: String,
        from: String,
        text: String,
    },
    Refused {
        reason: String,
    },
    Fallback {
        reason: String,
    },
    Disagreement {
        reason: String,
    },
    /// The trouble may pass, so the bot will try again.
    Retrying {
        reason: String,
        seconds: f64,
    },
    /// The trouble will not pass, so the bot has given up.
    Failed {
        reason: String,
    },
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.game;
        let story = match &self.news {
            News::Connected { server, room } => format!("is in the room {room} of {server}"),
            News::Seated { table: Some(table) } => format!("sits at table {table}"),
            News::Seated { table: None } => "sits at a table".to_owned(),
            News::GameOver { seat, result, points, refused, fallbacks } => {
                let story = format!("{result} at {game} in seat {seat}, with {points} points");
                match refused + fallbacks {
                    0 => story,
                    _ => format!("{story} ({refused} actions refused, {fallbacks} fallbacks)"),
                }
            }
            News::GameAbandoned { reason, .. } => format!("its game is abandoned: {reason}"),
            News::Notice { text } => text.clone(),
            News::Returned { seat, .. } => format!("is back in seat {seat}"),
            News::Left { reason } => format!("left the table: {reason}"),
            News::Vacated { seat, player } => format!("sees {player} leave seat {seat}"),
            News::Chat { from, text, .. } => format!("hears <{from}> {text}"),
            News::Refused { reason } => format!("the server refused an action: {reason}"),
            News::Fallback { reason } => format!("made a fallback move, since {reason}"),
            News::Disagreement { reason } => format!("the server and our rules differ: {reason}"),
            News::Retrying { reason, seconds } => {
                format!("{reason}; this may pass, next try in {seconds:.0} s")
            }
            News::Failed { reason } => format!("{reason}; this will not pass by itself"),
        };
        write!(f, "{}: {}", self.bot, Escaped(story))
    }
}
