//! What the card policy is shown of a turn. All of it is known to the seat on turn.
//!
//! Each feature is a number under a fixed bound, and picks one row of weights. A change here
//! changes what stored policies mean.

use ggzbot_core::Seat;
use ggzbot_core::cards::{Card, CardSet, Suit};

use crate::playout::Deal;
use crate::table::TRUMPS;
use crate::{Bid, SEATS, Table};

const OF_TURN: [usize; 13] = [32, 14, 81, 49, 32, 64, 64, 70, 32, 32, 64, 24, 44];
const OF_SUIT: [usize; 4] = [168, 16, 64, 64];
const OF_RUN: [usize; 3] = [64, 64, 96];

pub(super) const FEATURES: usize = OF_TURN.len() + OF_SUIT.len() + OF_RUN.len();
pub(super) const ROWS: usize = sum(&OF_TURN) + sum(&OF_SUIT) + sum(&OF_RUN);
/// Leading, following or void, by whose nil matters most.
pub(super) const ROLES: usize = 3 * 4;

const fn sum(sizes: &[usize]) -> usize {
    match sizes {
        [] => 0,
        [first, rest @ ..] => *first + sum(rest),
    }
}

/// Numbers the rows of some features, starting at `first`.
#[inline(always)]
fn rows<const N: usize>(mut values: [usize; N], sizes: [usize; N], mut first: usize) -> [usize; N] {
    for index in 0..N {
        debug_assert!(values[index] < sizes[index], "feature {index} is out of its bounds");
        values[index] = first + values[index].min(sizes[index] - 1);
        first += sizes[index];
    }
    values
}

/// One number for several, each cut off below its bound.
macro_rules! mix {
    ($($value:expr => $bound:expr),+) => {{
        let mut mixed = 0;
        $(mixed = mixed * $bound + ($value as usize).min($bound - 1);)+
        mixed
    }};
}

/// A turn to play, as its player sees it.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    table: &'a Table,
    hand: CardSet,
    /// The cards that the others hold between them.
    others: CardSet,
    pub legal: CardSet,
}

impl<'a> Sight<'a> {
    #[inline(always)]
    pub(crate) fn new(table: &'a Table, hand: CardSet, others: CardSet) -> Self {
        Self { table, hand, others, legal: table.playable(hand) }
    }

    #[inline(always)]
    pub(crate) fn of(deal: &'a Deal) -> Self {
        Self::new(&deal.table, deal.hand(), deal.others())
    }

    /// The legal cards, in groups within which the choice makes no difference.
    #[inline(always)]
    pub(crate) fn runs(&self) -> impl Iterator<Item = CardSet> + use<> {
        self.legal.runs(self.others | self.top().map_or(CardSet::EMPTY, CardSet::only))
    }

    #[inline(always)]
    fn top(&self) -> Option<Card> {
        self.table.trick().winning().map(|(_, card)| card)
    }

    #[inline(always)]
    fn seat(&self, steps: usize) -> Seat {
        self.table.turn().after(steps, SEATS)
    }

    /// A bit for each of the other three seats.
    #[inline(always)]
    fn others_who(&self, holds: impl Fn(Seat) -> bool) -> usize {
        mix!(holds(self.seat(3)) => 2, holds(self.seat(2)) => 2, holds(self.seat(1)) => 2)
    }

    /// How many cards lie on the table.
    #[inline(always)]
    fn position(&self) -> usize {
        self.others_who(|seat| self.table.trick().card(seat).is_some()).count_ones() as usize
    }

    #[inline(always)]
    fn takers(&self) -> CardSet {
        self.top().map_or(self.legal, |top| {
            self.legal.above(top) | (self.legal & (TRUMPS - CardSet::suit(top.suit())))
        })
    }

    /// Which of a suit's `count` highest or lowest cards in play are ours.
    #[inline(always)]
    fn pattern(&self, suit: Suit, count: usize, from_top: bool) -> usize {
        let (mut ours, mut live) = (self.hand.ranks(suit), (self.hand | self.others).ranks(suit));
        if from_top {
            (ours, live) = (ours.reverse_bits(), live.reverse_bits());
        }
        let mut pattern = 0;
        for _ in 0..count {
            pattern = 2 * pattern + usize::from(live & live.wrapping_neg() & ours != 0);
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
    pub(super) fn of_turn(&self) -> [usize; OF_TURN.len()] {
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
            let is_void = |steps| table.is_void(self.seat(steps), led);
            contest = mix!(position => 4, winner == 2 => 2, top.suit() != led => 2, led == Suit::Spades => 2);
            top_card = mix!(self.others.above(top).len() => 6, winner => 4);
            led_suit = mix!(self.others.of(led).len() => 11, is_void(1) => 2, is_void(2) => 2);
        }
        let values = [
            contest,
            mix!(left => 14),
            mix!(need(ours) => 9, need(theirs) => 9),
            mix!(spare(ours) => 7, spare(theirs) => 7),
            mix!(unclaimed => 8, open(ours) > 0 => 2, open(theirs) > 0 => 2),
            mix!(share(0) => 8, share(2) => 8),
            mix!(share(1) => 8, share(3) => 8),
            mix!((self.hand & TRUMPS).len() => 7, (self.others & TRUMPS).len() => 10),
            mix!(self.pattern(Suit::Spades, 4, true) => 16, table.spades_broken() => 2),
            mix!(bosses => 4, out_of_trumps => 8),
            mix!(self.others_who(has_nil) => 8, has_nil(self.seat(0)) => 2, position => 4),
            top_card,
            led_suit,
        ];
        rows(values, OF_TURN, 0)
    }

    #[inline(always)]
    pub(super) fn of_suit(&self, suit: Suit) -> [usize; OF_SUIT.len()] {
        let is_trump = suit == Suit::Spades;
        let (held, out) = (self.hand.of(suit).len().saturating_sub(1), self.others.of(suit).len());
        let values = [
            mix!(is_trump => 2, held => 7, out => 12),
            mix!(is_trump => 2, self.others_who(|seat| self.table.is_void(seat, suit)) => 8),
            mix!(is_trump => 2, self.pattern(suit, 5, true) => 32),
            mix!(is_trump => 2, self.pattern(suit, 5, false) => 32),
        ];
        rows(values, OF_SUIT, const { sum(&OF_TURN) })
    }

    /// `card` is the lowest of `run`.
    #[inline(always)]
    pub(super) fn of_run(&self, run: CardSet, card: Card) -> [usize; OF_RUN.len()] {
        let (takers, rest) = (self.takers(), self.hand - run);
        let takes = takers.contains(card);
        // The cheapest cards that take the trick, or the dearest that do not.
        let is_close =
            if takes { takers.below(card) } else { (rest - takers).above(card) }.is_empty();
        let is_trump = TRUMPS.contains(card);
        let values = [
            mix!(self.others.above(card).len() => 8, rest.above(card).len() => 4, takes => 2),
            mix!(self.others.below(card).len() => 8, rest.below(card).len() => 4, takes => 2),
            mix!(takes => 2, is_close => 2, run.len() - 1 => 3, is_trump => 2, self.position() => 4),
        ];
        rows(values, OF_RUN, const { sum(&OF_TURN) + sum(&OF_SUIT) })
    }
}
