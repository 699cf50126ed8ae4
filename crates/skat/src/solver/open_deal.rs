//! A position that is checked once, and then solved in terms of cards.

use std::sync::Arc;

use ggzbot_core::BySeat;
use ggzbot_core::cards::Card;

use super::{Disabled, ORDERING_NET, OrderingNet, SearchResult, Setup, SolveError, Solver};
use crate::layout::{Family, card_at, card_ids};
use crate::play::{DECLARER, Play};
use crate::{Stage, State};

/// The result of perfect play by both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The declarer's final card points, with the skat's. In null, and where only the outcome was
    /// asked for, it is 1 if the declarer wins and else 0.
    pub value: i32,
    /// A card with which the seat to play achieves it.
    pub best: Card,
    /// The cards that the search tried.
    pub nodes: u64,
}

/// A position in the card play, with all hands and the skat open.
#[derive(Clone)]
pub struct OpenDeal {
    play: Play,
    ordering_net: Arc<OrderingNet>,
    disabled: Disabled,
}

impl OpenDeal {
    /// Checks that the position can occur.
    pub fn new(setup: &Setup) -> Result<Self, SolveError> {
        Self::of_play(setup.play()?)
    }

    /// The position of a game in which a card is to be played.
    pub fn of(state: &State) -> Result<Self, SolveError> {
        let table = state.table();
        let play = Play::at(table, BySeat::from_fn(|seat| state.hand(seat)), state.skat());
        let play = play.filter(|_| table.stage() == Stage::Playing);
        Self::of_play(play.ok_or(SolveError::NotPlaying)?)
    }

    pub(crate) fn of_play(play: Play) -> Result<Self, SolveError> {
        Ok(Self { play, ordering_net: ORDERING_NET.get()?, disabled: Disabled::NONE })
    }

    pub(crate) fn without(self, disabled: Disabled) -> Self {
        Self { disabled, ..self }
    }

    /// Finds the value and one best card.
    pub fn solve(&self) -> Solution {
        self.value(&mut self.solver(), !0)
    }

    /// Finds only whether the declarer makes the contract, which is quicker. It does not heed the
    /// bid, so an overbid game may count as made.
    pub fn solve_outcome(&self) -> Solution {
        self.outcome(&mut self.solver(), !0)
    }

    /// Each legal card with its [value](Solution::value), the best for the seat to play first.
    pub fn card_values(&self) -> Vec<(Card, i32)> {
        let mut solver = self.solver();
        let solutions = card_ids(self.play.legal()).map(|id| self.value(&mut solver, 1 << id));
        let mut values: Vec<_> = solutions.map(|found| (found.best, found.value)).collect();
        let sign = if self.play.public.turn == DECLARER { -1 } else { 1 };
        values.sort_by_key(|&(_, value)| sign * value);
        values
    }

    fn solver(&self) -> Solver<'_> {
        Solver::without(&self.ordering_net, self.disabled)
    }

    fn value(&self, solver: &mut Solver<'_>, cards: u32) -> Solution {
        if self.play.public.family == Family::Null {
            return self.outcome(solver, cards);
        }
        self.solution(solver.points(&self.play, cards, None), solver)
    }

    fn outcome(&self, solver: &mut Solver<'_>, cards: u32) -> Solution {
        self.solution(solver.outcome(&self.play, cards), solver)
    }

    fn solution(&self, result: SearchResult<impl Into<i32>>, solver: &Solver<'_>) -> Solution {
        let best = card_at(self.play.public.contract.kind(), result.id);
        Solution { value: result.value.into(), best, nodes: solver.nodes() }
    }
}
