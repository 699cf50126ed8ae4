//! Being sent away from a table or from the server.

use std::collections::BTreeMap;
use std::time::Duration;

use ggzbot_ggz::control::KnownTable;
use tokio::time::Instant;

use super::description::identity;
use super::error::BotError;

/// How long a bot stays away.
pub(super) const KICK_TIME: Duration = Duration::from_secs(3600);
/// ggzd ends a kicked player's connection when it next looks at it, at the latest for its ping.
const CLOSING_TIME: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(super) struct Kicks {
    /// The tables from which a bot was removed, by room and id. None of ours goes there uninvited.
    tables: BTreeMap<(String, u32), (String, Instant)>,
    /// When a bot was last kicked from the server or from its own table.
    last_of_host: Option<Instant>,
}

impl Kicks {
    pub(super) fn bar_table(&mut self, room: &str, id: u32, description: &str) {
        let now = Instant::now();
        self.tables.retain(|_, (_, end)| now < *end);
        let bar = (identity(description).to_owned(), now + KICK_TIME);
        self.tables.insert((room.to_owned(), id), bar);
    }

    /// The table has ended, and its id will be another's.
    pub(super) fn forget_table(&mut self, room: &str, id: u32) {
        self.tables.remove(&(room.to_owned(), id));
    }

    pub(super) fn is_table_barred(&self, room: &str, id: u32, table: &KnownTable) -> bool {
        self.tables.get(&(room.to_owned(), id)).is_some_and(|(description, end)| {
            description == identity(&table.description) && Instant::now() < *end
        })
    }

    pub(super) fn bar_hosts(&mut self) {
        self.last_of_host = Some(Instant::now());
    }

    pub(super) fn forgive_hosts(&mut self) {
        self.last_of_host = None;
    }

    /// Whether no further table may be opened.
    pub(super) fn is_host_barred(&self) -> bool {
        self.last_of_host.is_some_and(|time| time.elapsed() < KICK_TIME)
    }
}

/// ggzd has no message for a kick. It sends the reason as a private line, and hangs up.
pub(super) struct PrivateLine {
    pub from: String,
    pub time: Instant,
}

impl PrivateLine {
    /// A game's module can hold a copy of the socket, and the connection then only falls silent.
    pub(super) fn may_explain(&self, error: &BotError, last_heard: Instant) -> bool {
        match error {
            BotError::Lost(_) => self.time.elapsed() < CLOSING_TIME,
            BotError::Silent("ping") => last_heard < self.time + CLOSING_TIME,
            _ => false,
        }
    }
}
