//! The parsers of connections. An input is a row of reads: a byte for the direction, two for the
//! length, and the bytes themselves.

use std::collections::BTreeMap;
use std::time::Instant;

use ggzbot_core::rules::RuleMap;
use ggzbot_core::{Seat, Seed};
use ggzbot_ggz::capture::{ConnectionEvent, Direction, Entry};
use ggzbot_ggz::control::{CLIENT_CLOSING, Channel, Lobby, Occupant, Piece, Request, XmlStream};
use ggzbot_ggz::fields::Inbox;
use ggzbot_ggz::{Attendee, module};

use super::{CATALOG, Target, fixtures};
use crate::adapters::player::PlayerEvent;
use crate::catalog::CatalogError;

const LONGEST_SEED: usize = 12 << 10;
/// How often a host's bots may act on one read, since they need no client to play on.
const MOST_BOT_ACTIONS: usize = 8;

pub(super) const TARGETS: &[Target] = &[
    Target { name: "control", run: control, seeds: || streams("", "/control") },
    Target { name: "module", run: module_link, seeds: || streams("module", "/module") },
    Target { name: "ggzcards", run: |input| _ = table("spades", input), seeds: || games("spades") },
    Target { name: "tichu", run: |input| _ = table("tichu", input), seeds: || games("tichu") },
    Target {
        name: "reversi",
        run: |input| _ = table("othello", input),
        seeds: || games("reversi"),
    },
    Target {
        name: "carried",
        run: |input| _ = (table("skat", input), table("doppelkopf", input)),
        seeds: || [games("skat"), games("doppelkopf")].concat(),
    },
];

fn reads(mut input: &[u8]) -> impl Iterator<Item = (Direction, &[u8])> {
    std::iter::from_fn(move || {
        let (&[way, high, low], rest) = input.split_first_chunk()?;
        let bytes;
        (bytes, input) =
            rest.split_at(usize::from(u16::from_be_bytes([high, low])).min(rest.len()));
        Some((if way % 2 == 0 { Direction::ToClient } else { Direction::ToServer }, bytes))
    })
}

fn games(name: &str) -> Vec<Vec<u8>> {
    streams(name, "/game")
}

/// The connections of one role in the captures of this name. A game's has no XML.
fn streams(captures: &str, role: &str) -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for capture in fixtures("captures", captures) {
        let mut connections = BTreeMap::<String, (Channel, Vec<u8>)>::new();
        let lines = capture.split(|&byte| byte == b'\n');
        for entry in lines.filter_map(|line| serde_json::from_slice::<Entry>(line).ok()) {
            let ConnectionEvent::Data(way, mut bytes) = entry.event else { continue };
            if !entry.connection.ends_with(role) {
                continue;
            }
            let (channel, seed) = connections.entry(entry.connection).or_default();
            match (role, way) {
                ("/game", Direction::ToClient) => {
                    bytes = channel.receive(&bytes).unwrap_or_default()
                }
                ("/game", _) if bytes.ends_with(CLIENT_CLOSING.as_bytes()) => continue,
                ("/game", _) if !channel.is_ready() => continue,
                _ => {}
            }
            if !bytes.is_empty() && seed.len() + bytes.len() < LONGEST_SEED {
                seed.push(u8::from(way == Direction::ToServer));
                seed.extend((bytes.len() as u16).to_be_bytes().into_iter().chain(bytes));
            }
        }
        seeds.extend(connections.into_values().map(|(_, seed)| seed));
    }
    seeds
}

fn control(input: &[u8]) {
    let (mut lobby, mut channel) = (Some(Lobby::default()), Some(Channel::default()));
    let mut requests = Some(XmlStream::of_client());
    for (way, bytes) in reads(input) {
        if way == Direction::ToClient {
            lobby.take_if(|lobby| lobby.receive(bytes, Instant::now()).is_err());
            channel.take_if(|channel| channel.receive(bytes).is_err());
            continue;
        }
        let Some((pieces, fed)) = requests.as_mut().map(|xml| xml.feed(bytes)) else { continue };
        requests.take_if(|_| fed.is_err());
        for request in pieces.iter().filter_map(Piece::message).map(Request::read) {
            lobby.iter_mut().for_each(|lobby| lobby.sent(&request));
        }
    }
}

fn module_link(input: &[u8]) {
    let (mut messages, mut requests) = (Inbox::default(), Inbox::default());
    for (way, bytes) in reads(input) {
        if way == Direction::ToClient {
            messages.push(bytes);
            while let Ok(Some(_)) = messages.next_message::<module::GgzdMessage>() {}
        } else {
            requests.push(bytes);
            while let Ok(Some(_)) = requests.next_message::<module::Request>() {}
        }
    }
}

/// Gives the reads to a listener, to a bot, and to a host in each kind of room.
fn table(game: &str, input: &[u8]) -> Result<(), CatalogError> {
    let game = CATALOG.ggz_game(game)?;
    let mut listener = game.follower(None)?;
    _ = reads(input).try_for_each(|(way, bytes)| match way {
        Direction::ToClient => listener.receive(bytes),
        Direction::ToServer => listener.receive_recorded(bytes),
    });
    listener.stream().facts();
    listener.finish();

    let only = |wanted| reads(input).filter(move |(way, _)| *way == wanted).map(|(_, bytes)| bytes);
    let mut bot = game.player_factory("random", &RuleMap::new())?(Seed::new(0));
    _ = only(Direction::ToClient).try_for_each(|bytes| {
        let received = bot.stream().receive(bytes);
        while let Some(event) = bot.next() {
            match event {
                PlayerEvent::Invited => bot.stream().accept(),
                PlayerEvent::Asked(question) => bot.answer((question.think)(None).unwrap_or(0)),
                _ => {}
            }
        }
        received
    });

    let host_factory = game.host_factory("random")?;
    for listing in game.wire()?.listings {
        let mut host = host_factory(listing, Seed::new(0));
        for seat in Seat::all(game.seats()) {
            let occupant = if seat == Seat::FIRST { Occupant::Player } else { Occupant::Bot };
            host.set_seat(seat, occupant(String::new()));
        }
        _ = only(Direction::ToServer).try_for_each(|bytes| {
            for _ in 0..MOST_BOT_ACTIONS {
                let Some(question) = host.question() else { break };
                host.answer((question.fallback)());
            }
            host.take_output();
            host.receive(Attendee::Player(Seat::FIRST), bytes)
        });
    }
    Ok(())
}
