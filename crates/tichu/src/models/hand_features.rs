//! What every net of the policy sees of a hand.

use ggzbot_ai::net::{FeatureIndexer, flag};

use crate::card::{ACE, PHOENIX};
use crate::counts::Counts;
use crate::plan::{Plan, Sets};
use crate::{Card, CardSet};

pub(super) const FEATURES: usize = 8;
pub(super) const ROWS: usize = 1824;

/// A part of a feature that is a number of cards.
#[inline(always)]
pub(super) fn size(cards: CardSet, values: u32) -> (u32, u32) {
    (cards.len() as u32, values)
}

/// The lowest height of a mask, and 15 for none.
#[inline(always)]
fn lowest(mask: u64) -> (u32, u32) {
    (mask.trailing_zeros() / 4, 16)
}

/// The highest height of a mask, and 0 for none.
#[inline(always)]
fn highest(mask: u64) -> u32 {
    (mask | 1).ilog2() / 4
}

/// The cards that most often take a trick, the dragon and the phoenix counted twice.
#[inline(always)]
pub(super) fn power(hand: CardSet) -> u32 {
    (hand.above(ACE - 1).len() + hand.above(ACE).len()) as u32
}

/// They take the first [`ROWS`] rows of a net.
#[inline(always)]
pub(super) fn of_hand(hand: CardSet, plan: &Plan, unseen: CardSet) -> [usize; FEATURES] {
    let (mut rows, sets) = (FeatureIndexer(0), Sets::of(plan.loose));
    let ceiling = (unseen - CardSet::only(Card::PHOENIX)).highest().map_or(0, Card::height);
    let winners = hand.above(ceiling.min(PHOENIX).saturating_sub(1));
    let mut left = hand;
    let mut higher_than_next = |values| {
        let card = left.highest().inspect(|&card| left -= CardSet::only(card));
        card.map_or((values, values), |card| size(unseen.above(card.height()), values))
    };
    let tops = [higher_than_next(5), higher_than_next(6), higher_than_next(7)];
    let phoenix = u32::from(hand.contains(Card::PHOENIX)) + u32::from(plan.loose.has_phoenix());
    let features = [
        rows.row([size(hand, 15), (plan.turns(), 10)]),
        rows.row([(sets.low_singles(), 6), size(winners, 5), (sets.low_pairs(), 4)]),
        rows.row([lowest(sets.singles), lowest(sets.singles & sets.singles.wrapping_sub(1))]),
        rows.row([lowest(sets.pairs), (highest(Counts::of(hand).at_least(2)), 15)]),
        rows.row([
            flag(hand.contains(Card::DRAGON)),
            (phoenix, 3),
            size(hand & CardSet::of_rank(ACE), 4),
            size(hand & CardSet::of_rank(ACE - 1), 3),
            flag(!plan.bombs.is_empty()),
            flag(hand.contains(Card::DOG)),
        ]),
        rows.row([
            (sets.triples.count_ones(), 3),
            (highest(sets.triples) / 2, 8),
            (plan.straights, 3),
            (sets.stairs.count_ones(), 3),
            flag(hand.contains(Card::MAH_JONG)),
        ]),
        rows.row(tops),
        rows.row([(plan.cost.div_ceil(2), 16), (power(hand), 8)]),
    ];
    debug_assert_eq!(rows.0, ROWS);
    features
}
