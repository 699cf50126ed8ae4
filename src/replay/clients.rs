//! Drives the daemon's own state machines over a capture, for every client in it.

use std::collections::BTreeMap;
use std::time::Instant;

use ggzbot_core::presentation::counted;
use ggzbot_formats::text::{join, suggest};
use ggzbot_ggz::WireError;
use ggzbot_ggz::capture::{ConnectionEvent, Direction, Header, Side};
use ggzbot_ggz::control::{Channel, Lobby, Piece, Request, XmlStream};
use serde_json::{Map, Value};

use super::module_log::ModuleLink;
use super::trace::Trace;
use super::{Receiver, ReplayError, Result, Selection, flaw, lobby_log};
use crate::adapters::Wire;
use crate::adapters::follower::{FollowError, Follower};
use crate::catalog::{Catalog, GgzGame};

/// The most clients that one capture may hold.
const MOST_CLIENTS: usize = 4096;
/// How many connections a message names.
const MOST_NAMED: usize = 8;

/// An open connection. Any other, such as a spoiled channel, is only checked for being closed.
enum Connection {
    Control { requests: Option<XmlStream> },
    Game(Box<GameConnection>),
    Module(ModuleLink),
    Other,
}

struct GameConnection {
    channel: Channel,
    /// The client's own XML, until that ends.
    claim: Option<XmlStream>,
    /// Game bytes that are too few to tell the game by.
    opening: Vec<u8>,
    is_followed: bool,
}

#[derive(Default)]
struct Client {
    lobby: Lobby,
    /// Kept over a reconnect, so that a game which is rejoined stays one game.
    follower: Option<(Wire, Box<dyn Follower>)>,
}

pub(super) struct Clients<'a> {
    catalog: &'a Catalog,
    adviser: Option<&'a str>,
    /// The name of the client whose games are shown.
    viewpoint: Option<String>,
    clients: BTreeMap<String, Client>,
    open: BTreeMap<String, Connection>,
    /// The connections whose recording stops before they do, each with the reason.
    cuts: Vec<(String, String)>,
    pub log: Vec<String>,
    pub trace: Option<Trace>,
}

pub(super) fn client_and_role(label: &str) -> (&str, &str) {
    let split = label.rsplit_once('/');
    split.filter(|(_, role)| ["control", "game", "module"].contains(role)).unwrap_or((label, ""))
}

/// By the room if the client has listed it, else by the stream's first bytes.
fn recognise<'a>(
    catalog: &'a Catalog,
    lobby: &Lobby,
    first: [u8; 4],
) -> Option<(&'a dyn GgzGame, Wire)> {
    let listed = lobby.game();
    catalog.ggz_games().find(|(_, wire)| match listed {
        Some(listed) => wire.listings.iter().any(|listing| listing.is(listed)),
        None => (wire.begins_with)(first),
    })
}

impl<'a> Clients<'a> {
    pub(super) fn new(catalog: &'a Catalog, selection: Selection<'a>) -> Self {
        let viewpoint = selection.viewpoint.map(|label| client_and_role(label).0.to_owned());
        let (clients, open, cuts, log) = Default::default();
        let trace = selection.trace.then(Trace::default);
        Self { catalog, adviser: selection.adviser, viewpoint, clients, open, cuts, log, trace }
    }

    /// Checks that the capture may end here.
    pub(super) fn check_end(&self) -> Result {
        let still_open = join(self.open.keys().take(MOST_NAMED), ", ");
        match (self.clients.is_empty(), self.open.is_empty()) {
            (true, _) => Err(flaw("the file is cut short: it has no connection")),
            (_, false) => Err(flaw(format!("the file is cut short; still open: {still_open}"))),
            _ => Ok(()),
        }
    }

    /// Whether the client whose games are shown has a game connection.
    pub(super) fn has_table(&self) -> bool {
        let shown = self.viewpoint.as_ref().and_then(|name| self.clients.get(name));
        shown.is_some_and(|client| client.follower.is_some())
    }

    fn trace(&mut self, note: impl FnOnce(&mut Trace)) {
        if let Some(trace) = &mut self.trace {
            note(trace);
        }
    }

    pub(super) fn take(&mut self, label: &str, event: &ConnectionEvent) -> Result {
        let (name, role) = client_and_role(label);
        self.trace(|trace| trace.take(label, role, event));
        if *event == ConnectionEvent::Open {
            return self.open_connection(label, name, role);
        }
        let (Some(mut connection), Some(mut client)) =
            (self.open.remove(label), self.clients.remove(name))
        else {
            return Err(flaw("the connection is not open"));
        };
        let taken = match (&mut connection, event) {
            (Connection::Control { requests }, ConnectionEvent::Data(direction, bytes)) => {
                self.control_data(name, &mut client, requests, *direction, bytes)
            }
            (Connection::Game(game), ConnectionEvent::Data(direction, bytes)) => {
                match self.game_data(name, &mut client, game, *direction, bytes) {
                    Ok(Some(note)) => {
                        self.log.push(format!("{name}: {note}"));
                        connection = Connection::Other;
                        Ok(())
                    }
                    other => other.map(drop),
                }
            }
            (Connection::Module(link), ConnectionEvent::Data(direction, bytes)) => {
                let lines = link.take(*direction, bytes).map_err(flaw);
                lines.map(|lines| {
                    self.log.extend(lines.iter().map(|line| format!("{name}: {line}")))
                })
            }
            (open, ConnectionEvent::Close(Side::Server)) if client.is_inside_message(open) => {
                Err(flaw("the server closes in the middle of a message"))
            }
            (_, ConnectionEvent::Cut(reason)) => {
                self.cuts.push((label.to_owned(), reason.clone()));
                Ok(())
            }
            _ => Ok(()),
        };
        self.clients.insert(name.to_owned(), client);
        if !event.is_last() {
            self.open.insert(label.to_owned(), connection);
        }
        taken
    }

    fn open_connection(&mut self, label: &str, name: &str, role: &str) -> Result {
        if self.clients.len() >= MOST_CLIENTS {
            return Err(flaw(format!("a capture may have {MOST_CLIENTS} clients at most")));
        }
        let client = self.clients.entry(name.to_owned()).or_default();
        let connection = match role {
            "control" => {
                client.lobby = Lobby::default();
                Connection::Control { requests: Some(XmlStream::of_client()) }
            }
            "game" => Connection::Game(Box::new(GameConnection {
                channel: Channel::default(),
                claim: Some(XmlStream::of_client()),
                opening: Vec::new(),
                is_followed: false,
            })),
            "module" => Connection::Module(ModuleLink::default()),
            _ => Connection::Other,
        };
        match self.open.insert(label.to_owned(), connection) {
            Some(_) => Err(flaw("the connection is open already")),
            None => Ok(()),
        }
    }

    fn control_data(
        &mut self,
        name: &str,
        client: &mut Client,
        requests: &mut Option<XmlStream>,
        direction: Direction,
        bytes: &[u8],
    ) -> Result {
        if direction == Direction::ToClient {
            let replies = client.lobby.receive(bytes, Instant::now()).map_err(flaw)?;
            let lines = replies.iter().filter_map(|reply| lobby_log::line(reply, &client.lobby));
            self.log.extend(lines.map(|line| format!("{name}: {line}")));
            return Ok(());
        }
        // A client's bad XML is the server's to refuse; the capture of that is sound.
        let Some((pieces, fed)) = requests.as_mut().map(|xml| xml.feed(bytes)) else {
            return Ok(());
        };
        requests.take_if(|_| fed.is_err());
        let sent = pieces.iter().filter_map(Piece::message).map(Request::read);
        sent.for_each(|request| client.lobby.sent(&request));
        Ok(())
    }

    /// Returns a note if the connection is not to be followed any further.
    fn game_data(
        &mut self,
        name: &str,
        client: &mut Client,
        game: &mut GameConnection,
        direction: Direction,
        bytes: &[u8],
    ) -> Result<Option<String>> {
        let label = &format!("{name}/game");
        if direction == Direction::ToServer {
            if let Some((pieces, fed)) = game.claim.as_mut().map(|xml| xml.feed(bytes)) {
                fed.map_err(flaw)?;
                game.claim.take_if(|_| pieces.contains(&Piece::End));
            } else if let (true, Some((wire, follower))) = (game.is_followed, &mut client.follower)
            {
                self.trace(|trace| trace.binary(label, direction, bytes, wire.decode));
                follower.receive_recorded(bytes).map_err(flaw)?;
            }
            return Ok(None);
        }
        match game.channel.receive(bytes) {
            Err(error @ (WireError::ChannelRefused | WireError::ServerFull)) => {
                return Ok(Some(error.to_string()));
            }
            received => game.opening.extend(received.map_err(flaw)?),
        }
        if !game.is_followed {
            let Some(&first) = game.opening.first_chunk() else { return Ok(None) };
            let Some((kind, wire)) = recognise(self.catalog, &client.lobby, first) else {
                return Ok(Some("plays a game that ggzbot does not know".to_owned()));
            };
            let is_shown = self.viewpoint.get_or_insert_with(|| name.to_owned()) == name;
            let adviser = self.adviser.filter(|_| is_shown);
            match &mut client.follower {
                Some((known, follower)) if known.name == wire.name => follower.stream().reconnect(),
                Some(_) => {
                    return Ok(Some(format!("goes on to {}, which is left out", kind.name())));
                }
                None => client.follower = Some((wire, kind.follower(adviser)?)),
            }
            game.is_followed = true;
        }
        let bytes = std::mem::take(&mut game.opening);
        let Some((wire, follower)) = &mut client.follower else { return Ok(None) };
        self.trace(|trace| trace.binary(label, direction, &bytes, wire.decode));
        match follower.receive(&bytes) {
            Err(FollowError::Wire(other @ WireError::OtherGame(_))) => Ok(Some(other.to_string())),
            received => received.map(|()| None).map_err(flaw),
        }
    }

    pub(super) fn conclude(
        mut self,
        header: Header,
        only: Option<u64>,
        receiver: &mut dyn Receiver<'_>,
    ) -> Result {
        let server = (!header.server.is_empty()).then(|| format!("Server: {}", header.server));
        let mut preface = [vec![server.unwrap_or_default(), header.scenario], self.log].concat();
        let mut facts =
            Map::from_iter(["game", "viewpoint", "seat"].map(|key| (key.into(), Value::Null)));
        facts.extend([("expect".into(), 1.into()), ("server".into(), header.server.into())]);
        if let Some((_, reason)) = self.cuts.first() {
            let labels = join(self.cuts.iter().take(MOST_NAMED).map(|(label, _)| label), ", ");
            let more = if self.cuts.len() > MOST_NAMED { " and others" } else { "" };
            preface.push(format!("The recording is cut with {labels}{more} still open: {reason}."));
            facts.insert("cut".into(), reason.as_str().into());
        }
        let mut games = Vec::new();
        if let Some(name) = self.viewpoint {
            let Some(client) = self.clients.remove(&name) else {
                let advice = suggest(&name, self.clients.keys().map(String::as_str));
                return Err(ReplayError::NotThere(format!("it has no client `{name}`; {advice}")));
            };
            facts.insert("viewpoint".into(), format!("{name}/game").into());
            if let Some((wire, mut follower)) = client.follower {
                facts.insert("game".into(), wire.name.into());
                facts.extend(follower.stream().facts());
                let mut place = format!("in seat {}", facts["seat"]);
                if client.lobby.is_spectator {
                    (facts["seat"], place) = (Value::Null, "as a spectator".to_owned());
                }
                preface.push(format!("The {} table as {name} saw it, {place}:", wire.name));
                games = follower.finish();
            }
        }
        if let Some(number) = only.filter(|&number| number > games.len() as u64) {
            let problem = format!("it has no game {number}, only {}", counted(games.len(), "game"));
            return Err(ReplayError::NotThere(problem));
        }
        receiver.introduce(facts, preface);
        let mut games =
            (1..).zip(games).filter(|(number, _)| only.is_none_or(|only| only == *number));
        games.try_for_each(|(number, game)| receiver.game(number, &format!("Game {number}"), game))
    }
}

impl Client {
    fn is_inside_message(&mut self, connection: &Connection) -> bool {
        match (connection, &mut self.follower) {
            (Connection::Control { .. }, _) => self.lobby.is_inside_message(),
            (Connection::Module(link), _) => link.is_inside_message(),
            (Connection::Game(game), Some((_, follower))) if game.is_followed => {
                follower.stream().is_inside_message()
            }
            _ => false,
        }
    }
}
