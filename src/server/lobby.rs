//! The lobby's state: who is connected, and in which room. Other files add logins, chat and seats.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use ggzbot_core::Seed;
use ggzbot_formats::text::Escaped;
use ggzbot_ggz::control::{GameType, List, Member, Password, Reply, Request, Room};
use ggzbot_ggz::{Attendee, Listing, NAMED_BOTS, bots_allowed};
use tokio::sync::mpsc::Sender;

use super::channel::{Channel, Credentials};
use super::listed_table::{Table, TableKey};
use crate::catalog::HostFactory;
use crate::lock::lock;
use crate::runtime::link::Link;
use crate::runtime::pool::Pool;

pub(super) type ClientId = u64;

/// A refusal's result code.
type Refusal = &'static str;
pub(super) type Answer<T = ()> = Result<T, Refusal>;

/// A game on offer. Game n is played in room n + 1, after the entry room.
pub(super) struct HostedGame {
    pub listing: Listing,
    pub seats: usize,
    pub host_factory: HostFactory,
}

#[derive(Default)]
pub(super) struct Client {
    /// Taken from a client that has stopped reading, which ends its connection.
    outbox: Option<Sender<Arc<str>>>,
    /// Empty until it has logged in.
    pub name: String,
    pub is_registered: bool,
    pub has_tried_login: bool,
    pub room: Option<u32>,
    /// A table of its room, and its place there.
    pub place: Option<(u32, Attendee)>,
    pub credentials: Credentials,
    pub channel: Channel,
}

impl Client {
    fn deliver(&mut self, xml: Arc<str>) {
        self.outbox.take_if(|outbox| outbox.try_send(xml).is_err());
    }

    pub(super) fn table(&self) -> Option<u32> {
        self.place.map(|(table, _)| table)
    }

    fn member(&self) -> Member {
        let kind = if self.is_registered { "normal" } else { "guest" }.to_owned();
        Member { name: self.name.clone(), kind, table: self.table() }
    }
}

#[derive(Clone)]
pub(super) struct SharedLobby(pub Arc<Mutex<LobbyState>>);

impl SharedLobby {
    pub(super) fn lock(&self) -> MutexGuard<'_, LobbyState> {
        lock(&self.0)
    }
}

pub(super) struct LobbyState {
    pub weak_self: Weak<Mutex<LobbyState>>,
    pub games: Vec<HostedGame>,
    pub pool: Pool,
    pub clients: BTreeMap<ClientId, Client>,
    /// Both by name in lower case.
    pub present: HashMap<String, ClientId>,
    pub accounts: HashMap<String, Password>,
    pub tables: BTreeMap<TableKey, Table>,
    pub seed: Seed,
    /// The games that nobody came back to.
    pub lost_games: u64,
    serials: u64,
}

impl LobbyState {
    pub(super) fn open(games: Vec<HostedGame>, pool: Pool, seed: Seed) -> SharedLobby {
        SharedLobby(Arc::new_cyclic(|weak_self| {
            Mutex::new(Self {
                weak_self: weak_self.clone(),
                games,
                pool,
                clients: BTreeMap::new(),
                present: HashMap::new(),
                accounts: HashMap::new(),
                tables: BTreeMap::new(),
                seed,
                lost_games: 0,
                serials: 0,
            })
        }))
    }

    /// A number that is never given twice.
    pub(super) fn serial(&mut self) -> u64 {
        self.serials += 1;
        self.serials
    }

    pub(super) fn admit(&mut self, outbox: Sender<Arc<str>>, address: Option<IpAddr>) -> ClientId {
        let (id, credentials) = (self.serial(), Credentials { address, key: None });
        self.clients.insert(id, Client { outbox: Some(outbox), credentials, ..Client::default() });
        id
    }

    /// Frees the client's seat and name at once.
    pub(super) fn disconnect(&mut self, id: ClientId) {
        self.vacate(id, true);
        self.move_to(id, None);
        if let Some(client) = self.clients.remove(&id) {
            self.present.remove(&client.name.to_ascii_lowercase());
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<ClientId> {
        self.present.get(&name.to_ascii_lowercase()).copied()
    }

    pub(super) fn client(&mut self, id: ClientId) -> Answer<&mut Client> {
        self.clients.get_mut(&id).filter(|client| !client.name.is_empty()).ok_or("not logged in")
    }

    pub(super) fn keep_channel(&mut self, name: &str, link: Link, claimant: &Credentials) {
        if let Some(client) = self.find(name).and_then(|id| self.clients.get_mut(&id)) {
            client.channel.claim(link, claimant, &client.credentials);
        }
    }

    pub(super) fn send(&mut self, id: ClientId, reply: &Reply) {
        if let Some(client) = self.clients.get_mut(&id) {
            client.deliver(reply.write().to_xml().into());
        }
    }

    pub(super) fn broadcast(&mut self, reply: &Reply, is_recipient: impl Fn(&Client) -> bool) {
        let xml: Arc<str> = reply.write().to_xml().into();
        let recipients = self.clients.values_mut().filter(|client| is_recipient(client));
        recipients.for_each(|client| client.deliver(xml.clone()));
    }

    /// Each handler sends its own result when it succeeds, since the order of messages varies.
    pub(super) fn handle(&mut self, id: ClientId, request: Request) {
        let (action, done) = match request {
            Request::Login { kind, name, password, key } => {
                ("login", self.log_in(id, kind, name, password, key))
            }
            Request::List { kind } => ("list", self.list(id, &kind)),
            Request::Enter { room } => ("enter", self.enter(id, room)),
            Request::Chat { kind, to, text } => ("chat", self.chat(id, kind, to.as_deref(), text)),
            Request::Launch(table) => ("launch", self.launch(id, table)),
            Request::Join { table, seat, spectator } => {
                ("join", self.join(id, table, seat, spectator))
            }
            Request::Leave => {
                ("leave", self.client(id).map(drop).map(|()| self.unseat(id, "normal", None)))
            }
            Request::Reseat { action, seat } => ("reseat", self.reseat(id, &action, seat)),
            Request::UpdateTable { action, table, .. } => {
                ("update", self.update(id, &action, table))
            }
            Request::Ping { id: token } => return self.send(id, &Reply::Pong { id: token }),
            Request::Motd => return self.send(id, &motd()),
            Request::Info => return self.send(id, &Reply::Info),
            Request::Other(name) => {
                return tracing::debug!("skipped the element {}", Escaped(name));
            }
            Request::Pong | Request::Channel { .. } => return,
        };
        if let Err(code) = done {
            self.send(id, &Reply::result(action, code));
        }
    }

    fn list(&mut self, id: ClientId, kind: &str) -> Answer {
        let room = self.client(id)?.room;
        let list = match (kind, room) {
            ("game", _) => {
                List::Games((0..).zip(&self.games).map(|(id, game)| game_type(id, game)).collect())
            }
            ("room", _) => List::Rooms(self.rooms()),
            ("player" | "table", None) => return Err("not in room"),
            ("player", _) => {
                let members = self.clients.values().filter(|client| client.room == room);
                List::Members { room, members: members.map(Client::member).collect() }
            }
            ("table", Some(here)) => {
                let key = |id| TableKey { room: here, id };
                let tables = self.tables.range(key(0)..=key(u32::MAX));
                List::Tables { room, tables: tables.map(|(&key, table)| table.info(key)).collect() }
            }
            _ => {
                self.send(id, &Reply::result("protocol", "bad options"));
                return Ok(());
            }
        };
        self.send(id, &Reply::List(list));
        Ok(())
    }

    fn rooms(&self) -> Vec<Room> {
        let names =
            ["Entry Room"].into_iter().chain(self.games.iter().map(|game| game.listing.room));
        let room = |(id, name): (u32, &str)| Room {
            id,
            name: name.to_owned(),
            reference_name: Some(name.to_owned()),
            game: id.checked_sub(1),
            players: self.clients.values().filter(|client| client.room == Some(id)).count() as u32,
        };
        (0..).zip(names).map(room).collect()
    }

    fn enter(&mut self, id: ClientId, room: Option<u32>) -> Answer {
        if self.client(id)?.place.is_some() {
            return Err("at table");
        }
        let room = room.filter(|&room| room as usize <= self.games.len()).ok_or("bad options")?;
        self.move_to(id, Some(room));
        self.send(id, &Reply::result("enter", "ok"));
        Ok(())
    }

    fn move_to(&mut self, id: ClientId, to: Option<u32>) {
        let Some(client) = self.clients.get_mut(&id).filter(|client| client.room != to) else {
            return;
        };
        let (from, member) = (client.room.take(), client.member());
        let gone = Member { name: member.name.clone(), ..Member::default() };
        let updates = [("delete", from, to, gone), ("add", to, from, member)];
        for (action, room, other_room, member) in updates {
            let update = Reply::MemberUpdate { action: action.into(), room, other_room, member };
            self.broadcast(&update, |client| room.is_some() && client.room == room);
        }
        self.clients.entry(id).and_modify(|client| client.room = to);
    }
}

pub(super) fn motd() -> Reply {
    Reply::Motd("This is ggzbot's embedded server. It keeps nothing when it stops.".to_owned())
}

fn game_type(id: u32, hosted: &HostedGame) -> GameType {
    GameType {
        id,
        name: hosted.listing.name.to_owned(),
        engine: hosted.listing.engine.to_owned(),
        engine_version: hosted.listing.version.to_owned(),
        players: hosted.seats.to_string(),
        bots: bots_allowed(hosted.seats),
        spectators: hosted.listing.allows_spectators,
        named_bots: NAMED_BOTS.map(|(name, class)| (name.to_owned(), class.to_owned())).into(),
    }
}
