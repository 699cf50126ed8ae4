//! `search`: tries each card on drawn deals that explain what the others did.

pub(super) mod belief;
mod declaring;

use std::sync::Arc;

use belief::likely_deals;
pub(super) use declaring::Declaring;
use ggzbot_ai::race::{Finish, Race, UNSEARCHED, head_starts};

use super::player::{CardPlay, Turn};
use crate::layout::{Family, card_at};
use crate::models::{Guide, Policy};
use crate::play::{DECLARER, Play, Sight, Trail};
use crate::scoring::{FOR_SCHNEIDER, TO_WIN, lead};
use crate::solver::Solver;
use crate::{TRICKS, Table};

/// Tells apart cards that bring the same score.
const CARD_POINT: f32 = 0.02;

#[derive(Clone)]
pub(super) struct Search {
    pub policy: Arc<Policy>,
    pub guide: Arc<Guide>,
    pub playouts: usize,
    /// The number of last tricks that are also solved.
    pub solved_tricks: u8,
}

impl Search {
    /// The declarer's lead. The policy plays the game to its end. Its last tricks are also solved,
    /// which is exact but lets the players peek, so each result counts half.
    fn try_out(&self, solver: &mut Solver<'_>, table: &Table, play: Play, luck: u64) -> f32 {
        let (rules, bid) = (table.rules(), table.auction().bid());
        let ending = self.policy.play_until(play, TRICKS - self.solved_tricks, luck);
        let end = self.policy.play_out(ending, luck);
        let (played, is_null) = (end.settle(bid), play.trail.family == Family::Null);
        let mut solved = played;
        if !ending.trail.is_over() && !play.trail.contract.needs_every_trick() {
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

/// Explains a race among the candidates that `name` tells.
fn explain(turn: &mut Turn<'_>, finish: &Finish, name: impl Fn(usize) -> String) {
    let reason = finish.reason("the lead in points");
    turn.explain(reason, finish.order.iter().map(|&(it, lead)| (name(it), lead)));
}

impl CardPlay for Search {
    fn choose(&mut self, turn: &mut Turn<'_>, trail: &Trail) -> Option<u32> {
        let (view, sight, mut cards) = (turn.view, Sight::of(turn.view, trail), Vec::new());
        self.policy
            .rate_cards(&sight, sight.choices(), |spot, it| cards.push((spot, it.sum.logit())));
        let priors = head_starts(cards.iter().map(|&(_, logit)| logit));
        // A defender's lead is over the mean of his partner and the declarer.
        let share = if trail.turn == DECLARER { 1.0 } else { -0.5 };
        let mut solver = Solver::new(&self.guide).until(turn.deadline);
        let race = Race { priors: &priors, trials: self.playouts, deadline: turn.deadline };
        let count = self.playouts.div_ceil(2);
        let finish = race.draw_and_run(
            turn.rng,
            |deadline, rng| likely_deals((view, &self.policy), (count, deadline), rng),
            |deal, it, luck| {
                let play = deal.at(view, trail).after(cards[it].0);
                (share * self.try_out(&mut solver, view.table(), play, luck)).into()
            },
        );
        let name = |it: usize| card_at(trail.contract.kind(), cards[it].0).to_string();
        match (cards.len(), finish.deals) {
            (1, _) => turn.explain("its cards are equal", []),
            (_, 0) => turn.explain(UNSEARCHED, []),
            _ => explain(turn, &finish, name),
        }
        finish.order.first().map(|&(it, _)| cards[it].0)
    }
}
