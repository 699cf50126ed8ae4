//! One hand with all cards known, as training and searches play it by the million.

use arrayvec::ArrayVec;

use super::table::TRUMPS;
use super::{Action, Rules, SEATS, Table};
use crate::cards::{Card, CardSet};
use crate::game::{BotRng, BySeat, Seat};

/// Unlike a [`super::State`] it checks nothing, tells nobody and ends with the hand.
#[derive(Clone, Debug)]
pub(super) struct Deal {
    pub table: Table,
    pub hands: BySeat<CardSet, SEATS>,
}

impl Deal {
    /// The first hand of a game. Seat 0 bids first.
    pub(super) fn shuffled(rules: Rules, rng: &mut BotRng) -> Self {
        let mut deck: ArrayVec<Card, 52> = CardSet::DECK.iter().collect();
        rng.shuffle(&mut deck);
        let hands =
            BySeat::from_fn(|seat| deck[seat.index() * 13..][..13].iter().copied().collect());
        let mut table = Table::new(rules);
        table.begin_hand(Seat::FIRST.after(SEATS - 1, SEATS));
        Self { table, hands }
    }

    /// The cards of the seat on turn.
    #[inline(always)]
    pub(super) fn hand(&self) -> CardSet {
        self.hands[self.table.turn()]
    }

    /// The cards of the other three.
    #[inline(always)]
    pub(super) fn others(&self) -> CardSet {
        self.hands.0.iter().fold(CardSet::EMPTY, |all, &hand| all | hand) - self.hand()
    }

    /// A table that was joined late does not know of the spades in earlier tricks.
    pub(super) fn break_spades_if_any_is_gone(&mut self) {
        if (self.hand() | self.others()) & TRUMPS != TRUMPS {
            self.table.break_spades();
        }
    }

    /// The bids open to the seat on turn.
    pub(super) fn bids(&self) -> ArrayVec<Action, 16> {
        let mut bids = ArrayVec::new();
        self.table.offer_bids(self.hand(), |bid| _ = bids.try_push(bid));
        bids
    }

    #[inline(always)]
    pub(super) fn act(&mut self, action: Action) {
        if let Action::Play(card) = action {
            self.hands[self.table.turn()] -= CardSet::only(card);
        }
        self.table.advance(action);
    }
}
