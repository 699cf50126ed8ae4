//! Clients that send what they should not.

use ggzbot_ggz::cards::{ToClient, ToHost, WireCard};
use ggzbot_ggz::packets::{Packet, frame};
use ggzbot_tichu as tichu;

use super::*;

fn packets(bytes: &[u8], opcode: u8) -> impl Iterator<Item = Packet> {
    unpack(bytes).unwrap().into_iter().filter(move |packet| packet.opcode == opcode)
}

/// The cause of each refusal in some bytes of a host.
type Causes = fn(&[u8]) -> Vec<u8>;

fn card_causes(bytes: &[u8]) -> Vec<u8> {
    let refusals = packets(bytes, 21).filter(|packet| packet.fields[0] == 7);
    refusals.map(|packet| packet.fields[2]).collect()
}

fn tichu_causes(bytes: &[u8]) -> Vec<u8> {
    packets(bytes, 7).map(|packet| packet.fields[1]).collect()
}

/// Spades has only texts for them.
fn spades_causes(bytes: &[u8]) -> Vec<u8> {
    let messages = unpack(bytes).unwrap().into_iter().map(|packet| ToClient::parse(&packet));
    let is_refusal =
        |message: &ToClient| matches!(message, ToClient::Text { key, .. } if key.is_empty());
    messages.flatten().filter(is_refusal).map(|_| 0).collect()
}

/// Sends each message at each step of a game, from every client, and returns the causes.
fn refuse_all<G: Game>(
    mut table: Table<G>,
    causes: Causes,
    messages: impl Fn(&Table<G>, Attendee) -> Vec<Vec<u8>>,
) -> Vec<u8> {
    let mut seen = Vec::new();
    table.host.set_spectator(0, true);
    table.play(1, |table| {
        table.deliver();
        let views = |table: &Table<G>| {
            Seat::all(G::SEATS).map(|s| table.host.state.view(s).cloned()).collect()
        };
        let before: Vec<_> = views(table);
        for who in table.host.state.attendees() {
            for message in messages(table, who) {
                message.chunks(100).for_each(|part| table.host.receive(who, part).unwrap());
                let [(to, answer)] = &table.host.take_output()[..] else { panic!("{message:?}") };
                assert!(*to == who && causes(answer).len() == 1, "{message:?}: {answer:?}");
                assert!(!table.host.is_inside_message(who));
                seen.extend(causes(answer));
            }
        }
        assert_eq!(before, views(table));
    });
    seen.sort_unstable();
    seen.dedup();
    seen
}

fn bad_card_messages() -> Vec<Vec<u8>> {
    let out_of_range = [ToHost::Bid(-1), ToHost::Bid(99), ToHost::Options(vec![1; 20])];
    let cut_short = [frame(4, &[0]), frame(3, &[14]), frame(2, &[0, 0, 0, 9])];
    let too_long = frame(5, &[0; 999]);
    out_of_range.iter().map(ToHost::encode).chain(cut_short).chain([too_long]).collect()
}

#[test]
fn bad_card_messages_are_refused_and_change_nothing() {
    fn messages<G: Game>(_: &Table<G>, _: Attendee) -> Vec<Vec<u8>> {
        let cards = [WireCard([2, 0, 0]), WireCard::HIDDEN].map(|card| ToHost::Play(card).encode());
        let others = [ToHost::Options(vec![2, 0]), ToHost::OpenHand(true), ToHost::Unknown(9)];
        [bad_card_messages(), cards.into(), others.map(|message| message.encode()).into()].concat()
    }
    for seed in 0..3 {
        assert_eq!(refuse_all(skat_table(seed), card_causes, messages), [1, 2, 4, 5]);
        assert_eq!(refuse_all(doppelkopf_table(seed), card_causes, messages), [1, 2, 4, 5]);
        let spades = spades_table(0, seed);
        assert_eq!(refuse_all(spades, spades_causes, |_, _| bad_card_messages()), [0]);
    }
}

#[test]
fn bad_tichu_messages_are_refused_and_change_nothing() {
    let messages = |table: &Table<Tichu>, who| {
        let latest = packets(&table.sent_to(who), 6).count() as u32;
        let act = |number: u32, action: &[u8]| frame(3, &[&number.to_be_bytes(), action].concat());
        let next = Seat::FIRST.after(who.viewpoint().index() + 1, 4);
        let hand = table.host.state.view(next).map(tichu::View::hand).unwrap_or_default();
        let foreign = hand.iter().take(1).map(|card| act(latest, &[4, 0, 1, card.number()]));
        let fixed = [
            act(latest, &[4, 0, 2, 0, 61]),
            act(latest, &[4, 0, 2, 8, 8]),
            act(latest, &[3, 8, 8, 8]),
            act(latest, &[7, who.viewpoint().index() as u8]),
            act(latest, &[6, 15]),
            act(latest + 1, &[0]),
            act(latest.saturating_sub(1), &[0]),
            frame(2, &[0; 4]),
            frame(3, &[0]),
            frame(9, &[]),
            frame(4, &[0; 300]),
        ];
        foreign.chain(fixed).collect()
    };
    let mut rules = tichu::Rules::default();
    rules.max_rounds = 1;
    let table = Table::new(crate::adapters::tichu::PROTOCOL, 0, rules, 1);
    assert_eq!(refuse_all(table, tichu_causes, messages), [1, 2, 3, 4, 5]);
}

#[test]
fn a_flood_of_requests_for_a_sync_gets_one() {
    fn flood<G: Game>(mut table: Table<G>) {
        (0..20).for_each(|_| table.step());
        table.host.set_spectator(0, true);
        table.deliver();
        let sizes = [1, 2000].map(|count| {
            table.host.receive(WATCHER, &ToHost::Sync.encode().repeat(count)).unwrap();
            table.host.take_output()[0].1.len()
        });
        assert_eq!(sizes[0], sizes[1]);
    }
    flood(skat_table(1));
    flood(spades_table(0, 1));
}

#[test]
fn half_a_message_dies_with_its_connection() {
    let mut table = doppelkopf_table(1);
    table.play(1, |table| {
        let (seat, half) = (table.any_client(), &ToHost::Bid(0).encode()[..5]);
        if table.host.is_playing() && table.rng.below(4) == 0 {
            table.host.receive(Attendee::Player(seat), half).unwrap();
            assert!(table.host.is_inside_message(Attendee::Player(seat)));
            table.rejoin(seat);
        }
    });
}

/// Whatever the order in which answers arrive.
#[test]
fn in_a_window_the_earlier_seat_comes_first() {
    let mut table = tichu_table(1);
    while !table.host.is_playing() {
        table.step();
    }
    let grand = frame(3, &[0, 0, 0, 1, 2]);
    let [first, second] = [Seat::FIRST, Seat::SECOND];
    let calls =
        |table: &Table<Tichu>| table.host.state.view(first).unwrap().table().actions().count();
    table.host.take_output();
    table.host.receive(Attendee::Player(second), &grand).unwrap();
    assert!(calls(&table) == 0 && table.host.take_output().is_empty());
    table.host.receive(Attendee::Player(first), &grand).unwrap();
    assert_eq!(calls(&table), 1);
    table.host.receive(Attendee::Player(second), &frame(3, &[0, 0, 0, 2, 2])).unwrap();
    assert_eq!(calls(&table), 2);
}

/// The clients check every step of the game that follows.
#[test]
fn junk_from_a_spectator_changes_nothing() {
    fn junk<G: Game>(mut table: Table<G>) {
        table.host.set_spectator(0, true);
        table.play(1, |table| {
            let (opcode, length) = (table.rng.below(8) as u8, table.rng.below(9));
            let fields: Vec<u8> = (0..length).map(|_| table.rng.below(4) as u8).collect();
            table.host.receive(WATCHER, &frame(opcode, &fields)).unwrap();
        });
    }
    for seed in 0..20 {
        junk(spades_table(0, seed));
        junk(skat_table(seed));
        junk(doppelkopf_table(seed));
        junk(tichu_table(seed));
    }
}
