//! A table's way back to the embedded lobby.

use std::sync::{Mutex, Weak};

use ggzbot_ggz::Attendee;
use ggzbot_ggz::control::Occupant;

use super::listed_table::TableKey;
use super::lobby::{LobbyState, SharedLobby};
use super::table::Owner;

pub(super) struct LobbyHandle {
    pub lobby: Weak<Mutex<LobbyState>>,
    pub key: TableKey,
    pub serial: u64,
}

impl LobbyHandle {
    /// Does nothing once the table has ended, when its id may be another's.
    fn with_lobby(&self, act: impl FnOnce(&mut LobbyState)) {
        let Some(lobby) = self.lobby.upgrade().map(SharedLobby) else { return };
        let mut lobby = lobby.lock();
        if lobby.tables.get(&self.key).is_some_and(|table| table.serial == self.serial) {
            act(&mut lobby);
        }
    }
}

impl Owner for LobbyHandle {
    fn note_play(&mut self, is_playing: bool, _: &[Occupant]) {
        self.with_lobby(|lobby| lobby.note_play(self.key, is_playing));
    }

    fn close(&mut self) {
        self.with_lobby(|lobby| lobby.close_if_empty(self.key));
    }

    fn expel(&mut self, who: Attendee, _: &str) {
        let TableKey { room, id: table } = self.key;
        self.with_lobby(|lobby| {
            let place = (Some(room), Some((table, who)));
            let found = lobby.clients.iter().find(|(_, own)| (own.room, own.place) == place);
            if let Some((&id, _)) = found {
                lobby.unseat(id, "gameerror", None);
            }
        });
    }
}
