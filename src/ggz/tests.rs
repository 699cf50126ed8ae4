//! Hosts and clients wired together in memory, and the codecs against real traffic.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::capture::{Direction, Entry, Happened};
use super::cards::{Packets, ToClient, ToHost};
use super::client::Notice;
use super::control::{Channel, Lobby, Occupant, Piece, Reply, Request, XmlStream};
use super::host::{Attendee, Host, Hosted};
use super::*;
use crate::game::rules::{RuleMap, amend};
use crate::game::{BotRng, Seat, Seed, Strategies};
use crate::games::spades::Spades;

/// A table of clients that play at random, with the last seat left to the host's own bot.
struct Table<G: Game> {
    protocol: Protocol<G>,
    rules: G::Rules,
    host: Hosted<G>,
    clients: Vec<Box<dyn ClientSide<G>>>,
    /// Whether a client has seen its game from the start.
    saw_all: Vec<bool>,
    sent: Vec<(Attendee, Vec<u8>)>,
    games_over: usize,
    rng: BotRng,
}

impl<G: Game> Table<G> {
    fn new(protocol: Protocol<G>, listing: usize, rules: G::Rules, seed: u64) -> Self {
        let recipe = Strategies::new("random").recipe("random").unwrap();
        let host = Hosted::new(
            (protocol.host)(&protocol.wire.listings[listing]),
            &recipe,
            Seed::new(seed),
        );
        let (rng, saw_all) = (BotRng::new(Seed::new(seed)), vec![true; G::SEATS]);
        let clients =
            (1..G::SEATS).map(|_| (protocol.client)(rules.clone(), Role::Player)).collect();
        let mut table =
            Self { protocol, rules, host, clients, saw_all, sent: vec![], games_over: 0, rng };
        for seat in Seat::all(G::SEATS) {
            let is_last = seat.index() + 1 == G::SEATS;
            table
                .host
                .set_seat(seat, if is_last { Occupant::Bot } else { Occupant::Player("p".into()) });
        }
        table
    }

    fn rejoin(&mut self, seat: Seat) {
        self.host.set_seat(seat, Occupant::Open);
        // What was asked of another seat may be answered meanwhile.
        self.clients[seat.index()] = (self.protocol.client)(self.rules.clone(), Role::Player);
        self.step();
        self.saw_all[seat.index()] = false;
        self.host.set_seat(seat, Occupant::Player("p".into()));
    }

    fn step(&mut self) {
        for (to, bytes) in self.host.take_output() {
            if let Attendee::Player(seat) = to {
                let size = 1 + self.rng.below(200);
                bytes
                    .chunks(size)
                    .for_each(|part| self.clients[seat.index()].receive(part).unwrap());
            }
            self.sent.push((to, bytes));
        }
        let seats = || Seat::all(G::SEATS - 1);
        seats().for_each(|seat| self.react(seat));
        for seat in seats() {
            let bytes = std::mem::take(&mut self.clients[seat.index()].desk().output);
            self.host.receive(Attendee::Player(seat), &bytes).unwrap();
        }
        if let Some(question) = self.host.question() {
            self.host.answer((question.think)(None).unwrap());
        }
    }

    fn react(&mut self, seat: Seat) {
        let client = &mut self.clients[seat.index()];
        while let Some(notice) = client.desk().notices.pop_front() {
            match notice {
                Notice::Invited => client.accept(),
                Notice::Turn { view, legal } => {
                    let (view, referee) = (view.unwrap(), self.host.referee().unwrap());
                    assert!(!self.saw_all[seat.index()] || view == *referee.view(seat), "{view:?}");
                    client.act(self.rng.pick(&legal).unwrap());
                }
                Notice::Over(..) => self.games_over += usize::from(seat == Seat::FIRST),
                Notice::Disagreement(problem) => panic!("{problem} under {:?}", self.rules),
                Notice::Refused(reason) => panic!("{reason}"),
                _ => {}
            }
        }
    }

    fn play(&mut self, games: usize, mut meddle: impl FnMut(&mut Self)) {
        for _ in 0..50_000 {
            self.step();
            if self.games_over >= games {
                return;
            }
            meddle(self);
        }
        panic!("the table hangs under {:?}", self.rules);
    }
}

fn spades_rules(seed: u64) -> crate::games::spades::Rules {
    let mut rng = BotRng::new(Seed::new(seed));
    let mut pick = |key: &str, values: &str| {
        let values: Vec<_> = values.split(' ').collect();
        (key.to_owned(), serde_json::Value::from(*rng.pick(&values).unwrap()))
    };
    let changes: RuleMap = [
        pick("open_hands", "no no yes"),
        pick("nil_tricks_count", "contract overtricks bags"),
        pick("zero_bids", "no yes"),
        pick("minimum_bid", "0 0 4"),
        pick("bid_variant", "regular regular whiz blind_nil"),
        pick("variant301", "no yes"),
        pick("low_score_loses", "no yes"),
        pick("max_hands", "1 3"),
        pick("double_nil", "0 100"),
        pick("nil_value", "0 50 100"),
    ]
    .into_iter()
    .collect();
    amend::<Spades>(Default::default(), &changes).unwrap()
}

fn rejoin_now_and_then<G: Game>(table: &mut Table<G>) {
    if table.host.is_playing() && table.rng.below(25) == 0 {
        let seat = Seat::new(table.rng.below(G::SEATS - 1), G::SEATS).unwrap();
        table.rejoin(seat);
    }
}

#[test]
fn the_view_from_the_wire_is_the_referees() {
    for seed in 0..40 {
        Table::new(spades::PROTOCOL, seed as usize % 2, spades_rules(seed), seed).play(2, |_| {});
        Table::new(reversi::PROTOCOL, 0, Default::default(), seed).play(2, |_| {});
    }
}

#[test]
fn play_goes_on_after_a_rejoin_at_any_point() {
    for seed in 0..60 {
        Table::new(spades::PROTOCOL, 0, spades_rules(seed), seed).play(2, rejoin_now_and_then);
        Table::new(reversi::PROTOCOL, 0, Default::default(), seed).play(2, rejoin_now_and_then);
    }
}

#[test]
fn a_sync_at_any_point_changes_nothing() {
    for seed in 0..20 {
        Table::new(spades::PROTOCOL, 0, spades_rules(seed), seed).play(1, |table| {
            table.host.receive(Attendee::Player(Seat::FIRST), &ToHost::Sync.encode()).unwrap();
            table.clients[0].overhear(&ToHost::Sync.encode()).unwrap();
        });
    }
}

fn packets(bytes: &[u8]) -> Vec<(u8, bytes::Bytes)> {
    let mut packets = Packets::default();
    packets.push(bytes);
    std::iter::from_fn(|| packets.next().unwrap()).collect()
}

#[test]
fn no_hand_but_ones_own_is_on_the_wire() {
    let mut table = Table::new(spades::PROTOCOL, 0, Default::default(), 1);
    table.host.set_spectator(0, true);
    table.play(1, rejoin_now_and_then);
    let mut shown = 0;
    for (to, bytes) in &table.sent {
        for (opcode, fields) in packets(bytes) {
            if let ToClient::Hand { seat, cards } = ToClient::parse(opcode, &fields).unwrap()
                && cards.iter().any(|card| card.card().is_some())
            {
                assert!(seat == 0 && matches!(to, Attendee::Player(_)));
                shown += 1;
            }
        }
    }
    assert!(shown >= 3);
}

/// One direction of a connection in a capture, which opens it once.
fn stream(capture: &str, label: &str, direction: Direction) -> Vec<u8> {
    let path = format!("{}/fixtures/captures/{capture}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let entries = text.lines().skip(1).map(|line| serde_json::from_str::<Entry>(line).unwrap());
    let data =
        entries.filter(|entry| entry.connection == label).map(|entry| match entry.happened {
            Happened::Data(way, bytes) if way == direction => bytes,
            _ => Vec::new(),
        });
    data.flatten().collect()
}

fn game_stream(capture: &str) -> Vec<u8> {
    Channel::new().receive(&stream(capture, "alice/game", Direction::ToClient)).unwrap()
}

#[test]
fn every_real_card_packet_is_written_back_byte_for_byte() {
    let mut opcodes = std::collections::BTreeSet::new();
    for capture in ["spades-nil-badplay-sync", "v14-spades-nil-badplay-sync", "spades-generic-room"]
    {
        let bytes = game_stream(capture);
        let packets =
            packets(&bytes).into_iter().inspect(|(opcode, _)| _ = opcodes.insert(*opcode));
        let written =
            packets.flat_map(|(op, fields)| ToClient::parse(op, &fields).unwrap().encode());
        assert!(written.eq(bytes.iter().copied()), "{capture}");
    }
    assert_eq!(opcodes.len(), 22);
}

#[test]
fn real_control_messages_read_the_same_after_we_write_them() {
    fn elements(bytes: &[u8]) -> Vec<control::Element> {
        let mut pieces = Vec::new();
        XmlStream::of_server().feed(bytes, &mut pieces).unwrap();
        let element =
            |piece| if let Piece::Message(element) = piece { Some(element) } else { None };
        pieces.into_iter().filter_map(element).collect()
    }
    for capture in ["table-seats", "v14-table-errors", "chat"] {
        let replies = elements(&stream(capture, "alice/control", Direction::ToClient));
        assert!(replies.len() > 20);
        for reply in replies.iter().map(Reply::read) {
            assert!(!matches!(reply, Reply::Other(_)), "{reply:?}");
            assert_eq!(Reply::read(&elements(reply.write().to_xml().as_bytes())[0]), reply);
        }
        for request in elements(&stream(capture, "alice/control", Direction::ToServer)) {
            let request = Request::read(&request);
            assert_eq!(Request::read(&elements(request.write().to_xml().as_bytes())[0]), request);
        }
    }
}

fn notices_after(bytes: &[u8]) -> usize {
    let mut client = (spades::PROTOCOL.client)(Default::default(), Role::Listener);
    client.receive(bytes).unwrap();
    client.desk().notices.len()
}

#[test]
fn unknown_opcodes_and_extra_fields_are_skipped() {
    let bytes = game_stream("module-spades");
    let padded = packets(&bytes).into_iter().flat_map(|(opcode, fields)| {
        let length = (fields.len() as u16 + 4).to_be_bytes();
        [&[0, 5, 99, 1, 2][..], &length, &[opcode], &fields, &[7]].concat()
    });
    assert_eq!(notices_after(&padded.collect::<Vec<_>>()), notices_after(&bytes));
}

fn damaged(mut bytes: Vec<u8>, changes: &[(prop::sample::Index, u8)]) -> Vec<u8> {
    changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// A client may refuse damaged traffic, but whatever it asks of a strategy can be answered.
    #[test]
    fn damaged_traffic_leaves_a_client_sound(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..12)) {
        fn feed<G: Game>(protocol: &Protocol<G>, bytes: &[u8]) {
            let mut client = (protocol.client)(Default::default(), Role::Player);
            let _ = client.receive(bytes);
            for notice in &client.desk().notices {
                assert!(!matches!(notice, Notice::Turn { legal, .. } if legal.is_empty()));
            }
        }
        feed(&spades::PROTOCOL, &damaged(game_stream("spades-nil-badplay-sync"), &changes));
        feed(&reversi::PROTOCOL, &damaged(game_stream("reversi-two-clients"), &changes));
        let control = damaged(stream("table-seats", "bob/control", Direction::ToClient), &changes);
        let _ = Lobby::new().receive(&control, std::time::Instant::now());
    }

    /// The clients check every step of the game that follows.
    #[test]
    fn junk_from_a_spectator_changes_nothing(opcode in 0u8..8, fields in prop::collection::vec(any::<u8>(), 0..9), after in 0..60) {
        let mut table = Table::new(spades::PROTOCOL, 0, spades_rules(1), 1);
        table.host.set_spectator(0, true);
        (0..after).for_each(|_| table.step());
        let packet = [&[0, fields.len() as u8 + 3, opcode][..], &fields].concat();
        let _ = table.host.receive(Attendee::Spectator(0), &packet);
        table.play(1, |_| {});
    }
}
