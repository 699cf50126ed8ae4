//! What a page and this process say to each other, as JSON. `page/types.js` has the same shapes.

use std::collections::BTreeMap;

use ggzbot_core::Verdict;
use serde::{Deserialize, Serialize};

use super::frame::Frame;
use crate::adapters::Level;
use crate::daemon::listing::ListedTable;
use crate::human::table_display::ScoreSheet;

/// A table, as a link names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TableName {
    pub game: String,
    pub id: u32,
    pub tag: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum PlannedSeat {
    You,
    Bot,
    Open,
}

/// The first message on a socket.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Opening {
    /// To be shown all tables, or only one.
    Lobby {
        only: Option<TableName>,
    },
    Open(NewTable),
    Join {
        table: TableName,
        name: String,
        is_watching: bool,
    },
    Resume {
        token: String,
    },
}

#[derive(Debug, Deserialize)]
pub(super) struct NewTable {
    pub game: String,
    pub name: String,
    pub level: Level,
    pub seats: Vec<PlannedSeat>,
    pub rules: BTreeMap<String, String>,
}

/// Any later message. `question` is the number of the one that is meant.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Command {
    Choose {
        question: u64,
        choice: usize,
    },
    /// A tile for each of the question's slots.
    Fill {
        question: u64,
        tiles: Vec<String>,
    },
    Hint {
        question: u64,
    },
    Again,
    Say {
        text: String,
    },
    StandIn,
    Leave,
    Pong,
}

#[derive(Clone, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Message {
    Ping,
    Lobby {
        rooms: Vec<ListedRoom>,
    },
    /// It comes first on each socket of a session, and all that is known follows it.
    Seated {
        token: String,
        table: TableName,
        name: String,
        is_watching: bool,
    },
    /// `offline` are the players whose browsers are away.
    Seats {
        table: ListedTable,
        offline: Vec<String>,
        gives_hints: bool,
    },
    /// The values of the offered rules, when a game begins.
    Began {
        rules: BTreeMap<String, String>,
    },
    Frame(Box<Frame>),
    Sheets {
        deals: ScoreSheet,
        games: ScoreSheet,
    },
    Question(Box<Question>),
    /// No answer is wanted any more.
    Withdrawn,
    Hint {
        question: u64,
        choice: Option<usize>,
        tiles: Vec<String>,
        advice: String,
        why: Option<String>,
    },
    Over(GameResult),
    Line(Line),
    /// A command has had no effect.
    Refused {
        reason: String,
    },
    /// The last message on a socket. With `may_return` the token is still good.
    Closed {
        reason: String,
        may_return: bool,
    },
}

#[derive(Clone, Serialize)]
pub(super) struct ListedRoom {
    pub game: &'static str,
    /// Why no table can be opened.
    pub problem: Option<String>,
    pub has_levels: bool,
    pub allows_spectators: bool,
    pub tables: Vec<ListedTable>,
    /// How many further tables there are.
    pub unlisted: usize,
}

#[derive(Clone, Serialize)]
pub(super) struct Question {
    pub number: u64,
    pub text: String,
    pub detail: String,
    pub is_fleeting: bool,
    pub slots: Vec<String>,
    pub combines_tiles: bool,
    /// None are listed where any tiles of the hand may fill the slots, in any order.
    pub choices: Vec<Choice>,
    pub declining: Option<usize>,
}

#[derive(Clone, Serialize)]
pub(super) struct Choice {
    pub label: String,
    pub tiles: Vec<String>,
    pub is_wager: bool,
    pub menu: Option<String>,
}

#[derive(Clone, Serialize)]
pub(super) struct GameResult {
    pub verdict: Option<Verdict>,
    pub points: Vec<(String, i32)>,
    /// Names the game under `review/`.
    pub review: Option<String>,
    /// Whether the person has yet to ask for another game.
    pub asks_again: bool,
}

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Line {
    /// Of the game. A frame brings its own, so this is one from before the socket.
    News {
        text: String,
    },
    /// From beside the game.
    Notice {
        text: String,
    },
    Chat {
        from: String,
        text: String,
    },
}
