//! A table as people are shown it.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Instant;

use ggzbot_formats::text::join;
use ggzbot_ggz::control::{KnownTable, Occupant};
use serde::Serialize;

use super::description::{Description, is_given_up};
use super::seating::is_in_play;
use crate::adapters::Level;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct ListedTable {
    pub id: u32,
    /// Tells it from other tables that have had its id. Only those of ggzbot have one.
    pub tag: String,
    pub state: TableState,
    pub seats: Vec<ListedSeat>,
    /// What its owner says of it.
    pub remark: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TableState {
    Waiting,
    Playing,
    Abandoned,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum ListedSeat {
    /// A client. It is taken for a person unless it is known to be a bot.
    Player {
        name: String,
        is_bot: bool,
    },
    Kept {
        name: String,
    },
    /// The server's AI.
    Bot {
        level: Option<Level>,
    },
    /// The same, for a player who has left.
    StandIn {
        name: String,
    },
    /// It has lost its player during a game.
    Away {
        name: Option<String>,
    },
    Open,
}

impl ListedSeat {
    pub(crate) fn is_bot(&self) -> bool {
        matches!(self, Self::Bot { .. } | Self::StandIn { .. } | Self::Player { is_bot: true, .. })
    }

    /// The name of the client that sits there.
    pub(crate) fn player(&self) -> Option<&str> {
        if let Self::Player { name, .. } = self { Some(name) } else { None }
    }
}

impl ListedTable {
    /// `is_bot` knows the accounts of bots.
    pub(super) fn new(id: u32, table: &KnownTable, is_bot: &dyn Fn(&str) -> bool) -> Self {
        let is_in_play = is_in_play(table, Instant::now());
        let description = Description::read(&table.description);
        let absent = |seat: u32| description.as_ref()?.players.get(&seat).filter(|_| is_in_play);
        let bot_host = description.as_ref().filter(|read| read.is_of_bot).map(|read| read.host);
        let seat = |(number, occupant): (&u32, &Occupant)| match (occupant, absent(*number)) {
            (Occupant::Player(name), _) => {
                let is_bot = is_bot(name) || bot_host == Some(name);
                ListedSeat::Player { name: name.clone(), is_bot }
            }
            (Occupant::Reserved(name), _) => ListedSeat::Kept { name: name.clone() },
            (Occupant::Bot(_), Some(name)) => ListedSeat::StandIn { name: name.clone() },
            (Occupant::Bot(name), None) => ListedSeat::Bot { level: Level::named(name) },
            (_, name) if is_in_play => ListedSeat::Away { name: name.cloned() },
            _ => ListedSeat::Open,
        };
        let state = match is_in_play {
            _ if is_given_up(&table.description) => TableState::Abandoned,
            true => TableState::Playing,
            false => TableState::Waiting,
        };
        // A tag goes into links, and anybody can write a description.
        let tag = description.as_ref().map_or("", |read| read.tag).chars();
        let tag = tag.filter(char::is_ascii_hexdigit).take(16).collect();
        let remark = if description.is_some() { "" } else { table.description.trim() };
        let seats = table.seats.iter().map(seat).collect();
        Self { id, tag, state, seats, remark: format!("{remark:.60}") }
    }
}

impl fmt::Display for ListedSeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player { name, .. } => f.write_str(name),
            Self::Kept { name } => write!(f, "(kept for {name})"),
            Self::Bot { level: Some(level) } => write!(f, "({level} bot)"),
            Self::Bot { level: None } => f.write_str("(bot)"),
            Self::StandIn { name } => write!(f, "(bot for {name})"),
            Self::Away { name: Some(name) } => write!(f, "({name} is away)"),
            Self::Away { name: None } => f.write_str("(away)"),
            Self::Open => f.write_str("(open)"),
        }
    }
}

impl fmt::Display for ListedTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, seats, remark, .. } = self;
        let state = match self.state {
            TableState::Waiting => "waiting",
            TableState::Playing => "playing",
            TableState::Abandoned => return write!(f, "Table {id}, abandoned"),
        };
        write!(f, "Table {id}, {state}: {}", join(seats, ", "))?;
        if remark.is_empty() { Ok(()) } else { write!(f, " \"{remark}\"") }
    }
}

/// A line for each table, or one that says that there is none.
pub(super) fn table_list(tables: &BTreeMap<u32, KnownTable>) -> Vec<String> {
    let line = |(&id, table)| ListedTable::new(id, table, &|_| false).to_string();
    let lines: Vec<String> = tables.iter().map(line).collect();
    if lines.is_empty() { vec!["The room has no table.".to_owned()] } else { lines }
}
