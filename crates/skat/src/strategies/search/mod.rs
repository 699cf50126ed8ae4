//! `search`: tries each card on sampled deals that explain what the others did.

pub(super) mod belief;
mod declaring;

use std::sync::Arc;

use belief::Belief;
pub(super) use declaring::Declaring;
use ggzbot_ai::search::Candidate;
use ggzbot_ai::{Budget, Pimc, Policy};

use super::player::{CardPlay, Turn};
use crate::layout::{Family, card_at};
use crate::models::PolicyModel;
use crate::planning::Deal;
use crate::play::{DECLARER, InfoSet, Play, PublicState};
use crate::scoring::{FOR_SCHNEIDER, TO_WIN, lead};
use crate::solver::{OrderingNet, Solver};
use crate::{TRICKS, Table};

/// What the values of a search are.
const MEASURE: &str = "the lead in points";
/// Tells apart cards that bring the same score.
const CARD_POINT: f32 = 0.02;

#[derive(Clone)]
pub(super) struct Search {
    pub policy: Arc<PolicyModel>,
    pub ordering_net: Arc<OrderingNet>,
    pub rollouts: usize,
    /// The number of last tricks that are also solved.
    pub solved_tricks: u8,
}

impl Search {
    /// The declarer's lead. The policy plays the game to its end. Its last tricks are also solved,
    /// which is exact but lets the players peek, so each result counts half.
    fn evaluate(&self, solver: &mut Solver<'_>, table: &Table, play: Play, seed: u64) -> f32 {
        let (rules, bid) = (table.rules(), table.auction().bid());
        let ending = self.policy.play_until(play, TRICKS - self.solved_tricks, seed);
        let end = self.policy.rollout(ending, seed);
        let (played, is_null) = (end.settle(bid), play.public.family == Family::Null);
        let mut solved = played;
        if !ending.public.is_over() && !play.public.contract.needs_every_trick() {
            let settle = |points, tricks| ending.settle_at(bid, points, tricks);
            // A game that is overbid, or announced, may need schneider.
            let target = if settle(TO_WIN, TRICKS / 2).is_won() { TO_WIN } else { FOR_SCHNEIDER };
            let wins = match is_null {
                true => solver.outcome(&ending, !0).value,
                false => solver.bound(&ending, target.into(), !0).0 >= target.into(),
            };
            if wins != played.is_won() {
                let tricks = if is_null { u8::from(!wins) } else { TRICKS / 2 };
                solved = settle(target - u8::from(!wins), tricks);
            }
        }
        let points = if is_null { 0.0 } else { CARD_POINT * f32::from(played.points) };
        (lead(rules, played.value) + lead(rules, solved.value)) / 2.0 + points
    }
}

impl CardPlay for Search {
    fn choose(&mut self, turn: &mut Turn<'_>, public: &PublicState) -> Option<u32> {
        let view = turn.view;
        let cards = Candidate::from_logits(&self.policy.logits(&InfoSet::of(view, public)));
        // A defender's lead is over the mean of his partner and the declarer.
        let share = if public.turn == DECLARER { 1.0 } else { -0.5 };
        let mut solver = Solver::new(&self.ordering_net).until(turn.deadline);
        let evaluate = |deal: &Deal, id, seed| {
            let play = deal.at(view, public).after(id);
            (share * self.evaluate(&mut solver, view.table(), play, seed)).into()
        };
        let budget = Budget { work: self.rollouts, deadline: turn.deadline };
        let mut search = Pimc::new(budget, self.rollouts.div_ceil(2));
        let ranking = search.rank(&cards, || Belief::new(view, &self.policy), evaluate, turn.rng);
        if cards.len() == 1 {
            turn.explain("its cards are equal", []);
        } else {
            turn.explanation =
                ranking.explain(MEASURE, 2, |id| card_at(public.contract.kind(), id));
        }
        ranking.best()
    }
}
