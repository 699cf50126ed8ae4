//! A position that is checked once, and then solved in terms of cards.

use ggzbot_core::BySeat;
use ggzbot_core::cards::Card;

use super::{EyesSolver, Setup, SolveError};
use crate::pile::card_ids;
use crate::play::Play;
use crate::public_state::{Seats, bit};
use crate::{MOST_TRICKS, State};

/// The result of perfect play for eyes by both parties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Re's eyes at the end.
    pub value: i32,
    /// A card with which the seat to play achieves it.
    pub best: Card,
    /// The cards that the search tried.
    pub nodes: u64,
}

/// A position in the card play, with all hands open and the parties known.
#[derive(Clone, Copy, Debug)]
pub struct OpenDeal {
    play: Play,
    re: Seats,
    /// Re's eyes from tricks that `play` has not seen.
    taken: u8,
}

impl OpenDeal {
    /// Checks that the position can occur.
    pub fn new(setup: &Setup) -> Result<Self, SolveError> {
        setup.play().map(|(play, re)| Self { play, re, taken: setup.taken })
    }

    /// The position of a game in which a card is to be played, and any marriage is decided.
    pub fn of(state: &State) -> Result<Self, SolveError> {
        let public = state.table().public_state().filter(|public| !public.is_over());
        let public = public.ok_or(SolveError::NotPlaying)?;
        let hands = BySeat::from_fn(|seat| public.order.arrange(state.hand(seat).0));
        Self::of_play(Play::new(*public, hands))
    }

    pub(crate) fn of_play(play: Play) -> Result<Self, SolveError> {
        if play.public.is_marriage_open {
            return Err(SolveError::Parties("the marriage is not yet decided"));
        }
        Ok(Self { play, re: play.re(), taken: 0 })
    }

    /// Finds the value and one best card. A whole deal takes 256 MiB, and may take minutes.
    pub fn solve(&self) -> Solution {
        let public = &self.play.public;
        let mut solver = EyesSolver::new(&self.play, self.re, MOST_TRICKS, None);
        let (lead, id) = solver.solve().unwrap_or_default();
        let in_hands: u8 = public.live.iter().map(|id| public.order.eyes(id)).sum();
        let value = self.eyes_so_far() + (i32::from(in_hands + public.trick.eyes) + lead) / 2;
        Solution { value, best: public.order.card(id), nodes: solver.nodes() }
    }

    /// Each legal card with Re's final eyes after it, the best for the seat to play first. Each
    /// takes a search of its own.
    pub fn card_values(&self) -> Vec<(Card, i32)> {
        let value = |id| {
            let next = Self { play: self.play.after(id), ..*self };
            let value =
                if next.play.public.is_over() { next.eyes_so_far() } else { next.solve().value };
            (self.play.public.order.card(id), value)
        };
        let mut values: Vec<_> = card_ids(self.play.legal()).map(value).collect();
        let sign = if self.re & bit(self.play.public.turn) != 0 { -1 } else { 1 };
        values.sort_by_key(|&(_, value)| sign * value);
        values
    }

    fn eyes_so_far(&self) -> i32 {
        i32::from(self.taken) + i32::from(self.play.public.eyes_of(self.re))
    }
}
