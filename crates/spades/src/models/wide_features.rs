//! What the wide net is shown of a turn to play, beside the small net's features.

use std::ops::Range;

use ggzbot_ai::net::{Inputs, flag};
use ggzbot_ai::{Decision, Features};
use ggzbot_core::cards::{Card, CardSet, Suit};

use super::PolicyModel;
use super::card_features::{ROLES, ROWS, size};
use crate::Bid;
use crate::simulator::{Deal, InfoSet};
use crate::table::TRUMPS;

const OF_SUIT: Range<usize> = ROWS..3100;
const OF_SEAT: Range<usize> = 3100..4900;
const OF_TURN: Range<usize> = 4900..5600;
const OF_CARD: Range<usize> = 5600..10_300;
pub(super) const END: usize = OF_CARD.end;

impl Features<Deal> for PolicyModel {
    #[inline(always)]
    fn describe(info: &InfoSet<'_>, decision: &mut Decision<Card>) {
        decision.describe(
            info.role(),
            #[inline(always)]
            |inputs| info.describe_turn(inputs),
            #[inline(always)]
            |inputs, card| info.describe_card(inputs, card),
        );
    }
}

/// No bid yet, nil, or the number of tricks.
#[inline(always)]
pub(super) fn bid_class(bid: Option<Bid>) -> (u32, u32) {
    (bid.map_or(0, |bid| if bid.is_nil() { 1 } else { 2 + u32::from(bid.tricks()) }), 10)
}

/// A card's rank, from 0 for the two.
#[inline(always)]
pub(super) fn rank(card: Card) -> (u32, u32) {
    (u32::from(card.rank().number()) - 2, 13)
}

impl InfoSet<'_> {
    #[inline(always)]
    fn describe_turn(&self, inputs: &mut Inputs) {
        let (table, left) = (self.table, u32::from(self.table.tricks_left()));
        inputs.extend(0, self.of_turn());
        for suit in Suit::ALL {
            let is_led = table.trick().suit() == Some(suit);
            let class = (if suit == Suit::Spades { 2 } else { is_led.into() }, 3);
            let (own, theirs) = (size(self.hand.of(suit), 6), size(self.others.of(suit), 9));
            let mut rows = inputs.section(OF_SUIT);
            rows.add([class, (self.pattern(suit, 5, true), 32), (own.0.saturating_sub(2), 3)]);
            rows.add([class, (self.pattern(suit, 4, false), 16), own]);
            rows.add([class, own, theirs, (self.others_who(|seat| table.is_void(seat, suit)), 8)]);
        }
        for steps in 0..4 {
            let (seat, place) = (self.seat(steps), (steps as u32, 4));
            let (bid, played) = (bid_class(table.bid(seat)), table.played_by(seat));
            let mut rows = inputs.section(OF_SEAT);
            rows.add([place, bid, (table.tricks(seat).into(), 7), (left / 4, 3)]);
            rows.add([
                place,
                bid,
                size(played & TRUMPS, 5),
                flag(table.is_void(seat, Suit::Spades)),
            ]);
            if let Some(card) = table.trick().card(seat) {
                let follows = table.trick().suit() == Some(card.suit());
                let around = [size(self.others.above(card), 7), size(self.hand.above(card), 4)];
                rows.add([place, flag(follows), flag(TRUMPS.contains(card)), around[0], around[1]]);
            }
        }
        let mut rows = inputs.section(OF_TURN);
        rows.add([(self.role() as u32, ROLES as u32), (self.position(), 4), (left / 3, 5)]);
        rows.add([(table.needs(self.seat(0)).into(), 10), (left, 14)]);
        rows.add([(table.needs(self.seat(1)).into(), 10), (left, 14)]);
    }

    #[inline(always)]
    fn describe_card(&self, inputs: &mut Inputs, card: Card) {
        let (table, suit) = (self.table, card.suit());
        let run = self.runs().find(|run| run.contains(card)).unwrap_or(CardSet::only(card));
        inputs.extend(0, self.of_suit(suit));
        inputs.extend(0, self.of_run(run, card));
        let (is_trump, live) = (flag(suit == Suit::Spades), self.hand | self.others);
        let takes = flag(self.takers().contains(card));
        let voids = (self.others_who(|seat| table.is_void(seat, suit)), 8);
        // Whether a seat has played cards of the suit, and whether one was higher than this.
        let shown = |steps| {
            let played = table.played_by(self.seat(steps));
            (u32::from(!played.of(suit).is_empty()) + u32::from(!played.above(card).is_empty()), 3)
        };
        let spent = |steps| size(table.played_by(self.seat(steps)).of(suit), 4);
        let mut rows = inputs.section(OF_CARD);
        rows.add([is_trump, (self.pattern(suit, 6, true), 64), size(live.above(card), 7), takes]);
        rows.add([(self.pattern(suit, 5, false), 32), size(live.below(card), 6), takes]);
        rows.add([is_trump, rank(card), (self.position(), 4), takes]);
        rows.add([
            is_trump,
            voids,
            size(self.others.above(card), 4),
            size(self.others.of(suit), 9),
        ]);
        rows.add([is_trump, shown(1), shown(2), shown(3), size(self.others.above(card), 4)]);
        rows.add([is_trump, spent(1), spent(2), spent(3), size(self.hand.of(suit), 5)]);
        rows.add([
            (self.role() as u32, ROLES as u32),
            is_trump,
            takes,
            size(self.hand.of(suit), 5),
            size(self.others.above(card), 3),
        ]);
    }
}
