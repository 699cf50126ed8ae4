//! What the paper's three bidders share.

use ggzbot_core::cards::{CardSet, partner};
use ggzbot_core::{Options, Seat, SpecError};

use crate::{Action, Bid, Event, TRICKS, Table};

/// A judgement of a hand, and where it came from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Judgement<T> {
    pub choice: T,
    pub basis: &'static str,
    /// The expected tricks, or the chance of a nil.
    pub figure: Option<f32>,
}

impl<T> Judgement<T> {
    #[inline]
    pub(super) fn of<U>(self, choice: U) -> Judgement<U> {
        Judgement { choice, basis: self.basis, figure: self.figure }
    }
}

/// Judges a hand by its cards alone.
pub(crate) trait Bidder {
    fn tricks(&self, hand: CardSet) -> Judgement<u8>;
    fn nil(&self, hand: CardSet) -> Judgement<bool>;

    /// Whether it needs [`Bidder::observe`].
    fn learns(&self) -> bool {
        false
    }

    /// Called with each event that `seat`, its own, is told.
    fn observe(&mut self, _seat: Seat, _event: &Event) {}

    /// The choice of the seat on turn among `legal`. `nil` allows a nil.
    #[inline]
    fn bid(
        &self,
        table: &Table,
        hand: CardSet,
        legal: &[Action],
        nil: bool,
    ) -> Option<Judgement<Action>> {
        const NIL: Action = Action::Bid(Bid::Nil);
        if legal.contains(&Action::Look) {
            let basis = "never blind nil";
            return Some(Judgement { choice: Action::Look, basis, figure: None });
        }
        let partner_is_nil = table.bid(partner(table.turn())).is_some_and(Bid::is_nil);
        if nil && !partner_is_nil && legal.contains(&NIL) {
            let judgement = self.nil(hand);
            if judgement.choice {
                return Some(judgement.of(NIL));
            }
        }
        let judgement = self.tricks(hand);
        let distance = |action: &&Action| match action {
            Action::Bid(Bid::Tricks(tricks)) => tricks.abs_diff(judgement.choice),
            _ => u8::MAX,
        };
        Some(judgement.of(*legal.iter().min_by_key(distance)?))
    }
}

/// How a learning bidder turns its estimates into bids.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Caution {
    /// Added to the expected tricks before rounding, since a trick too few costs more than a bag.
    pub correction: f32,
    /// The least chance at which nil is bid.
    pub nil_chance: f32,
}

impl Caution {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        Ok(Self {
            correction: options.within("correction", -13.0..=13.0)?,
            nil_chance: options.within("nil_chance", 0.0..=1.0)?,
        })
    }

    #[inline]
    pub(super) fn tricks(self, expected: f32, basis: &'static str) -> Judgement<u8> {
        let choice = ((expected + self.correction + 0.5) as u8).min(TRICKS);
        Judgement { choice, basis, figure: Some(expected) }
    }

    #[inline]
    pub(super) fn nil(self, chance: f32, basis: &'static str) -> Judgement<bool> {
        Judgement { choice: chance >= self.nil_chance, basis, figure: Some(chance) }
    }
}
