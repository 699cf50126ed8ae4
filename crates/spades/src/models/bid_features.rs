//! A bid as the wide net sees it. The paper's nets give the first guess.

use std::ops::Range;

use ggzbot_ai::net::{Inputs, flag};
use ggzbot_ai::{Decision, WideLayout};
use ggzbot_core::cards::{CardSet, Suit};

use super::card_features::{ROLES, size};
use super::wide_features::{bid_class, rank};
use super::{Encoding, Nets, PolicyModel, wide_features};
use crate::{Bid, NilTricks, SEATS, Table};

pub(super) const HEAD: usize = ROLES;
const OF_CARD: Range<usize> = wide_features::END..10_500;
const OF_SUIT: Range<usize> = 10_500..11_700;
const OF_TABLE: Range<usize> = 11_700..12_400;
const OF_BID: Range<usize> = 12_400..14_900;
pub(super) const END: usize = OF_BID.end;

/// The first guess bids this much under the count, and a trick off costs these points.
const UNDERBID: f32 = 0.4;
const MISS: f32 = 6.0;
/// Bids whose first guess is so many points behind are not rated.
const MARGIN: f32 = 75.0;

/// The choice of the seat on turn among `bids`, none of which is blind.
pub(crate) fn bid_decision(
    nets: &Nets,
    table: &Table,
    hand: CardSet,
    bids: impl Iterator<Item = Bid>,
) -> Decision<Bid> {
    let (count, nil_chance) = (nets.tricks(Encoding::Cards, hand), nets.nil_chance(hand));
    let earlier = [1, 2, 3].map(|steps| table.bid(table.turn().after(steps, SEATS)));
    let mut decision = Decision::default();
    for bid in bids {
        let miss = f32::from(bid.tricks()) + UNDERBID - count;
        let points = match bid.is_nil() {
            true if earlier[1].is_some_and(Bid::is_nil) => 200.0 * (nil_chance - 0.8),
            true => 200.0 * (nil_chance - 0.5),
            false => -MISS * miss * miss,
        };
        decision.offer(bid, points / PolicyModel::UTILITY_A_LOGIT);
    }
    decision.prune(MARGIN / PolicyModel::UTILITY_A_LOGIT);
    let [next, partner, last] = earlier.map(bid_class);
    let claimed: u32 = earlier.iter().flatten().map(|bid| u32::from(bid.tricks())).sum();
    let position = (earlier.iter().flatten().count() as u32, 4);
    let nils = (earlier.iter().flatten().filter(|bid| bid.is_nil()).count() as u32, 2);
    let (quarters, nil_class) = ((4.0 * count) as u32, ((12.0 * nil_chance) as u32, 12));
    let of_situation = |inputs: &mut Inputs| {
        describe_hand(hand, inputs);
        let mut rows = inputs.section(OF_TABLE);
        rows.add([next, last]);
        rows.add([partner, position]);
        rows.add([(claimed, 14), position, nils]);
        rows.add([(quarters, 32)]);
        rows.add([nil_class, partner]);
        rows.add([flag(table.rules().nil_tricks_count == NilTricks::Contract)]);
    };
    decision.describe(HEAD, of_situation, |inputs, bid| {
        let (tricks, is_nil) = (u32::from(bid.tricks()), flag(bid.is_nil()));
        let over = (if bid.is_nil() { 0 } else { (4 * tricks + 12).saturating_sub(quarters) }, 24);
        let mut rows = inputs.section(OF_BID);
        rows.add([bid_class(Some(bid)), partner]);
        rows.add([over, position]);
        rows.add([(claimed + tricks, 16), position, nils, is_nil]);
        rows.add([(over.0 / 2, 12), (claimed, 13), position]);
        rows.add([(if bid.is_nil() { 1 + nil_class.0 } else { 0 }, 13), partner, nils]);
        rows.add([(over.0 / 2, 12), partner, size(hand.of(Suit::Spades), 4)]);
    });
    decision
}

fn describe_hand(hand: CardSet, inputs: &mut Inputs) {
    for suit in Suit::ALL {
        let (cards, is_trump) = (hand.of(suit), flag(suit == Suit::Spades));
        // A nil hangs on the lowest cards of each suit.
        let mut lowest = [(0, 6); 3];
        for (place, card) in cards.iter().enumerate() {
            inputs.section(OF_CARD).add([is_trump, rank(card), (place as u32, 5)]);
            if let Some(part) = lowest.get_mut(place) {
                part.0 = 1 + rank(card).0 * 5 / 13;
            }
        }
        let mut rows = inputs.section(OF_SUIT);
        rows.add([is_trump, (u32::from(hand.ranks(suit) >> 8), 32), size(cards, 9)]);
        rows.add([is_trump, lowest[0], lowest[1], lowest[2]]);
        rows.add([is_trump, size(cards, 8), size(hand.of(Suit::Spades), 8)]);
    }
}
