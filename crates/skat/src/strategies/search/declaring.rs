//! The bidding of `search`. The nets propose calls and games, and sampled deals decide among the
//! close ones.

use std::time::Instant;

use ggzbot_ai::WideLayout;
use ggzbot_ai::search::{Candidate, Line};
use ggzbot_core::cards::CardSet;

use super::{MEASURE, Search};
use crate::models::{BidContext, Holding, PolicyModel};
use crate::planning::{Deal, PickedUp, Plan};
use crate::strategies::player::{Bidding, Turn};
use crate::{Action, Announcement, Contract, Kind, View};

/// Calls and games differ by so many times as much as cards do, and so do their rollouts.
pub(super) const SCALE: f32 = 4.0;
pub(super) const POINTS_A_LOGIT: f32 = SCALE * PolicyModel::UTILITY_A_LOGIT;
/// A rollout of the auction takes long, and a deal has many calls.
pub(super) const AUCTION_WORK: f64 = 0.5;
pub(super) const AUCTION_TRUST: f64 = 4.0;
/// Only so many games are tried, and none that the policy puts more than so many points behind.
pub(super) const MOST_GAMES: usize = 12;
const GAME_MARGIN: f32 = 25.0;
/// From this chance of schneider, announcements are tried. They start this many points behind,
/// since a rare loss is easily missed.
const FOR_ANNOUNCING: f32 = 0.9;
const ANNOUNCING_PENALTY: f32 = 12.0;

#[derive(Clone)]
pub(in crate::strategies) struct Declaring {
    pub search: Search,
    /// The least gain in points for which it stays in the auction: alone, and against a rival's bid.
    pub caution: [f32; 2],
}

/// A game, or `None` for picking up; and its worth by the policy.
pub(super) type Scored = (Option<Holding>, f32);

impl Search {
    /// Picking up, and the hand games.
    pub(super) fn hand_games(&self, ten: CardSet, context: &BidContext) -> Vec<Scored> {
        let policy = &self.agent.policy;
        let mut games = vec![(None, policy.worth_of_picking_up(ten, context))];
        policy.hand_plans(ten, context, |Plan { holding, worth }| {
            games.push((Some(holding), worth));
            let kind = holding.contract.kind();
            if kind != Kind::Null && policy.chances(&holding, context)[1] >= FOR_ANNOUNCING {
                let promises = Announcement::ALL[1..].iter();
                for contract in promises.filter_map(|&promise| Contract::new(kind, true, promise)) {
                    games.push((Some(Holding { contract, ..holding }), worth - ANNOUNCING_PENALTY));
                }
            }
        });
        games
    }

    /// Gives the seat's lead after a call.
    pub(super) fn call_evaluator(
        &self,
        view: &View,
        deadline: Option<Instant>,
        cost_of_staying: f32,
    ) -> impl FnMut(&Deal, Action, &Line<'_>) -> f64 {
        let mut evaluator = self.evaluator(view, deadline);
        move |deal, call, line| {
            let mut after = *view.table().auction();
            after.advance(call);
            let cost = if call == Action::Pass { 0.0 } else { cost_of_staying };
            f64::from(evaluator.of_auction(deal, after, view.seat(), line.seed) - cost)
        }
    }

    /// Gives the declarer's lead in a game, or after picking up.
    pub(super) fn game_evaluator(
        &self,
        view: &View,
        context: &BidContext,
        deadline: Option<Instant>,
    ) -> impl FnMut(&Deal, Option<Holding>, &Line<'_>) -> f64 {
        let mut evaluator = self.evaluator(view, deadline);
        move |deal, game, line| {
            let twelve = PickedUp::new(view.hand() | deal.skat);
            let picking_up = || Some(self.agent.policy.best_plan(twelve, context)?.holding);
            let Some(holding) = game.or_else(picking_up) else { return 0.0 };
            evaluator.of_play(deal.declare(context.seat, &holding), context.bid, line.seed).into()
        }
    }
}

impl Declaring {
    fn policy(&self) -> &PolicyModel {
        &self.search.agent.policy
    }

    fn decide(&self, turn: &mut Turn<'_>, mut scored: Vec<Scored>) -> Option<Holding> {
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.truncate(MOST_GAMES);
        let top = scored.first()?.1;
        scored.retain(|&(_, worth)| top - worth <= GAME_MARGIN);
        let games = Candidate::from_logits(
            scored.into_iter().map(|(game, worth)| (game, worth / POINTS_A_LOGIT)),
        );
        let (view, context, deadline) = (turn.view, turn.bid_context(), turn.ask.deadline);
        let evaluator = || self.search.game_evaluator(view, &context, deadline);
        let ranking = self.search.pimc(turn, SCALE).rank_with(
            &games,
            || self.search.belief(view),
            evaluator,
            turn.rng,
        );
        let ranking = ranking.or_expecting(|| Some(top.into()));
        let name =
            |game: Option<Holding>| game.map_or("pick_up".to_owned(), |holding| holding.name());
        turn.explanation = ranking.explain(MEASURE, 2, name);
        ranking.best().flatten()
    }
}

impl Bidding for Declaring {
    fn stays(&mut self, turn: &mut Turn<'_>, _bid: u16) -> bool {
        let (view, auction, deadline) =
            (turn.view, *turn.view.table().auction(), turn.ask.deadline);
        let caution = self.caution[usize::from(turn.bid_context().rival_bid > 0)];
        let cost = |call| if call == Action::Pass { 0.0 } else { caution };
        let logits =
            self.policy().auction_decision(view.hand(), &auction).logits(&self.search.agent.net);
        let calls = logits
            .into_iter()
            .map(|(call, logit)| (call, logit / SCALE - cost(call) / POINTS_A_LOGIT));
        let evaluator = || self.search.call_evaluator(view, deadline, caution);
        let search = self
            .search
            .pimc(turn, SCALE)
            .with_work_times(AUCTION_WORK)
            .with_trust_times(AUCTION_TRUST);
        let ranking = search.rank_with(
            &Candidate::from_logits(calls),
            || self.search.belief(view),
            evaluator,
            turn.rng,
        );
        let measure = if caution == 0.0 {
            MEASURE.to_owned()
        } else {
            format!("{MEASURE}, less {caution} for staying in")
        };
        turn.explanation = ranking.explain(&measure, 2, |call| call);
        ranking.best().is_some_and(|call| call != Action::Pass)
    }

    fn hand_game(&mut self, turn: &mut Turn<'_>) -> Option<Contract> {
        let candidates = self.search.hand_games(turn.view.hand(), &turn.bid_context());
        self.decide(turn, candidates).map(|holding| holding.contract)
    }

    fn plan(&mut self, turn: &mut Turn<'_>) -> Option<Holding> {
        let mut candidates = Vec::new();
        self.policy().plans(turn.picked_up(), &turn.bid_context(), |plan| {
            candidates.push((Some(plan.holding), plan.worth))
        });
        self.decide(turn, candidates)
    }
}
