//! A table's way back to the embedded lobby.

use std::sync::{Mutex, Weak};

use ggzbot_ggz::Attendee;
use ggzbot_ggz::control::Occupant;

use super::hall::{Hall, SharedHall};
use super::listed_table::Key;
use super::table::Owner;

pub(super) struct Handle {
    pub hall: Weak<Mutex<Hall>>,
    pub key: Key,
    pub serial: u64,
}

impl Handle {
    /// Does nothing once the table has ended, when its id may be another's.
    fn with_hall(&self, act: impl FnOnce(&mut Hall)) {
        let Some(hall) = self.hall.upgrade().map(SharedHall) else { return };
        let mut hall = hall.lock();
        if hall.tables.get(&self.key).is_some_and(|table| table.serial == self.serial) {
            act(&mut hall);
        }
    }
}

impl Owner for Handle {
    fn note_play(&mut self, is_playing: bool, _: &[Occupant]) {
        self.with_hall(|hall| hall.note_play(self.key, is_playing));
    }

    fn close(&mut self) {
        self.with_hall(|hall| hall.close_if_empty(self.key));
    }

    fn expel(&mut self, who: Attendee, _: &str) {
        let (room, table) = self.key;
        self.with_hall(|hall| {
            let mut clients = hall.clients.iter();
            let found =
                clients.find(|(_, it)| (it.room, it.place) == (Some(room), Some((table, who))));
            if let Some((&id, _)) = found {
                hall.unseat(id, "gameerror", None);
            }
        });
    }
}
