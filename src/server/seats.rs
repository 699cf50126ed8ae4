//! Requests about tables: launching, joining, moving and leaving.

use std::collections::BTreeMap;

use ggzbot_core::Seat;
use ggzbot_ggz::Attendee;
use ggzbot_ggz::control::{CHAT_LENGTH, Occupant, Reply, Status, TableInfo, check_name};
use tokio::sync::mpsc;

use super::handle::LobbyHandle;
use super::holders::SeatHolders;
use super::listed_table::{Table, TableKey};
use super::lobby::{Answer, ClientId, LobbyState};
use super::table::{self, Change};
use crate::adapters::Level;
/// In one room. Their list must fit in one message.
const MOST_TABLES: u32 = 1024;

/// Whether a client may ask for a seat to be set to this.
fn can_be_set(occupant: &Occupant) -> bool {
    match occupant {
        Occupant::Open => true,
        Occupant::Bot(name) => name.is_empty() || Level::named(name).is_some(),
        Occupant::Reserved(name) => check_name(name).is_ok(),
        Occupant::Player(_) | Occupant::Abandoned(_) => false,
    }
}

fn require(holds: bool, refusal: &'static str) -> Answer {
    if holds { Ok(()) } else { Err(refusal) }
}

fn description(table: &TableInfo) -> String {
    table.description.iter().flat_map(|text| text.chars()).take(CHAT_LENGTH).collect()
}

impl LobbyState {
    fn announce(&mut self, TableKey { room, .. }: TableKey, action: &str, table: TableInfo) {
        let update = Reply::TableUpdate { action: action.to_owned(), room: Some(room), table };
        self.broadcast(&update, |client| client.room == Some(room));
    }

    fn table(&mut self, key: TableKey) -> Answer<&mut Table> {
        self.tables.get_mut(&key).ok_or("no table")
    }

    /// A client's name, table and place there.
    fn locate(&mut self, id: ClientId) -> Answer<(String, TableKey, Attendee)> {
        let client = self.client(id)?;
        let (room, (table, place)) = client.room.zip(client.place).ok_or("no table")?;
        Ok((client.name.clone(), TableKey { room, id: table }, place))
    }

    pub(super) fn launch(&mut self, id: ClientId, mut asked: TableInfo) -> Answer {
        let serial = self.serial();
        let client = self.client(id)?;
        let (owner, room) = (client.name.clone(), client.room.ok_or("not in room")?);
        require(client.place.is_none(), "launch fail")?;
        require(client.channel.is_ready(), "no channel")?;
        let game = asked.game.filter(|&game| Some(game) == room.checked_sub(1));
        let hosted = game.and_then(|game| self.games.get(game as usize)).ok_or("not in room")?;
        asked.seats.sort_by_key(|&(number, _)| number);
        let lists_every_seat = asked.seats.iter().map(|&(n, _)| n as usize).eq(0..hosted.seats)
            && asked.seat_count == Some(hosted.seats as u32);
        let (game, changes) = mpsc::unbounded_channel();
        let table = Table {
            serial,
            description: description(&asked),
            status: Status::Waiting,
            is_in_game: false,
            seats: asked.seats.into_iter().map(|(_, occupant)| occupant).collect(),
            holders: SeatHolders::default(),
            spectators: BTreeMap::new(),
            allows_spectators: hosted.listing.allows_spectators,
            game,
            owner,
        };
        let is_sound = lists_every_seat && table.seats.iter().all(can_be_set);
        let place =
            table.free_seat(&table.owner, None).filter(|_| is_sound).ok_or("bad options")?;
        let mut keys = (1..=MOST_TABLES).map(|id| TableKey { room, id });
        let key = keys.find(|key| !self.tables.contains_key(key)).ok_or("room full")?;
        for (seat, occupant) in Seat::all(hosted.seats).zip(&table.seats) {
            table.change(Change::Set(seat, occupant.clone()));
        }
        let host = (hosted.host_factory)(&hosted.listing, self.seed.derive("table", serial));
        let handle = LobbyHandle { lobby: self.weak_self.clone(), key, serial };
        tokio::spawn(table::run(host, changes, self.pool.clone(), handle));
        self.announce(key, "add", table.info(key));
        self.tables.insert(key, table);
        self.send(id, &Reply::result("launch", "ok"));
        self.seat(id, key, place, None)
    }

    pub(super) fn join(
        &mut self,
        id: ClientId,
        table: Option<u32>,
        seat: Option<u32>,
        as_spectator: bool,
    ) -> Answer {
        let client = self.client(id)?;
        let (name, room) = (client.name.clone(), client.room.ok_or("not in room")?);
        require(client.place.is_none(), "at table")?;
        require(client.channel.is_ready(), "no channel")?;
        let key = TableKey { room, id: table.unwrap_or(0) };
        let place = self.table(key).and_then(|table| {
            if as_spectator { table.free_view() } else { table.free_seat(&name, seat) }
                .ok_or("table full")
        });
        if place.is_err() {
            // A refused join uses the channel up, as on ggzd.
            self.client(id)?.channel.take();
        }
        self.seat(id, key, place?, Some(Reply::result("join", "ok")))
    }

    fn seat(&mut self, id: ClientId, key: TableKey, place: Attendee, ok: Option<Reply>) -> Answer {
        let client = self.client(id)?;
        let (name, link) = (client.name.clone(), client.channel.take().ok_or("no channel")?);
        self.take_place(id, key, place)?;
        self.table(key)?.change(Change::Came(place, name, link));
        ok.iter().for_each(|result| self.send(id, result));
        let spectator = matches!(place, Attendee::Spectator(_));
        self.send(id, &Reply::Seated { table: Some(key.id), spectator });
        Ok(())
    }

    fn take_place(&mut self, id: ClientId, key: TableKey, place: Attendee) -> Answer {
        let client = self.client(id)?;
        client.place = Some((key.id, place));
        let (name, table) = (client.name.clone(), self.table(key)?);
        table.mark(place, Some(name.clone()));
        let update = table.about(key, place, &name);
        self.announce(key, "join", update);
        Ok(())
    }

    fn give_up_place(&mut self, id: ClientId, is_kept: bool) -> Answer<(TableKey, Attendee)> {
        let (name, key, place) = self.locate(id)?;
        self.client(id)?.place = None;
        let table = self.table(key)?;
        let update = table.about(key, place, &name);
        table.mark(place, None);
        place.seat().into_iter().for_each(|seat| table.holders.went(seat, is_kept));
        self.announce(key, "leave", update);
        Ok((key, place))
    }

    /// Takes a client from its table, if it is at one, and tells it so in any case.
    pub(super) fn unseat(&mut self, id: ClientId, reason: &str, by: Option<String>) {
        self.send(id, &Reply::result("leave", "ok"));
        let is_kept = by.is_none();
        self.send(id, &Reply::Unseated { reason: reason.to_owned(), by });
        self.vacate(id, is_kept);
    }

    /// A table ends with its last client, unless a game is under way.
    pub(super) fn vacate(&mut self, id: ClientId, is_kept: bool) {
        let Ok((key, place)) = self.give_up_place(id, is_kept) else { return };
        let Ok(table) = self.table(key) else { return };
        table.change(Change::Went(place));
        if !table.is_in_game {
            self.close_if_empty(key);
        }
    }

    pub(super) fn close_if_empty(&mut self, key: TableKey) {
        let Some(table) = self.tables.get(&key) else { return };
        if table.spectators.is_empty() && table.seats.iter().all(|seat| seat.player().is_none()) {
            if table.is_in_game {
                self.lost_games += 1;
                tracing::info!("nobody has come back to a game; that makes {}", self.lost_games);
            }
            let removed = TableInfo { status: Some(Status::Removed), ..table.bare(key) };
            self.set_status(key, Status::Done);
            self.tables.remove(&key);
            self.announce(key, "delete", removed);
        }
    }

    /// Between games a full table still counts as playing.
    pub(super) fn note_play(&mut self, key: TableKey, is_playing: bool) {
        self.tables.entry(key).and_modify(|table| {
            table.is_in_game = is_playing;
            table.holders.note_play(is_playing, &table.seats);
        });
        match self.tables.get(&key) {
            _ if is_playing => self.set_status(key, Status::Playing),
            Some(table) if table.seats.iter().all(Occupant::is_filled) => {}
            _ => self.set_status(key, Status::Waiting),
        }
    }

    fn set_status(&mut self, key: TableKey, status: Status) {
        if let Some(table) = self.tables.get_mut(&key).filter(|table| table.status != status) {
            table.status = status;
            let update = TableInfo { status: Some(status), ..table.bare(key) };
            self.announce(key, "status", update);
        }
    }

    pub(super) fn reseat(&mut self, id: ClientId, action: &str, seat: Option<u32>) -> Answer {
        let (name, key, from) = self.locate(id)?;
        let table = self.table(key)?;
        let to = match (action, from) {
            ("move", Attendee::Player(_)) | ("sit", Attendee::Spectator(_)) => {
                table.free_seat(&name, seat)
            }
            ("stand", Attendee::Player(_)) => table.free_view(),
            _ => return Err("bad options"),
        };
        let to = to.ok_or("seat assign fail")?;
        table.change(Change::Moved { from, to });
        self.give_up_place(id, true)?;
        self.take_place(id, key, to)?;
        self.send(id, &Reply::result("reseat", "ok"));
        Ok(())
    }

    /// The owner changes the description or a seat, or removes a player. While the owner is away,
    /// any player can give an empty seat to a bot.
    pub(super) fn update(&mut self, id: ClientId, action: &str, asked: TableInfo) -> Answer {
        let client = self.client(id)?;
        let (room, table_id) = client.room.zip(asked.id).ok_or("no table")?;
        let (name, key) = (client.name.clone(), TableKey { room, id: table_id });
        let table = self.table(key)?;
        let is_seated = |name: &str| table.seats.iter().any(|seat| seat.player() == Some(name));
        let is_empty =
            |number: u32| table.seats.get(number as usize).is_some_and(|seat| !seat.is_filled());
        let is_stand_in = action == "seat"
            && asked.seats.first().is_some_and(|(number, seat)| seat.is_bot() && is_empty(*number));
        let acts_for_owner = is_stand_in && is_seated(&name) && !is_seated(&table.owner);
        require(table.owner.eq_ignore_ascii_case(&name) || acts_for_owner, "no permission")?;
        let mut update = table.bare(key);
        match (action, asked.seats.first()) {
            ("desc", _) => {
                table.description = description(&asked);
                update.description = Some(table.description.clone());
            }
            ("seat", Some((number, occupant))) if can_be_set(occupant) => {
                let seat = Seat::new(*number as usize, table.seats.len());
                let seat = seat.filter(|seat| table.seats[seat.index()].player().is_none());
                // Bots alone would play on at full speed for as long as anyone watched.
                let bots = table.seats.iter().filter(|seat| seat.is_bot()).count();
                let leaves_a_seat = !occupant.is_bot() || bots + 1 < table.seats.len();
                let seat = seat.filter(|_| leaves_a_seat).ok_or("bad options")?;
                table.seats[seat.index()] = occupant.clone();
                table.change(Change::Set(seat, occupant.clone()));
                update.seats.push((*number, occupant.clone()));
            }
            ("boot", Some((_, Occupant::Player(removed)))) => {
                let removed = self.find(removed).ok_or("usr lookup")?;
                require(self.locate(removed)?.1 == key, "usr lookup")?;
                self.send(id, &Reply::result("update", "ok"));
                self.unseat(removed, "boot", Some(name));
                return Ok(());
            }
            _ => return Err("bad options"),
        }
        self.send(id, &Reply::result("update", "ok"));
        self.announce(key, action, update);
        Ok(())
    }
}
