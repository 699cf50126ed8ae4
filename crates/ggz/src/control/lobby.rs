//! What a client knows of a server, kept up from the control connection.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Instant;

use ggzbot_core::Seat;
use ggzbot_formats::text::Escaped;

use super::{
    CHAT_LENGTH, GameType, Greeting, List, Member, Occupant, Piece, Reply, Request, Room, Status,
    TableInfo, XmlStream,
};
use crate::WireError;

/// The most tables and named bots of a room that are remembered.
const MOST_ENTRIES: usize = 4096;
/// In a room with more tables, a seated client forgets the others. A process with a thousand bots
/// would otherwise hold a thousand copies of the room.
const MOST_TABLES_WHILE_SEATED: usize = 32;

/// A table in our room.
#[derive(Clone, Debug, Default)]
pub struct KnownTable {
    /// `None` until the server has said it.
    pub status: Option<Status>,
    /// The text that its owner gave it.
    pub description: String,
    /// By number.
    pub seats: BTreeMap<u32, Occupant>,
    /// The open seats that have lost a player.
    pub vacated: BTreeMap<u32, Vacancy>,
    /// Whether play has stopped for want of a player. Reversi then calls its table waiting.
    pub is_interrupted: bool,
    /// Tells this table from earlier ones with its id, which servers reuse at once.
    pub serial: u64,
    /// When it was found in a list. What happened at it before then is unknown.
    pub listed_at: Option<Instant>,
    /// When a seat last changed, or when it was first seen.
    pub changed_at: Option<Instant>,
}

/// A seat that has lost its player.
#[derive(Clone, Debug)]
pub struct Vacancy {
    /// When the player left, or when the seat was first seen open during play.
    pub since: Instant,
    /// Who left, if that was seen.
    pub player: Option<String>,
}

impl KnownTable {
    /// A table as a list or an `add` shows it.
    pub fn new(info: &TableInfo, now: Instant) -> Self {
        let mut table = Self::default();
        table.apply("list", info, now);
        table
    }

    /// The seats that clients hold, with their names.
    pub fn players(&self) -> impl Iterator<Item = (u32, &str)> {
        self.seats.iter().filter_map(|(&seat, occupant)| Some((seat, occupant.player()?)))
    }

    /// Letter case does not count, as on a server.
    pub fn has_player(&self, name: &str) -> bool {
        self.players().any(|(_, player)| player.eq_ignore_ascii_case(name))
    }

    /// Whether a seat is neither taken nor reserved.
    pub fn has_open_seat(&self) -> bool {
        self.seats.values().any(|seat| *seat == Occupant::Open)
    }

    fn apply(&mut self, action: &str, update: &TableInfo, now: Instant) {
        self.status = update.status.or(self.status);
        if let Some(description) = &update.description {
            self.description = description.chars().take(CHAT_LENGTH).collect();
        }
        let in_play = self.status == Some(Status::Playing);
        for (number, occupant) in update.seats.iter().filter(|(n, _)| *n < Seat::LIMIT as u32) {
            // A `leave` update still shows the seat with its player.
            let player = occupant.player().map(str::to_owned);
            let occupant = if action == "leave" { Occupant::Open } else { occupant.clone() };
            if occupant != Occupant::Open {
                self.vacated.remove(number);
            } else if action == "leave" || in_play {
                self.vacated.entry(*number).or_insert(Vacancy { since: now, player });
                self.is_interrupted |= in_play;
            }
            if self.seats.insert(*number, occupant.clone()) != Some(occupant) {
                self.changed_at = Some(now);
            }
        }
        self.is_interrupted &= !self.vacated.is_empty();
    }
}

/// The client's side of a control connection.
#[derive(Default)]
pub struct Lobby {
    xml: XmlStream,
    /// How the server introduced itself.
    pub greeting: Option<Greeting>,
    /// The games, as they were last listed.
    pub games: Vec<GameType>,
    /// The rooms, as they were last listed.
    pub rooms: Vec<Room>,
    /// The room that we are in.
    pub room: Option<u32>,
    /// The tables of that room, by id.
    pub tables: BTreeMap<u32, KnownTable>,
    /// Whether `tables` lacks some, until they are listed again.
    pub has_forgotten_tables: bool,
    /// The table at which we sit or watch.
    pub table: Option<u32>,
    /// Whether we only watch there.
    pub is_spectator: bool,
    /// Whether the server has ended its document.
    pub has_ended: bool,
    bots: BTreeSet<String>,
    /// The rooms asked for. Results carry no id, but come in order.
    entering: VecDeque<Option<u32>>,
    tables_seen: u64,
}

impl Lobby {
    /// Notes a request that the client has sent.
    pub fn sent(&mut self, request: &Request) {
        if let Request::Enter { room } = request {
            self.entering.push_back(*room);
        }
    }

    /// Takes the server's bytes and returns the messages that they complete.
    pub fn receive(&mut self, bytes: &[u8], now: Instant) -> Result<Vec<Reply>, WireError> {
        let (pieces, fed) = if self.has_ended { (vec![], Ok(())) } else { self.xml.feed(bytes) };
        self.has_ended |= pieces.contains(&Piece::End);
        let replies: Vec<_> = pieces.iter().filter_map(Piece::message).map(Reply::read).collect();
        replies.iter().for_each(|reply| self.apply_reply(reply, now));
        fed.map(|()| replies)
    }

    /// Whether the stream stops in the middle of a message.
    pub fn is_inside_message(&self) -> bool {
        self.xml.is_inside_message()
    }

    /// Whether the server is ggzbot's own.
    pub fn is_embedded(&self) -> bool {
        self.greeting.as_ref().is_some_and(Greeting::is_embedded)
    }

    /// The game of a room.
    pub fn game_of(&self, room: u32) -> Option<&GameType> {
        let game = self.rooms.iter().find(|known| known.id == room)?.game?;
        self.games.iter().find(|known| known.id == game)
    }

    /// The room that we are in, as it was listed.
    pub fn own_room(&self) -> Option<&Room> {
        self.rooms.iter().find(|room| Some(room.id) == self.room)
    }

    /// The game of our own room.
    pub fn game(&self) -> Option<&GameType> {
        self.game_of(self.room?)
    }

    /// The table at which we are.
    pub fn own_table(&self) -> Option<&KnownTable> {
        self.tables.get(&self.table?)
    }

    /// The seats of our own table.
    pub fn seats(&self) -> impl Iterator<Item = &Occupant> {
        self.own_table().into_iter().flat_map(|table| table.seats.values())
    }

    /// The names of the clients in those seats.
    pub fn players(&self) -> impl Iterator<Item = &str> {
        self.seats().filter_map(Occupant::player)
    }

    /// Whether the server marks this player's account as a bot's.
    pub fn is_bot(&self, name: &str) -> bool {
        self.bots.contains(name)
    }

    fn apply_reply(&mut self, reply: &Reply, now: Instant) {
        match reply {
            Reply::Greeting(greeting) => self.greeting = Some(greeting.clone()),
            Reply::List(List::Games(games)) => self.games.clone_from(games),
            Reply::List(List::Rooms(rooms)) => self.rooms.clone_from(rooms),
            Reply::List(List::Members { members, .. }) => {
                members.iter().for_each(|member| self.update_member("add", member));
            }
            Reply::List(List::Tables { tables, .. }) => {
                self.has_forgotten_tables = false;
                self.tables.retain(|id, _| tables.iter().any(|table| table.id == Some(*id)));
                tables.iter().for_each(|table| self.update_table("list", table, now));
            }
            Reply::MemberUpdate { action, member, .. } => self.update_member(action, member),
            Reply::TableUpdate { action, table, .. } => self.update_table(action, table, now),
            Reply::Seated { table, spectator } => {
                (self.table, self.is_spectator) = (*table, *spectator);
            }
            Reply::Unseated { .. } => self.table = None,
            Reply::Result { action, code } if action == "enter" => {
                if let (Some(room), "ok") = (self.entering.pop_front(), code.as_str()) {
                    self.room = room;
                    self.tables.clear();
                    self.bots.clear();
                }
            }
            Reply::Other(name) => tracing::debug!("skipped the element {}", Escaped(name)),
            _ => {}
        }
        if self.table.is_some() && self.tables.len() > MOST_TABLES_WHILE_SEATED {
            self.tables.retain(|&id, _| Some(id) == self.table);
            self.has_forgotten_tables = true;
        }
    }

    fn update_member(&mut self, action: &str, member: &Member) {
        if action == "delete" {
            self.bots.remove(&member.name);
        } else if member.kind == "bot" && self.bots.len() < MOST_ENTRIES {
            self.bots.insert(member.name.clone());
        }
    }

    fn update_table(&mut self, action: &str, update: &TableInfo, now: Instant) {
        let Some(id) = update.id else { return };
        if matches!(action, "add" | "delete") {
            self.tables.remove(&id);
        }
        let is_whole = matches!(action, "add" | "list");
        if is_whole && !self.tables.contains_key(&id) && self.tables.len() < MOST_ENTRIES {
            self.tables_seen += 1;
            let (serial, listed_at) = (self.tables_seen, (action == "list").then_some(now));
            self.tables.insert(id, KnownTable { serial, listed_at, ..Default::default() });
        }
        if let Some(table) = self.tables.get_mut(&id) {
            table.apply(action, update, now);
        }
    }
}
