//! ggzd as the lobby of a table. It lets anyone into any seat, so the table sends intruders away.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::os::unix::net::UnixStream;

use ggzbot_core::{Outcome, Seat};
use ggzbot_ggz::Attendee;
use ggzbot_ggz::control::{Occupant, Status};
use ggzbot_ggz::module::Request;

use crate::server::holders::SeatHolders;
use crate::server::table::{Change, Owner};

pub(super) struct Ggzd<'a> {
    link: &'a UnixStream,
    state: Option<Status>,
    holders: SeatHolders,
    spectators: BTreeMap<u32, String>,
    /// The seats that ggzd is about to call open because we have asked for a boot.
    booted: BTreeSet<Seat>,
    /// The seats of our bots that ggzd is about to give back to them.
    restored: BTreeSet<Seat>,
}

impl<'a> Ggzd<'a> {
    pub(super) fn new(link: &'a UnixStream) -> Self {
        let (state, holders, spectators, booted, restored) = Default::default();
        Self { link, state, holders, spectators, booted, restored }
    }

    /// ggzd reads with blocking calls, so a message goes out whole. A broken link shows in reading.
    pub(super) fn send(&mut self, request: &Request) {
        let _ = self.link.write_all(&request.encode());
    }

    /// Whether the player may stay where ggzd has put it. If not, it is told nothing of the game.
    fn admit(&mut self, name: &str, place: Attendee, occupants: &[Occupant]) -> bool {
        let seat = match place {
            Attendee::Player(seat) => seat,
            Attendee::Spectator(number) => {
                self.spectators.insert(number, name.to_owned());
                return true;
            }
        };
        let Some(occupant) = occupants.get(seat.index()) else { return false };
        if self.holders.admits(name, seat, occupant) {
            self.holders.came(name, seat);
            return true;
        }
        self.expel(place, name);
        if occupant.is_bot() {
            self.restored.insert(seat);
            self.send(&Request::Bot(seat));
        }
        false
    }

    fn depart(&mut self, place: Attendee, occupants: &[Occupant]) -> Option<String> {
        match place {
            Attendee::Player(seat) => {
                self.holders.went(seat, true);
                occupants.get(seat.index())?.player().map(str::to_owned)
            }
            Attendee::Spectator(number) => self.spectators.remove(&number),
        }
    }
}

impl Owner for Ggzd<'_> {
    fn note_play(&mut self, is_playing: bool, occupants: &[Occupant]) {
        self.holders.note_play(is_playing, occupants);
        let state = if is_playing { Status::Playing } else { Status::Waiting };
        if self.state.replace(state) != Some(state) {
            self.send(&Request::State(state));
        }
    }

    fn screen(&mut self, change: Change, occupants: &[Occupant]) -> Option<Change> {
        match &change {
            Change::Came(place, name, _) => self.admit(name, *place, occupants).then_some(change),
            Change::Went(place) => {
                self.depart(*place, occupants);
                Some(change)
            }
            &Change::Moved { from, to } => {
                let name = self.depart(from, occupants);
                let may_stay = name.is_some_and(|name| self.admit(&name, to, occupants));
                Some(if may_stay { change } else { Change::Went(from) })
            }
            Change::Set(seat, occupant) => {
                // Only a seat that its owner has cleared becomes open during a game.
                let is_kept = self.booted.remove(seat) || *occupant != Occupant::Open;
                self.holders.went(*seat, is_kept);
                let is_echo = self.restored.contains(seat);
                if occupant.is_bot() {
                    self.restored.remove(seat);
                }
                (!is_echo).then_some(change)
            }
        }
    }

    fn note_result(&mut self, occupants: &[Occupant], outcome: Outcome) {
        self.send(&Request::report(occupants, outcome));
    }

    fn expel(&mut self, who: Attendee, name: &str) {
        self.booted.extend(who.seat());
        self.send(&Request::Boot(name.to_owned()));
    }

    fn close(&mut self) {
        self.send(&Request::State(Status::Done));
    }
}
