//! What GGZ's own card client takes for granted, and crashes without.

use ggzbot_ggz::cards::{ToClient, WireCard};

use super::*;

/// Keeps the hands as that client does, and returns the most twins that one held.
fn draw(bytes: &[u8], seats: usize) -> i8 {
    let (mut hands, mut twins) = (vec![Vec::<WireCard>::new(); seats], 0);
    for packet in unpack(bytes).unwrap() {
        match ToClient::parse(&packet).unwrap() {
            ToClient::Hand { seat, cards } => {
                let is_alone = |card| cards.iter().filter(|other| *other == card).count() == 1;
                assert!(cards.iter().all(|card| *card == WireCard::HIDDEN || is_alone(card)));
                twins = cards.iter().map(|card| card.0[2]).fold(twins, i8::max);
                hands[usize::from(seat)] = cards;
            }
            ToClient::Play { seat, card } => {
                let fits = |held: &WireCard| {
                    *held == card || (*held == WireCard::HIDDEN && card.0[2] == 0)
                };
                let hand = &mut hands[usize::from(seat)];
                hand.remove(hand.iter().position(fits).unwrap());
            }
            ToClient::AskPlay { cards, .. } => {
                assert!(!cards.is_empty() && cards.iter().all(|card| hands[0].contains(card)));
            }
            ToClient::AskBid(bids) => assert!(!bids.is_empty()),
            ToClient::Scores { extras, numbers, .. } => {
                assert!(extras == 0 && numbers.len() == seats)
            }
            ToClient::CardList { cards, .. } => assert!(cards.iter().all(|list| list.len() == 1)),
            ToClient::Table(cards) => assert_eq!(cards.len(), seats),
            ToClient::GameOver { .. } => {
                assert!(hands.iter().all(|hand| hand.len() == hands[0].len()))
            }
            _ => {}
        }
    }
    twins
}

#[test]
fn every_card_that_is_played_or_asked_for_is_in_its_hand() {
    fn twins<G: Game>(mut table: Table<G>) -> Option<i8> {
        table.host.set_spectator(0, true);
        table.play(4, rejoin_now_and_then);
        let attendees = table.host.state.attendees().into_iter();
        attendees.map(|who| draw(&table.sent_to(who), G::SEATS)).max()
    }
    for seed in 0..20 {
        assert_eq!((twins(skat_table(seed)), twins(doppelkopf_table(seed))), (Some(0), Some(1)));
    }
}
