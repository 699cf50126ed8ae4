//! What the card policy is shown of a turn. All of it is known to the seat on turn.
//!
//! Each feature is a number under a fixed bound, and picks one row of weights. A change here
//! changes what stored policies mean.

use ggzbot_ai::net::{FeatureIndexer, flag};
use ggzbot_core::Seat;
use ggzbot_core::cards::{Card, CardSet, Suit};

use crate::simulator::InfoSet;
use crate::table::TRUMPS;
use crate::{Bid, SEATS};

const FIRST_OF_SUIT: usize = 602;
const FIRST_OF_RUN: usize = 914;
pub(super) const ROWS: usize = 1138;
pub(super) const FEATURES: usize = 20;
/// Leading, following or void, by whose nil matters most.
pub(super) const ROLES: usize = 3 * 4;

impl InfoSet<'_> {
    #[inline(always)]
    pub(super) fn seat(&self, steps: usize) -> Seat {
        self.table.turn().after(steps, SEATS)
    }

    /// A bit for each of the other three seats.
    #[inline(always)]
    pub(super) fn others_who(&self, holds: impl Fn(Seat) -> bool) -> u32 {
        4 * u32::from(holds(self.seat(3)))
            + 2 * u32::from(holds(self.seat(2)))
            + u32::from(holds(self.seat(1)))
    }

    /// How many cards lie on the table.
    #[inline(always)]
    pub(super) fn position(&self) -> u32 {
        self.others_who(|seat| self.table.trick().card(seat).is_some()).count_ones()
    }

    #[inline(always)]
    pub(super) fn takers(&self) -> CardSet {
        self.top().map_or(self.legal, |top| {
            self.legal.above(top) | (self.legal & (TRUMPS - CardSet::suit(top.suit())))
        })
    }

    /// Which of a suit's `count` highest or lowest cards in play are ours.
    #[inline(always)]
    pub(super) fn pattern(&self, suit: Suit, count: usize, from_top: bool) -> u32 {
        let (mut ours, mut live) = (self.hand.ranks(suit), (self.hand | self.others).ranks(suit));
        if from_top {
            (ours, live) = (ours.reverse_bits(), live.reverse_bits());
        }
        let mut pattern = 0;
        for _ in 0..count {
            pattern = 2 * pattern + u32::from(live & live.wrapping_neg() & ours != 0);
            live &= live.wrapping_sub(1);
        }
        pattern
    }

    #[inline(always)]
    pub(crate) fn role(&self) -> usize {
        let task = self
            .table
            .trick()
            .suit()
            .map_or(0, |led| 1 + usize::from(self.hand.of(led).is_empty()));
        let has_nil = |steps| self.table.has_live_nil(self.seat(steps));
        let nil = match (has_nil(0), has_nil(2), has_nil(1) | has_nil(3)) {
            (true, ..) => 1,
            (_, true, _) => 2,
            (.., true) => 3,
            _ => 0,
        };
        3 * nil + task
    }

    #[inline(always)]
    pub(super) fn of_turn(&self) -> [usize; 13] {
        let (table, position, left) = (self.table, self.position(), self.table.tricks_left());
        let (ours, theirs) = (table.needs(self.seat(0)), table.needs(self.seat(1)));
        // A contract that is lost has the number 0 among needs, and 6 among tricks to spare.
        let need = |need: u8| if need > left { 0 } else { need + 1 };
        let spare = |need: u8| left.checked_sub(need).map_or(6, |spare| spare.min(5));
        let open = |need: u8| if need > left { 0 } else { need };
        let unclaimed = (left + 3).saturating_sub(open(ours) + open(theirs));
        let share = |steps| match table.bid(self.seat(steps)) {
            Some(Bid::Tricks(bid)) => {
                bid.saturating_add(2).saturating_sub(table.tricks(self.seat(steps))).min(6)
            }
            _ => 7,
        };
        let is_boss = |suit| self.hand.ranks(suit) > self.others.ranks(suit);
        let bosses = u8::from(is_boss(Suit::Clubs))
            + u8::from(is_boss(Suit::Diamonds))
            + u8::from(is_boss(Suit::Hearts));
        let has_nil = |seat| table.has_live_nil(seat);
        let out_of_trumps = self.others_who(|seat| table.is_void(seat, Suit::Spades));
        let (mut contest, mut top_card, mut led_suit) = (0, 0, 0);
        if let (Some(led), Some((winner, top))) = (table.trick().suit(), table.trick().winning()) {
            let winner = (winner.index() + SEATS - self.seat(0).index()) % SEATS;
            let is_void = |steps| flag(table.is_void(self.seat(steps), led));
            let parts = FeatureIndexer(0);
            let (is_ruffed, is_trump) = (flag(top.suit() != led), flag(led == Suit::Spades));
            contest = parts.shared([(position, 4), flag(winner == 2), is_ruffed, is_trump]);
            top_card = parts.shared([size(self.others.above(top), 6), (winner as u32, 4)]);
            led_suit = parts.shared([size(self.others.of(led), 11), is_void(1), is_void(2)]);
        }
        let mut rows = FeatureIndexer(0);
        let features = [
            rows.row([(contest as u32, 32)]),
            rows.row([(left.into(), 14)]),
            rows.row([(need(ours).into(), 9), (need(theirs).into(), 9)]),
            rows.row([(spare(ours).into(), 7), (spare(theirs).into(), 7)]),
            rows.row([(unclaimed.into(), 8), flag(open(ours) > 0), flag(open(theirs) > 0)]),
            rows.row([(share(0).into(), 8), (share(2).into(), 8)]),
            rows.row([(share(1).into(), 8), (share(3).into(), 8)]),
            rows.row([size(self.hand & TRUMPS, 7), size(self.others & TRUMPS, 10)]),
            rows.row([(self.pattern(Suit::Spades, 4, true), 16), flag(table.spades_broken())]),
            rows.row([(bosses.into(), 4), (out_of_trumps, 8)]),
            rows.row([(self.others_who(has_nil), 8), flag(has_nil(self.seat(0))), (position, 4)]),
            rows.row([(top_card as u32, 24)]),
            rows.row([(led_suit as u32, 44)]),
        ];
        debug_assert_eq!(rows.0, FIRST_OF_SUIT);
        features
    }

    #[inline(always)]
    pub(super) fn of_suit(&self, suit: Suit) -> [usize; 4] {
        let (is_trump, mut rows) = (flag(suit == Suit::Spades), FeatureIndexer(FIRST_OF_SUIT));
        let further = self.hand.of(suit).len().saturating_sub(1) as u32;
        let features = [
            rows.row([is_trump, (further, 7), size(self.others.of(suit), 12)]),
            rows.row([is_trump, (self.others_who(|seat| self.table.is_void(seat, suit)), 8)]),
            rows.row([is_trump, (self.pattern(suit, 5, true), 32)]),
            rows.row([is_trump, (self.pattern(suit, 5, false), 32)]),
        ];
        debug_assert_eq!(rows.0, FIRST_OF_RUN);
        features
    }

    /// `card` is the lowest of `run`.
    #[inline(always)]
    pub(super) fn of_run(&self, run: CardSet, card: Card) -> [usize; 3] {
        let (takers, rest) = (self.takers(), self.hand - run);
        let takes = takers.contains(card);
        // The cheapest cards that take the trick, or the dearest that do not.
        let is_close =
            if takes { takers.below(card) } else { (rest - takers).above(card) }.is_empty();
        let (is_trump, takes, length) =
            (flag(TRUMPS.contains(card)), flag(takes), run.len() as u32);
        let mut rows = FeatureIndexer(FIRST_OF_RUN);
        let features = [
            rows.row([size(self.others.above(card), 8), size(rest.above(card), 4), takes]),
            rows.row([size(self.others.below(card), 8), size(rest.below(card), 4), takes]),
            rows.row([takes, flag(is_close), (length - 1, 3), is_trump, (self.position(), 4)]),
        ];
        debug_assert_eq!(rows.0, ROWS);
        features
    }
}

#[inline(always)]
pub(super) fn size(cards: CardSet, values: u32) -> (u32, u32) {
    (cards.len() as u32, values)
}
