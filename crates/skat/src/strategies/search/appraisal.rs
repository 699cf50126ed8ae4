//! What each call, discard, game and card is worth.

use ggzbot_ai::search::Candidate;
use ggzbot_ai::{Pimc, WideLayout};
use ggzbot_core::BotRng;
use ggzbot_core::analysis::{Appraisal, Appraiser, Query};
use ggzbot_core::cards::{CardSet, EqualCards};

use super::declaring::{AUCTION_TRUST, AUCTION_WORK, MOST_GAMES, POINTS_A_LOGIT, SCALE, Scored};
use super::{LIST_POINTS, Search};
use crate::evaluation::share;
use crate::layout::{card_id_of, lay_out};
use crate::models::{BidContext, Holding, PolicyModel};
use crate::planning::PickedUp;
use crate::play::{DECLARER, InfoSet, Play, public_state_of};
use crate::{Action, Skat, Stage, View};

/// Each action is tried with so many of the policy's plans that begin with it.
const PLANS_AN_ACTION: usize = 2;
/// A game that the policy does not consider starts so many points behind its best.
const UNRATED_GAME: f32 = 200.0;

type Answer = Option<Appraisal<Action>>;

impl Appraiser<Skat> for Search {
    fn appraise(&mut self, view: &View, query: &Query<'_, Action>, rng: &mut BotRng) -> Answer {
        match view.table().stage() {
            Stage::Bidding => self.appraise_calls(view, query, rng),
            Stage::Choosing | Stage::Declaring => self.appraise_games(view, query, rng),
            Stage::Playing | Stage::Over => self.appraise_cards(view, query, rng),
        }
    }
}

fn begins_with(game: Option<Holding>, action: &Action) -> bool {
    match (game, *action) {
        (None, Action::PickUp) => true,
        (Some(holding), Action::Discard(card)) => holding.discarded().contains(card),
        (Some(holding), Action::Declare(contract)) => holding.contract == contract,
        _ => false,
    }
}

impl Search {
    fn appraisal(&self, query: &Query<'_, Action>, factor: f32) -> Pimc {
        self.effort.appraisal(query, (factor * PolicyModel::UTILITY_A_LOGIT).into())
    }

    /// Of the jump bids, only one that was made is valued.
    fn appraise_calls(&self, view: &View, query: &Query<'_, Action>, rng: &mut BotRng) -> Answer {
        let (auction, policy) = (*view.table().auction(), &self.agent.policy);
        let logits = policy.auction_decision(view.hand(), &auction).logits(&self.agent.net);
        let mut calls =
            Candidate::from_logits(logits.iter().map(|&(call, logit)| (call, logit / SCALE)));
        let jump = query.played.filter(|&&played| calls.iter().all(|call| call.action != played));
        let prior = calls.iter().fold(f32::MAX, |least, call| least.min(call.prior));
        calls.extend(jump.map(|&action| Candidate { action, prior }));
        let evaluator = || self.call_evaluator(view, None, 0.0);
        let search = self
            .appraisal(query, SCALE)
            .with_work_times(AUCTION_WORK)
            .with_trust_times(AUCTION_TRUST);
        search.appraise(
            query,
            &calls,
            |own, call| own == *call,
            || self.belief(view),
            evaluator,
            rng,
        )
    }

    /// The policy's best games, and for each legal action the best that begin with it.
    fn games(&self, view: &View, legal: &[Action], context: &BidContext) -> Vec<Scored> {
        let (hand, discarded) = (view.hand(), view.skat().unwrap_or_default());
        let twelve = hand | discarded;
        let plans = |discarded: CardSet| {
            let (cards, mut plans) = (PickedUp { twelve, discarded }, Vec::new());
            self.agent
                .policy
                .plans(cards, context, |plan| plans.push((Some(plan.holding), plan.worth)));
            plans
        };
        let by_worth = |mut games: Vec<Scored>| {
            games.sort_by(|a, b| b.1.total_cmp(&a.1));
            games
        };
        let rated = by_worth(match view.table().stage() {
            Stage::Choosing => self.hand_games(hand, context),
            _ => plans(discarded),
        });
        let top = rated.first().map_or(0.0, |&(_, worth)| worth);
        let mut games: Vec<Scored> = rated.iter().copied().take(MOST_GAMES).collect();
        for action in legal {
            let own = match *action {
                Action::Discard(card) => by_worth(plans(discarded | CardSet::only(card))),
                _ => rated.iter().copied().filter(|&(game, _)| begins_with(game, action)).collect(),
            };
            let known = games.iter().filter(|&&(game, _)| begins_with(game, action)).count();
            if let (&Action::Declare(contract), []) = (action, &own[..]) {
                let [hand, discards] =
                    [hand, discarded].map(|cards| lay_out(contract.kind(), cards));
                games.push((Some(Holding { contract, hand, discards }), top - UNRATED_GAME));
            }
            games.extend(own.into_iter().take(PLANS_AN_ACTION).skip(known));
        }
        games
    }

    fn appraise_games(&self, view: &View, query: &Query<'_, Action>, rng: &mut BotRng) -> Answer {
        let context = &BidContext::new(view.table().auction(), view.seat());
        let games = self.games(view, query.legal, context).into_iter();
        let games =
            Candidate::from_logits(games.map(|(game, worth)| (game, worth / POINTS_A_LOGIT)));
        let evaluator = || self.game_evaluator(view, context, None);
        let search = self.appraisal(query, SCALE);
        search.appraise(query, &games, begins_with, || self.belief(view), evaluator, rng)
    }

    fn appraise_cards(&self, view: &View, query: &Query<'_, Action>, rng: &mut BotRng) -> Answer {
        let public = &public_state_of(view.table())?;
        let info = InfoSet::of(view, public);
        let logits =
            self.agent.decision_within::<Play>(&info, f32::INFINITY).logits(&self.agent.net);
        let is_equal = |id: u32, action: &Action| {
            let played = action.card().map(|card| card_id_of(public.contract.kind(), card));
            played.is_some_and(|played| {
                EqualCards::of(played, info.choices(), info.legal()).lowest == id
            })
        };
        let search = self.appraisal(query, LIST_POINTS * share(public.turn == DECLARER).abs());
        let (cards, evaluator) =
            (Candidate::from_logits(logits), || self.card_evaluator(view, public, None));
        search.appraise(query, &cards, is_equal, || self.belief(view), evaluator, rng)
    }
}
