//! `search`: tries each choice on sampled deals that explain what the others did.

mod appraisal;
pub(super) mod belief;
mod declaring;

use std::sync::Arc;
use std::time::Instant;

use belief::Belief;
pub(super) use declaring::Declaring;
use ggzbot_ai::search::{Candidate, Line};
use ggzbot_ai::{Effort, Pimc, WideLayout};
use ggzbot_core::Seat;
use ggzbot_core::analysis::Appraiser;

use super::player::{CardPlay, Turn};
use crate::evaluation::{Evaluator, share};
use crate::layout::card_at;
use crate::models::{PolicyModel, SkatAgent};
use crate::planning::Deal;
use crate::play::{DECLARER, InfoSet, Play, PublicState};
use crate::solver::{OrderingNet, Solver};
use crate::{SEATS, Skat, View};

/// The work of the highest level.
pub(super) const PLAYOUTS: usize = 6000;
/// What the values of a search are.
const MEASURE: &str = "the lead in points";
/// The nets learned with 100 for a win. In the list, a win is worth about so many times that.
const LIST_POINTS: f32 = 2.3;

#[derive(Clone)]
pub(super) struct Search {
    pub agent: Arc<SkatAgent>,
    /// Its wide net locates the hidden cards.
    pub locator: Arc<SkatAgent>,
    pub ordering_net: Arc<OrderingNet>,
    pub effort: Effort,
    /// The number of last tricks that are also solved.
    pub solved_tricks: u8,
}

impl Search {
    fn belief<'a>(&'a self, view: &'a View) -> Option<Belief<'a>> {
        Belief::new(view, &self.agent.policy, &self.locator.net)
    }

    fn evaluator(&self, view: &View, deadline: Option<Instant>) -> Evaluator<'_> {
        let solver = Solver::new(&self.ordering_net).until(deadline);
        Evaluator {
            policy: &self.agent.policy,
            solver,
            solved_tricks: self.solved_tricks,
            rules: *view.rules(),
        }
    }

    /// Gives the seat's lead after a card.
    fn card_evaluator(
        &self,
        view: &View,
        public: &PublicState,
        deadline: Option<Instant>,
    ) -> impl FnMut(&Deal, u32, &Line<'_>) -> f64 {
        let (mut evaluator, share) =
            (self.evaluator(view, deadline), share(public.turn == DECLARER));
        let (own, bid) = (Seat::FIRST.after(public.turn, SEATS), view.table().auction().bid());
        move |deal, id, line| {
            let play = line.second_ply(evaluator.policy, deal.at(view, public).after(id), own);
            f64::from(share * evaluator.of_play(play, bid, line.seed))
        }
    }

    /// A search in which a logit of the nets is worth so many times its usual points.
    fn pimc(&self, turn: &Turn<'_>, factor: f32) -> Pimc {
        self.effort.search(turn.ask, (factor * PolicyModel::UTILITY_A_LOGIT).into())
    }
}

impl CardPlay for Search {
    fn choose(&mut self, turn: &mut Turn<'_>, public: &PublicState) -> Option<u32> {
        let (view, deadline, share) =
            (turn.view, turn.ask.deadline, share(public.turn == DECLARER));
        let decision =
            self.agent.decision_within::<Play>(&InfoSet::of(view, public), self.effort.margin());
        let cards = Candidate::from_logits(decision.logits(&self.agent.net));
        let evaluator = || self.card_evaluator(view, public, deadline);
        let search = self.pimc(turn, LIST_POINTS * share.abs());
        let ranking = search.rank_with(&cards, || self.belief(view), evaluator, turn.rng);
        turn.explanation = ranking.explain(MEASURE, 2, |id| card_at(public.contract.kind(), id));
        ranking.best()
    }

    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Skat>> {
        Some(self)
    }
}
