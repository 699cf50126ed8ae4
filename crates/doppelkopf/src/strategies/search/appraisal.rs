//! What each reservation, announcement and card is worth in game points.

use ggzbot_ai::search::{Candidate, Line};
use ggzbot_ai::{Pimc, WideLayout};
use ggzbot_core::BotRng;
use ggzbot_core::analysis::{Appraisal, Appraiser, Query};
use ggzbot_core::cards::EqualCards;

use super::timing::raise_at_next_turn;
use super::{
    GAME_SCALE, LEAST_RAISE_LOGITS, Search, announcing_bias, game_logit, raise_lead, stake,
};
use crate::models::PolicyModel;
use crate::pile::CardId;
use crate::play::{Declaration, Hands, InfoSet, Play};
use crate::{Action, Contract, Doppelkopf, View};

/// The logits by which each further step of an announcement starts behind.
const FURTHER_STEP: f32 = 40.0;

type Answer = Option<Appraisal<Action>>;

/// What a seat does before the others go on.
#[derive(Clone, Copy)]
struct Plan {
    /// The level to which it announces now; 0 for none.
    level: u8,
    /// None out of turn.
    card: Option<CardId>,
    /// Whether it announces the next step at its next turn. The policy would do that too seldom.
    announces_later: bool,
}

impl Appraiser<Doppelkopf> for Search {
    fn appraise(&mut self, view: &View, query: &Query<'_, Action>, rng: &mut BotRng) -> Answer {
        match view.info() {
            None => self.appraise_games(view, query, rng),
            // Whoever keeps quiet out of turn can still speak on turn, and is judged there.
            Some(_) if query.played == Some(&Action::Decline) && !query.covers_all => None,
            Some(info) => self.appraise_turn(view, &info, query, rng),
        }
    }
}

impl Search {
    fn appraisal(&self, query: &Query<'_, Action>, factor: f32) -> Pimc {
        self.effort.appraisal(query, (factor * PolicyModel::UTILITY_A_LOGIT).into())
    }

    fn appraise_games(&self, view: &View, query: &Query<'_, Action>, rng: &mut BotRng) -> Answer {
        let (rules, seat, bonus) = (view.rules(), view.seat(), self.solo_bonus(view));
        let asks_for = |contract, action: &Action| Action::asking_for(contract) == *action;
        let is_legal = |&contract: &Contract| query.legal.contains(&Action::asking_for(contract));
        let logit = |contract| (contract, game_logit(self.expected(view, contract, &bonus)));
        let games =
            Candidate::from_logits(Contract::ALL.iter().copied().filter(is_legal).map(logit));
        let evaluate = |dealt: &Hands, contract, line: &Line<'_>| {
            let play = Play::start(rules, Declaration { seat, contract }, dealt);
            f64::from(self.game_points(play, seat, line) + bonus(contract))
        };
        let search = self.appraisal(query, GAME_SCALE);
        search.appraise(query, &games, asks_for, || self.belief(view), || &evaluate, rng)
    }

    fn plans(&self, info: &InfoSet<'_>, query: &Query<'_, Action>) -> Vec<Candidate<Plan>> {
        let is_on_turn = !query.legal.contains(&Action::Decline);
        let mut cards = vec![(None, 0.0)];
        if is_on_turn {
            let decision = self.agent.decision_within::<Play>(info, f32::INFINITY);
            cards = decision
                .logits(&self.agent.net)
                .iter()
                .map(|&(id, logit)| (Some(id), logit))
                .collect();
        }
        let mut timings = vec![(0, false, 0.0)];
        if info.may_raise() {
            let lead = raise_lead(&self.agent.policy.raise_decision(info), &self.agent.net);
            let is_likely = lead >= LEAST_RAISE_LOGITS[0];
            let next = info.public.levels[info.party as usize] + 1;
            for action in query.legal {
                if let Action::Announce(announcement) = action
                    && (is_likely && announcement.level() == next || query.wants(action))
                {
                    let further = f32::from(announcement.level() - next);
                    timings.push((announcement.level(), false, lead - FURTHER_STEP * further));
                }
            }
            let can_wait = !(is_on_turn && info.is_last_chance());
            timings.extend((is_likely && can_wait).then_some((0, true, lead)));
        }
        let with_cards = |(level, announces_later, prior): (u8, bool, f32)| {
            cards
                .iter()
                .map(move |&(card, logit)| (Plan { level, card, announces_later }, prior + logit))
        };
        Candidate::from_logits(timings.into_iter().flat_map(with_cards))
    }

    fn appraise_turn(
        &self,
        view: &View,
        info: &InfoSet<'_>,
        query: &Query<'_, Action>,
        rng: &mut BotRng,
    ) -> Answer {
        let lowest_equal = |card| {
            let (id, legal) = (info.public.order.card_id(card)?, info.public.legal(info.hand));
            Some(EqualCards::of(id, info.choices(), legal).lowest)
        };
        let begins_with = |plan: Plan, action: &Action| match *action {
            Action::Announce(announcement) => plan.level == announcement.level(),
            Action::Play(card) => plan.level == 0 && plan.card == lowest_equal(card),
            _ => plan.level == 0,
        };
        let evaluate = |hands: &Hands, plan: Plan, line: &Line<'_>| {
            let mut play = Play::new(*info.public, *hands);
            (info.public.levels[info.party as usize]..plan.level)
                .for_each(|_| play.raise_by(info.seat));
            let mut after = plan.card.map_or(play, |id| play.after(id));
            if plan.announces_later {
                after = raise_at_next_turn(&self.agent.policy, after, info.seat, line.seed);
            }
            let bias =
                if plan.level > 0 || plan.announces_later { announcing_bias(info) } else { 0.0 };
            f64::from(self.game_points(after, info.seat, line) - bias)
        };
        let (search, plans) = (self.appraisal(query, stake(info)), self.plans(info, query));
        search.appraise(query, &plans, begins_with, || self.belief(view), || &evaluate, rng)
    }
}
