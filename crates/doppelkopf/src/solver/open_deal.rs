//! A position that is checked once, and then solved in terms of cards.

use std::ops::ControlFlow;

use ggzbot_core::BySeat;
use ggzbot_core::cards::Card;
use ggzbot_core::solving::Progress;

use super::layout::lowest;
use super::{Layout, ORDERING_NET, Position, Search, Setup, SolveError, Watch};
use crate::pile::{CardId, card_ids};
use crate::play::Play;
use crate::public_state::Seats;
use crate::{ALL_EYES, State};

/// More than half.
const RE_NEEDS: i32 = ALL_EYES as i32 / 2 + 1;

/// What a solver is to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Re's eyes at the end.
    Value,
    /// 1 if Re reaches 121 eyes, and else 0.
    Outcome,
}

/// The result of perfect play for eyes by both parties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Re's eyes at the end, or 1 or 0 for an outcome.
    pub value: i32,
    /// A card with which the seat to play achieves it.
    pub best: Card,
    /// The cards that the search tried.
    pub nodes: u64,
}

/// A position in the card play, with all hands open and the parties known.
#[derive(Clone, Copy, Debug)]
pub struct OpenDeal {
    pub(super) play: Play,
    pub(super) re: Seats,
    /// Re's eyes from tricks that `play` has not seen.
    pub(super) taken: u8,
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

    /// Finds the value, and the cheapest card that gets it. It takes at most [`MOST_BYTES`](super::MOST_BYTES).
    pub fn solve(&self) -> Solution {
        self.search(Goal::Value, &mut |_| ControlFlow::Continue(()))
    }

    /// Finds only whether Re reaches 121 eyes, which is much quicker. The value is 1 or 0.
    pub fn solve_outcome(&self) -> Solution {
        self.search(Goal::Outcome, &mut |_| ControlFlow::Continue(()))
    }

    /// Solves for either goal, and tells `watcher` of its progress many times a second. `None` if
    /// the watcher stops it.
    pub fn solve_watched(
        &self,
        goal: Goal,
        mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Option<Solution> {
        let mut flow = ControlFlow::Continue(());
        let solution = self.search(goal, &mut |progress| {
            flow = watcher(progress);
            flow
        });
        flow.is_continue().then_some(solution)
    }

    fn search(&self, goal: Goal, watcher: &mut dyn FnMut(Progress) -> ControlFlow<()>) -> Solution {
        let (layout, net, taken) = (
            Layout::new(&self.play, self.re),
            ORDERING_NET.get().unwrap_or_default(),
            self.eyes_so_far(),
        );
        let position = Position::new(&layout, &self.play);
        let watch = Watch::reporting(watcher, if goal == Goal::Value { taken } else { 0 });
        let mut search = Search::new(&layout, &net, watch);
        let (value, best) = match goal {
            Goal::Value => {
                let (eyes, card) = search.value(&position);
                (taken + eyes, search.cheapest_best(&position, eyes, card))
            }
            Goal::Outcome => {
                let (eyes, card) = search.bound(
                    &position,
                    RE_NEEDS - taken,
                    position.choices(&layout, position.place()),
                    0,
                );
                let best = if card == 0 {
                    search.cheapest_best(&position, eyes, 0)
                } else {
                    card.trailing_zeros()
                };
                ((taken + eyes >= RE_NEEDS).into(), best)
            }
        };
        Solution { value, best: layout.order.card(best / 2), nodes: search.watch.nodes }
    }

    /// Each legal card with Re's final eyes after it, the best for the seat to play first.
    pub fn card_values(&self) -> Vec<(Card, i32)> {
        let (layout, net) =
            (Layout::new(&self.play, self.re), ORDERING_NET.get().unwrap_or_default());
        let position = Position::new(&layout, &self.play);
        let (mut search, mut guess) = (Search::new(&layout, &net, Watch::limited(u64::MAX)), None);
        let value = |id: CardId| {
            let card = lowest(position.legal(&layout) & 3 << (2 * id));
            let eyes = *guess.insert(search.value_of(&position, card, guess).0);
            (layout.order.card(id), self.eyes_so_far() + eyes)
        };
        let mut values: Vec<_> = card_ids(self.play.legal()).map(value).collect();
        let sign = if position.is_re_to_play(&layout) { -1 } else { 1 };
        values.sort_by_key(|&(_, value)| sign * value);
        values
    }

    fn eyes_so_far(&self) -> i32 {
        i32::from(self.taken) + i32::from(self.play.public.eyes_of(self.re))
    }
}
