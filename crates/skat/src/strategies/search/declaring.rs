//! The bidding of `search`. The policy proposes games, and sampled deals decide among the close
//! ones.

use std::sync::Arc;

use ggzbot_ai::search::Pruning;
use ggzbot_ai::{Budget, Pimc, Policy};

use super::MEASURE;
use super::belief::Belief;
use crate::models::{Holding, PolicyModel};
use crate::planning::{Deal, PickedUp, Plan};
use crate::scoring::lead;
use crate::strategies::player::{Bidding, Turn};
use crate::{Announcement, Contract, Kind};

/// A game matters more than a card, and a deal has only one.
const ROLLOUT_FACTOR: usize = 4;
/// The scores are the points that the policy expects.
const PRUNING: Pruning = Pruning { width: 16, margin: 25.0, prior_scale: 1.0 / 8.0 };
/// From this chance of schneider, announcements are tried. They start this many points behind,
/// since a rare loss is easily missed.
const FOR_ANNOUNCING: f32 = 0.9;
const ANNOUNCING_PENALTY: f32 = 16.0;

#[derive(Clone)]
pub(in crate::strategies) struct Declaring {
    pub policy: Arc<PolicyModel>,
    pub rollouts: usize,
    /// The least gain in points for which it stays in the auction: alone, and against a rival's
    /// bid. The policy learned its chances against defenders who do not search, so it is too bold.
    pub caution: [f32; 2],
}

/// A game, or `None` for picking up; and its worth by the policy.
type Scored = (Option<Holding>, f32);

impl Declaring {
    fn decide(&self, turn: &mut Turn<'_>, mut scored: Vec<Scored>) -> Option<Holding> {
        let name =
            |game: Option<Holding>| game.map_or("pick_up".to_owned(), |holding| holding.name());
        let (view, context, games) = (turn.view, turn.bid_context(), PRUNING.apply(&mut scored));
        let evaluate = |deal: &Deal, game: Option<Holding>, seed| {
            let twelve = PickedUp::new(view.hand() | deal.skat);
            let picking_up = || Some(self.policy.best_plan(twelve, &context)?.holding);
            let Some(holding) = game.or_else(picking_up) else { return 0.0 };
            let end = self.policy.rollout(deal.declare(context.seat, &holding), seed);
            f64::from(lead(view.rules(), end.settle(context.bid).value))
        };
        let budget = Budget { work: ROLLOUT_FACTOR * self.rollouts, deadline: turn.deadline };
        let mut search = Pimc::new(budget, self.rollouts);
        let ranking = search.rank(&games, || Belief::new(view, &self.policy), evaluate, turn.rng);
        if ranking.deals == 0 {
            let estimates = scored.iter().map(|&(game, worth)| (name(game), worth.into()));
            turn.explain("the lead that the policy expects", estimates);
        } else {
            turn.explanation = ranking.explain(MEASURE, 2, name);
        }
        ranking.best().flatten()
    }
}

impl Bidding for Declaring {
    fn stays(&mut self, turn: &mut Turn<'_>, bid: u16) -> bool {
        let gain = self.policy.gain_of_staying(turn.view.hand(), turn.view.table().auction());
        let caution = self.caution[usize::from(turn.bid_context().rival_bid > 0)];
        let reason = format!("the gain in points from staying in, which must be over {caution}");
        turn.explain(reason, [(bid.to_string(), gain.into())]);
        gain > caution
    }

    fn hand_game(&mut self, turn: &mut Turn<'_>) -> Option<Contract> {
        let (ten, context) = (turn.view.hand(), turn.bid_context());
        let mut candidates = vec![(None, self.policy.worth_of_picking_up(ten, &context))];
        self.policy.hand_plans(ten, &context, |Plan { holding, worth }| {
            candidates.push((Some(holding), worth));
            let kind = holding.contract.kind();
            if kind != Kind::Null && self.policy.chances(&holding, &context)[1] >= FOR_ANNOUNCING {
                let promises = Announcement::ALL[1..].iter();
                for contract in promises.filter_map(|&promise| Contract::new(kind, true, promise)) {
                    let announced = Holding { contract, ..holding };
                    candidates.push((Some(announced), worth - ANNOUNCING_PENALTY));
                }
            }
        });
        self.decide(turn, candidates).map(|holding| holding.contract)
    }

    fn plan(&mut self, turn: &mut Turn<'_>) -> Option<Holding> {
        let mut candidates = Vec::new();
        self.policy.plans(turn.picked_up(), &turn.bid_context(), |plan| {
            candidates.push((Some(plan.holding), plan.worth))
        });
        self.decide(turn, candidates)
    }
}
