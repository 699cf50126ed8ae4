//! A table as the lobby lists it: its seats and spectators.

use std::collections::BTreeMap;

use ggzbot_core::Seat;
use ggzbot_ggz::Attendee;
use ggzbot_ggz::control::{Occupant, Status, TableInfo};
use tokio::sync::mpsc;

use super::holders::SeatHolders;
use super::table::Change;

const MOST_SPECTATORS: u32 = 64;

/// An id is unique only in its room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TableKey {
    pub room: u32,
    pub id: u32,
}

pub(super) struct Table {
    pub serial: u64,
    pub owner: String,
    pub description: String,
    pub status: Status,
    pub is_in_game: bool,
    pub seats: Vec<Occupant>,
    pub holders: SeatHolders,
    pub spectators: BTreeMap<u32, String>,
    pub allows_spectators: bool,
    pub game: mpsc::UnboundedSender<Change>,
}

impl Table {
    pub(super) fn info(&self, key: TableKey) -> TableInfo {
        TableInfo {
            game: key.room.checked_sub(1),
            status: Some(self.status),
            description: Some(self.description.clone()),
            seats: (0..).zip(self.seats.iter().cloned()).collect(),
            spectators: self.spectators.clone().into_iter().collect(),
            ..self.bare(key)
        }
    }

    pub(super) fn bare(&self, key: TableKey) -> TableInfo {
        let seat_count = Some(self.seats.len() as u32);
        TableInfo { id: Some(key.id), seat_count, ..TableInfo::default() }
    }

    /// The part of an update that names a client's place.
    pub(super) fn about(&self, key: TableKey, place: Attendee, name: &str) -> TableInfo {
        let mut info = self.bare(key);
        match place {
            Attendee::Player(seat) => {
                info.seats.push((seat.index() as u32, Occupant::Player(name.into())))
            }
            Attendee::Spectator(number) => {
                (info.seat_count, info.spectator_count) =
                    (None, Some(self.spectators.len() as u32));
                info.spectators.push((number, name.to_owned()));
            }
        }
        info
    }

    /// Unlike ggzd, this never gives away a seat that someone holds.
    pub(super) fn free_seat(&self, name: &str, wanted: Option<u32>) -> Option<Attendee> {
        let seats = Seat::all(self.seats.len()).zip(&self.seats);
        let mut seats = seats.filter(|&(seat, occupant)| {
            wanted.is_none_or(|n| n as usize == seat.index())
                && occupant.player().is_none()
                && self.holders.admits(name, seat, occupant)
        });
        let own = self.holders.seat_of(name);
        let is_kept =
            |&(seat, held): &(Seat, &Occupant)| Some(seat) == own || held.is_reserved_for(name);
        let kept = seats.clone().find(is_kept);
        let (seat, _) = kept.or_else(|| seats.find(|(_, held)| **held == Occupant::Open))?;
        Some(Attendee::Player(seat))
    }

    pub(super) fn free_view(&self) -> Option<Attendee> {
        let free = (0..MOST_SPECTATORS).find(|number| !self.spectators.contains_key(number));
        free.filter(|_| self.allows_spectators).map(Attendee::Spectator)
    }

    pub(super) fn mark(&mut self, place: Attendee, name: Option<String>) {
        match (place, name) {
            (Attendee::Player(seat), name) => {
                name.iter().for_each(|name| self.holders.came(name, seat));
                self.seats[seat.index()] = name.map_or(Occupant::Open, Occupant::Player);
            }
            (Attendee::Spectator(number), Some(name)) => drop(self.spectators.insert(number, name)),
            (Attendee::Spectator(number), None) => drop(self.spectators.remove(&number)),
        }
    }

    pub(super) fn change(&self, change: Change) {
        // The game's task runs until this table is dropped.
        let _ = self.game.send(change);
    }
}
