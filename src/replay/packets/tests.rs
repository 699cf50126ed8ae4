//! Sends captures of the real ggzd over a made-up network, and reads its packets.

use std::collections::HashMap;
use std::io::Cursor;

use etherparse::PacketBuilder;
use ggzbot_core::BotRng;
use ggzbot_ggz::capture::{ConnectionEvent, Direction, Entry, Side};
use serde_json::Value;

use super::{Connections, Segment, frames, sessions};
use crate::catalog::Catalog;
use crate::replay::{Printer, Replay, Selection, follow_source};

const PARTNERS: &str = include_str!("../../../fixtures/captures/spades-partners-rematch.jsonl");
const REJOIN: &str = include_str!("../../../fixtures/captures/reversi-rejoin.jsonl");
const LOGINS: &str = include_str!("../../../fixtures/captures/login-errors.jsonl");
const SERVER_PORT: u16 = 4711;

#[derive(Clone)]
struct Sent {
    port: u16,
    by_server: bool,
    /// Of the sender, and of the receiver.
    numbers: [u32; 2],
    flag: Option<char>,
    bytes: Vec<u8>,
}

/// Each label keeps its port, so a later connection uses it again. All numbers soon wrap.
fn segments(capture: &str, size: usize) -> Vec<Sent> {
    let (mut all, mut links) = (Vec::new(), HashMap::new());
    for line in capture.lines().skip(1) {
        let Entry { connection, event, .. } = serde_json::from_str(line).unwrap();
        let fresh = (50_000 + links.len() as u16, [0_u32; 2]);
        let (port, next) = links.entry(connection).or_insert(fresh);
        if event == ConnectionEvent::Open {
            *next = [u32::MAX - 90, u32::MAX - 300].map(|number| number - all.len() as u32);
        }
        let mut send = |by_server: bool, flag: Option<char>, bytes: &[u8]| {
            let own = usize::from(by_server);
            let numbers = [next[own], next[1 - own]];
            all.push(Sent { port: *port, by_server, numbers, flag, bytes: bytes.to_vec() });
            next[own] = next[own].wrapping_add(bytes.len() as u32 + u32::from(flag.is_some()));
        };
        match event {
            ConnectionEvent::Open => {
                [false, true].into_iter().for_each(|by_server| send(by_server, Some('S'), &[]))
            }
            ConnectionEvent::Close(side) => send(side == Side::Server, Some('F'), &[]),
            ConnectionEvent::Cut(_) => {}
            ConnectionEvent::Data(way, bytes) => {
                bytes.chunks(size).for_each(|part| send(way == Direction::ToClient, None, part));
            }
        }
    }
    all
}

fn frame(sent: &Sent, link: u32, is_v6: bool) -> Vec<u8> {
    let ports = if sent.by_server { [SERVER_PORT, sent.port] } else { [sent.port, SERVER_PORT] };
    let [from, to] = ports.map(|port| u8::from(port == SERVER_PORT) + 1);
    let ip = match is_v6 {
        true => PacketBuilder::ipv6([from; 16], [to; 16], 64),
        false => PacketBuilder::ipv4([from; 4], [to; 4], 64),
    };
    let tcp = ip.tcp(ports[0], ports[1], sent.numbers[0], 1000);
    let tcp = match sent.flag {
        Some('S') if !sent.by_server => tcp.syn(),
        Some('S') => tcp.syn().ack(sent.numbers[1]),
        Some(_) => tcp.fin().ack(sent.numbers[1]),
        None => tcp.ack(sent.numbers[1]),
    };
    let kind: &[u8] = if is_v6 { &[0x86, 0xdd] } else { &[8, 0] };
    let mut bytes = match link {
        1 => [&[0; 12][..], &[0x81, 0, 0, 7], kind].concat(),
        0 => vec![if is_v6 { 30 } else { 2 }, 0, 0, 0],
        113 => [&[0; 14], kind].concat(),
        276 => [kind, &[0; 18]].concat(),
        _ => Vec::new(),
    };
    tcp.write(&mut bytes, &sent.bytes).unwrap();
    // Ethernet pads short frames.
    bytes.resize(bytes.len().max(if link == 1 { 64 } else { 0 }), 0);
    bytes
}

/// A big-endian pcap file, since the fixtures are of the other kind.
fn file(all: &[Sent], link: u32, is_v6: bool, snapshot: usize) -> Vec<u8> {
    let mut out = [0xa1b2_c3d4, 0x0002_0004, 0, 0, 0xffff, link].map(u32::to_be_bytes).concat();
    for (second, sent) in (0..).zip(all) {
        let frame = frame(sent, link, is_v6);
        let kept = &frame[..frame.len().min(snapshot)];
        let header = [second, 0, kept.len() as u32, frame.len() as u32];
        out.extend(header.map(u32::to_be_bytes).concat());
        out.extend(kept);
    }
    out
}

fn plain(all: &[Sent]) -> Vec<u8> {
    file(all, 1, false, usize::MAX)
}

fn replay(bytes: impl Into<Vec<u8>>) -> Value {
    let mut out = Vec::new();
    let (mut printer, catalog) = (Printer::new(&mut out, "", true, None), Catalog::standard());
    let replay =
        Replay { catalog: &catalog, selection: Selection::default(), receiver: &mut printer };
    _ = follow_source(Cursor::new(bytes.into()), replay);
    serde_json::from_slice(&out).unwrap()
}

#[track_caller]
fn assert_flaw(replay: &Value, words: &[&str]) {
    let cause = replay["error"]["cause"].as_str().unwrap_or("no flaw");
    assert!(words.iter().all(|word| cause.contains(word)), "{cause}");
}

#[test]
fn every_link_gives_the_games_of_the_capture() {
    for capture in [PARTNERS, REJOIN] {
        let (expected, all) = (replay(capture), segments(capture, 500));
        assert!(expected["games"][0].is_object() || expected["unfinished"][0].is_object());
        let links = [0, 1, 101, 113, 276].into_iter();
        for (link, is_v6) in links.flat_map(|link| [(link, false), (link, true)]) {
            let mut found = replay(file(&all, link, is_v6, usize::MAX));
            found["server"] = expected["server"].clone();
            assert_eq!(found, expected, "link {link}");
        }
    }
}

#[test]
fn repeated_overlapping_and_reordered_segments_change_nothing() {
    let expected = replay(plain(&segments(PARTNERS, 500)));
    for seed in 0..20 {
        let (mut rng, mut all) = (BotRng::seeded(seed), Vec::new());
        for sent in segments(PARTNERS, 40) {
            let (mut again, skipped) = (sent.clone(), rng.below(sent.bytes.len() + 1));
            again.numbers[0] = again.numbers[0].wrapping_add(skipped as u32);
            again.bytes.drain(..skipped);
            all.push(sent);
            all.extend((rng.below(4) == 0).then_some(again));
        }
        for place in (0..all.len() - 8).step_by(3) {
            all.swap(place, place + rng.below(8));
        }
        assert_eq!(replay(plain(&all)), expected, "seed {seed}");
    }
}

#[test]
fn a_gap_is_named_and_the_game_is_shown_up_to_it() {
    let mut all = segments(PARTNERS, 500);
    let whole = replay(plain(&all));
    assert_flaw(&replay(file(&all, 1, false, 300)), &["gap", "cut to 300 bytes"]);
    let is_claim = |sent: &&Sent| sent.bytes.windows(8).any(|window| window == b"<CHANNEL");
    let channel = all.iter().find(is_claim).unwrap().port;
    let places = (0..all.len()).filter(|&place| all[place].port == channel && all[place].by_server);
    let length = all.remove(places.rev().nth(30).unwrap()).bytes.len();
    let found = replay(plain(&all));
    assert_flaw(&found, &["gap", &format!("/game lacks {length} bytes from the server")]);
    assert_eq!(found["games"][0], whole["games"][0]);
}

#[test]
fn a_late_start_is_explained_and_an_early_end_is_no_flaw() {
    let all = segments(PARTNERS, 500);
    assert_flaw(&replay(plain(&all[all.len() / 2..])), &["starts too late", "4711"]);
    let early = replay(plain(&all[..all.len() / 4]));
    assert!(early["error"].is_null() && early["unfinished"][0].is_object(), "{early}");
    assert_eq!(early["cut"], "no packet shows the end");
    let without_login: Vec<_> = all.iter().skip(12).cloned().collect();
    assert_eq!(replay(plain(&without_login))["games"], replay(plain(&all))["games"]);
}

#[test]
fn short_foreign_connections_are_not_held_and_disturb_no_game() {
    let foreign = |port: u16| {
        let part = move |number: u32| {
            let numbers = [number * 1500, 0];
            Sent { port, by_server: false, numbers, flag: None, bytes: vec![b'x'; 1500] }
        };
        (0..10).map(part)
    };
    let mut all = segments(PARTNERS, 500);
    let expected = replay(plain(&all))["games"].take();
    // They come between the first greeting and the login, and are 30 MB in all.
    let greeting = all.iter().position(|sent| !sent.bytes.is_empty()).unwrap();
    all.splice(greeting + 1..=greeting, (10_000..12_000).flat_map(foreign));
    let bytes = plain(&all);
    let mut connections = Connections::new(sessions::looks_like_ggz);
    let read = frames::read(&bytes[..], |frame| {
        connections.add(&Segment::of(&frame).ok().flatten().unwrap(), Default::default())
    });
    let held =
        connections.into_streams().flat_map(|stream| stream.pieces).map(|piece| piece.bytes.len());
    assert!(read.is_ok() && held.sum::<usize>() < 5 << 20);
    assert_eq!(replay(bytes)["games"], expected);
}

#[test]
fn refused_logins_do_not_disturb_the_client_with_that_name() {
    assert_eq!(replay(plain(&segments(LOGINS, 500)))["error"], Value::Null);
}

#[test]
fn damage_and_foreign_traffic_are_explained() {
    let all = segments(PARTNERS, 500);
    let whole = plain(&all);
    let last = format!("cut short in packet {}", all.len());
    assert_flaw(&replay(&whole[..whole.len() - 3]), &[&last]);
    assert_flaw(&replay(&whole[..10]), &["header"]);
    assert_flaw(&replay([&whole[..24], &[0x7f; 2 << 20]].concat()), &["packet 1 is longer"]);
    assert_flaw(&replay(file(&all, 105, false, usize::MAX)), &["link type 105"]);
    let blank = |sent: &Sent| Sent { bytes: vec![b'x'; sent.bytes.len()], ..sent.clone() };
    assert_flaw(&replay(plain(&all.iter().map(blank).collect::<Vec<_>>())), &["no GGZ server"]);
}
