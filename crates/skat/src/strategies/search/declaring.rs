//! The bidding of `search`. The policy proposes games, and drawn deals decide among the close ones.

use std::sync::Arc;

use ggzbot_ai::race::Race;

use super::belief::likely_deals;
use super::explain;
use crate::models::{Holding, Policy, Standing};
use crate::playout::{Deal, Plan};
use crate::scoring::lead;
use crate::strategies::player::{Bidding, Turn};
use crate::{Announcement, Contract, Kind, View};

/// A game matters more than a card, and a deal has only one.
const EFFORT: usize = 4;
/// Plans that the policy puts this many points behind its best are not tried, nor more than these.
const REACH: f32 = 25.0;
const MOST_PLANS: usize = 16;
/// The points of the policy's estimate that give a head start of one standard error.
const PRIOR_SCALE: f32 = 8.0;
/// From this chance of schneider, announcements are tried. They start this many points behind,
/// since a rare loss is easily missed.
const FOR_ANNOUNCING: f32 = 0.9;
const ANNOUNCING_DOUBT: f32 = 16.0;

#[derive(Clone)]
pub(in crate::strategies) struct Declaring {
    pub policy: Arc<Policy>,
    pub playouts: usize,
    /// The least gain in points for which it stays in the auction: alone, and against a rival's
    /// bid. The policy learned its chances against defenders who do not search, so it is too bold.
    pub caution: [f32; 2],
}

/// A game, or `None` for picking up; and its worth by the policy.
type Candidate = (Option<Holding>, f32);

impl Declaring {
    fn decide(&self, turn: &mut Turn<'_>, mut candidates: Vec<Candidate>) -> Option<Holding> {
        let name = |(holding, _): &Candidate| holding.map_or("pick_up".to_owned(), |it| it.name());
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (usual, top) = *candidates.first()?;
        candidates.truncate(MOST_PLANS);
        candidates.retain(|(_, worth)| top - worth <= REACH);

        let priors: Vec<f64> =
            candidates.iter().map(|(_, it)| ((it - top) / PRIOR_SCALE).into()).collect();
        let (view, standing) = (turn.view, turn.standing());
        let race =
            Race { priors: &priors, trials: EFFORT * self.playouts, deadline: turn.deadline };
        let finish = race.draw_and_run(
            turn.rng,
            |deadline, rng| likely_deals((view, &self.policy), (self.playouts, deadline), rng),
            |deal, it, luck| self.try_out((view, &standing), deal, candidates[it].0, luck).into(),
        );
        if finish.deals == 0 {
            let estimates = candidates.iter().map(|it| (name(it), it.1.into()));
            turn.explain("the lead that the policy expects", estimates);
            return usual;
        }
        explain(turn, &finish, |it| name(&candidates[it]));
        candidates[finish.order.first()?.0].0
    }

    fn try_out(
        &self,
        (view, standing): (&View, &Standing),
        deal: &Deal,
        game: Option<Holding>,
        luck: u64,
    ) -> f32 {
        let twelve = (view.hand() | deal.skat, Default::default());
        let picking_up = || Some(self.policy.best_plan(twelve, standing)?.holding);
        let Some(holding) = game.or_else(picking_up) else { return 0.0 };
        let end = self.policy.play_out(deal.declare(standing.seat, &holding), luck);
        lead(view.rules(), end.settle(standing.bid).value)
    }
}

impl Bidding for Declaring {
    fn stays(&mut self, turn: &mut Turn<'_>, bid: u16) -> bool {
        let gain = self.policy.gain_of_staying(turn.view.hand(), turn.view.table().auction());
        let caution = self.caution[usize::from(turn.standing().rival_bid > 0)];
        let reason = format!("the gain in points from staying in, which must be over {caution}");
        turn.explain(reason, [(bid.to_string(), gain.into())]);
        gain > caution
    }

    fn hand_game(&mut self, turn: &mut Turn<'_>) -> Option<Contract> {
        let (ten, standing) = (turn.view.hand(), turn.standing());
        let mut candidates = vec![(None, self.policy.worth_of_picking_up(ten, &standing))];
        self.policy.hand_plans(ten, &standing, |Plan { holding, worth }| {
            candidates.push((Some(holding), worth));
            let kind = holding.contract.kind();
            if kind != Kind::Null && self.policy.chances(&holding, &standing)[1] >= FOR_ANNOUNCING {
                let promises =
                    [Announcement::Schneider, Announcement::Schwarz, Announcement::Ouvert];
                let contracts = promises.into_iter().filter_map(|it| Contract::new(kind, true, it));
                let announced =
                    |contract| (Some(Holding { contract, ..holding }), worth - ANNOUNCING_DOUBT);
                candidates.extend(contracts.map(announced));
            }
        });
        self.decide(turn, candidates).map(|holding| holding.contract)
    }

    fn plan(&mut self, turn: &mut Turn<'_>) -> Option<Holding> {
        let mut candidates = Vec::new();
        self.policy.plans(turn.twelve(), &turn.standing(), |it| {
            candidates.push((Some(it.holding), it.worth))
        });
        self.decide(turn, candidates)
    }
}
