//! Being sent away from a table or from the server.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

use super::description::identity;
use super::error::BotError;
use crate::ggz::control::KnownTable;

/// How long a bot stays away.
pub(super) const KICK_TIME: Duration = Duration::from_secs(3600);
/// ggzd ends a kicked player's connection when it next looks at it, at the latest for its ping.
const CLOSING_TIME: Duration = Duration::from_secs(15);

/// The tables from which a bot was removed. None of our bots goes there uninvited.
#[derive(Default)]
pub(super) struct BarredTables(BTreeMap<(String, u32), (String, Instant)>);

impl BarredTables {
    pub(super) fn add(&mut self, room: &str, id: u32, description: &str) {
        let now = Instant::now();
        self.0.retain(|_, (_, end)| now < *end);
        self.0.insert((room.to_owned(), id), (identity(description).to_owned(), now + KICK_TIME));
    }

    /// The table has ended, and its id will be another's.
    pub(super) fn remove(&mut self, room: &str, id: u32) {
        self.0.remove(&(room.to_owned(), id));
    }

    pub(super) fn has(&self, room: &str, id: u32, table: &KnownTable) -> bool {
        self.0.get(&(room.to_owned(), id)).is_some_and(|(description, end)| {
            description == identity(&table.description) && Instant::now() < *end
        })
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
