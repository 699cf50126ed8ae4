//! The codecs against real traffic, and against damaged traffic.

use ggzbot_ggz::capture::{ConnectionEvent, Direction, Entry};
use ggzbot_ggz::cards::ToClient;
use ggzbot_ggz::control::{Channel, Lobby, Piece, Reply, Request, XmlStream};
use ggzbot_ggz::fields::{Inbox, Unframed};
use ggzbot_ggz::module::GgzdMessage;
use ggzbot_ggz::packets::Packet;
use ggzbot_ggz::{WireError, control, module};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// One direction of a connection in a capture, which opens it once.
fn stream(capture: &str, label: &str, direction: Direction) -> Vec<u8> {
    let path = format!("{}/fixtures/captures/{capture}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let entries = text.lines().skip(1).map(|line| serde_json::from_str::<Entry>(line).unwrap());
    let data = entries.filter(|entry| entry.connection == label).map(|entry| match entry.event {
        ConnectionEvent::Data(way, bytes) if way == direction => bytes,
        _ => Vec::new(),
    });
    data.flatten().collect()
}

fn game_stream(capture: &str) -> Vec<u8> {
    Channel::default().receive(&stream(capture, "alice/game", Direction::ToClient)).unwrap()
}

#[test]
fn every_real_card_packet_is_written_back_byte_for_byte() {
    let mut opcodes = std::collections::BTreeSet::new();
    for capture in ["spades-nil-badplay-sync", "v14-spades-nil-badplay-sync", "spades-generic-room"]
    {
        let bytes = game_stream(capture);
        let packets =
            unpack(&bytes).unwrap().into_iter().inspect(|packet| _ = opcodes.insert(packet.opcode));
        let written = packets.flat_map(|packet| ToClient::parse(&packet).unwrap().encode());
        assert!(written.eq(bytes.iter().copied()), "{capture}");
    }
    assert_eq!(opcodes.len(), 22);
}

#[test]
fn real_control_messages_read_the_same_after_we_write_them() {
    fn elements(bytes: &[u8]) -> Vec<control::Element> {
        let (pieces, fed) = XmlStream::of_server().feed(bytes);
        fed.unwrap();
        pieces.iter().filter_map(Piece::message).cloned().collect()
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
    client.state().notices.len()
}

#[test]
fn unknown_opcodes_and_extra_fields_are_skipped() {
    let bytes = game_stream("module-spades");
    let padded = unpack(&bytes).unwrap().into_iter().flat_map(|Packet { opcode, fields }| {
        let length = (fields.len() as u16 + 4).to_be_bytes();
        [&[0, 5, 99, 1, 2][..], &length, &[opcode], &fields, &[7]].concat()
    });
    assert_eq!(notices_after(&padded.collect::<Vec<_>>()), notices_after(&bytes));
}

fn own_stream<G: Game>(mut table: Table<G>) -> Vec<u8> {
    table.play(1, rejoin_now_and_then);
    table.sent_to(Attendee::Player(Seat::FIRST))
}

#[test]
fn a_table_of_another_game_or_version_is_named_as_that() {
    let hear =
        |bytes: &[u8]| (skat::PROTOCOL.client)(Default::default(), Role::Player).receive(bytes);
    assert!(matches!(hear(&own_stream(doppelkopf_table(1))), Err(WireError::OtherGame(_))));
    assert!(matches!(hear(&game_stream("module-spades")), Err(WireError::OtherGame(_))));
    assert_eq!(hear(b"\0\x06\x15S\0\x02"), Err(WireError::Version { theirs: 2, ours: 1 }));
    let heard =
        (tichu::PROTOCOL.client)(Default::default(), Role::Player).receive(b"\0\x09TICHU\0\x02");
    assert_eq!(heard, Err(WireError::Version { theirs: 2, ours: 1 }));
}

/// Read a byte at a time, so that no layout is guessed too early.
fn link_messages<M: Unframed>(capture: &str, direction: Direction) -> Vec<M> {
    let mut inbox = Inbox::default();
    let read = |byte| {
        inbox.push(&[byte]);
        inbox.next_message().unwrap()
    };
    let messages =
        stream(capture, "table/module", direction).into_iter().filter_map(read).collect();
    assert!(inbox.is_empty());
    messages
}

#[test]
fn both_layouts_of_the_real_link_read_alike() {
    for capture in ["module-reversi", "v14-module-reversi"] {
        let messages: Vec<GgzdMessage> = link_messages(capture, Direction::ToClient);
        assert_eq!(messages[0], GgzdMessage::Launch(vec![Occupant::Open; 2]));
        let bob = Occupant::Player("bob".into());
        assert!(messages.contains(&GgzdMessage::Seat(Seat::SECOND, bob)));
        let requests: Vec<module::Request> = link_messages(capture, Direction::ToServer);
        assert!(requests.iter().any(|request| matches!(request, module::Request::Report(_))));
        let real = stream(capture, "table/module", Direction::ToServer);
        let written = requests.iter().map(module::Request::encode);
        for written in written.filter(|bytes| !bytes.is_empty()) {
            assert!(real.windows(written.len()).any(|part| part == written));
        }
    }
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
            for notice in &client.state().notices {
                assert!(!matches!(notice, Notice::Turn { legal, .. } if legal.is_empty()));
            }
        }
        feed(&spades::PROTOCOL, &damaged(game_stream("spades-nil-badplay-sync"), &changes));
        feed(&skat::PROTOCOL, &damaged(own_stream(skat_table(1)), &changes));
        feed(&doppelkopf::PROTOCOL, &damaged(own_stream(doppelkopf_table(1)), &changes));
        feed(&tichu::PROTOCOL, &damaged(own_stream(tichu_table(1)), &changes));
        let mut inbox = Inbox::default();
        inbox.push(&damaged(stream("module-spades", "table/module", Direction::ToClient), &changes));
        while let Ok(Some(_)) = inbox.next_message::<GgzdMessage>() {}
        feed(&reversi::PROTOCOL, &damaged(game_stream("reversi-two-clients"), &changes));
        let control = damaged(stream("table-seats", "bob/control", Direction::ToClient), &changes);
        let _ = Lobby::default().receive(&control, std::time::Instant::now());
    }
}
