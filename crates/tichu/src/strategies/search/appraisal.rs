//! What each call, exchange and play is worth in points.

use ggzbot_ai::search::{Candidate, Line};
use ggzbot_ai::{Simulator, WideLayout};
use ggzbot_core::BotRng;
use ggzbot_core::analysis::{Appraisal, Appraiser, Query};

use super::belief::Hands;
use super::opening::{OpeningBelief, exchanges};
use super::utility::Utility;
use super::{ENDING_TRUST, OPENING_TRUST, OPENING_WORK, Search, Turn, determinized};
use crate::dealing::Dealt;
use crate::models::PolicyModel;
use crate::simulator::{Deal, fuller_opponent};
use crate::{Action, Call, Stage, Tichu, View};

const TICHU: Action = Action::Call(Call::Tichu);
/// An action that the nets have not rated starts so many logits behind their worst.
const UNRATED: f32 = 10.0;
/// Tichu is tried from this chance of making it, with so many of the best plays.
const LEAST_CHANCE: f32 = 0.3;
const PLAYS_AFTER_CALL: usize = 3;
/// An analysis values at most so many plays.
const MOST_PLAYS: usize = 100;

type Answer = Option<Appraisal<Action>>;

/// An action, with whether Tichu is called before it.
#[derive(Clone, Copy)]
struct Plan {
    calls: bool,
    action: Action,
}

impl Appraiser<Tichu> for Search {
    fn appraise(&mut self, view: &View, query: &Query<'_, Action>, rng: &mut BotRng) -> Answer {
        let utility = Utility::new(view.table(), view.seat());
        let trust = if utility.is_near_end() { ENDING_TRUST } else { 1.0 };
        let pimc = self
            .effort
            .appraisal(query, PolicyModel::UTILITY_A_LOGIT.into())
            .with_trust_times(trust);
        let turn = Turn { search: self, policy: &self.agent.policy, view, utility, pimc };
        // A call or a bomb that is let go for now is judged when it can wait no longer.
        let only_waits = query.played == Some(&Action::Decline) && !query.covers_all;
        match view.table().stage() {
            Stage::Calling if only_waits => None,
            Stage::Grand | Stage::Calling | Stage::Exchange => turn.appraise_opening(query, rng),
            _ if only_waits && !(query.legal.iter().any(Action::is_bomb) && turn.cannot_wait()) => {
                None
            }
            _ => turn.appraise_play(query, rng),
        }
    }
}

/// Adds those of the actions that are not rated yet.
fn add_unrated(logits: &mut Vec<(Action, f32)>, actions: impl Iterator<Item = Action>) {
    let prior = logits.iter().fold(f32::MAX, |least, &(_, logit)| least.min(logit)) - UNRATED;
    for action in actions {
        if logits.iter().all(|&(rated, _)| rated != action) {
            logits.push((action, prior));
        }
    }
}

impl Turn<'_> {
    fn points(&self, deal: Deal, line: &Line<'_>) -> f64 {
        self.utility.lead(&self.play_out(deal, line)).into()
    }

    fn appraise_opening(&self, query: &Query<'_, Action>, rng: &mut BotRng) -> Answer {
        let info = self.view.info();
        let mut logits = match self.view.table().stage() {
            Stage::Grand => {
                let chance = self.policy.rate_grand(&info, |rated| rated.chance());
                vec![
                    (Action::Decline, 0.0),
                    (Action::Call(Call::Grand), self.call_prior(Call::Grand, chance)),
                ]
            }
            Stage::Calling => vec![(Action::Decline, 0.0), (TICHU, -UNRATED)],
            _ => {
                let best = exchanges(self.policy, info).into_iter();
                best.map(|(gifts, logit)| (Action::Give(gifts), logit)).collect()
            }
        };
        add_unrated(&mut logits, query.played.into_iter().copied());
        let belief = || Some(OpeningBelief { view: self.view, policy: self.policy });
        let evaluate = |dealt: &Dealt, action, line: &Line<'_>| {
            self.points(self.begin(dealt, action, line.seed), line)
        };
        let search = self.pimc.with_work_times(OPENING_WORK).with_trust_times(OPENING_TRUST);
        let plans = Candidate::from_logits(logits);
        search.appraise(query, &plans, |own, action| own == *action, belief, || &evaluate, rng)
    }

    fn plans(&self, query: &Query<'_, Action>) -> Vec<Candidate<Plan>> {
        let (info, mut logits) = (self.view.info(), Vec::new());
        match self.view.table().stage() {
            Stage::Wishing => logits.extend(self.wishes().logits(&self.search.agent.net)),
            Stage::Awarding => {
                logits.push((Action::Award(fuller_opponent(info.round, info.seat)), 0.0))
            }
            _ => logits.extend(self.actions_of(&self.plays(f32::INFINITY))),
        }
        let others = query.legal.iter().filter(|&&action| action != TICHU).copied();
        let mut unlike: Vec<Action> = logits.iter().map(|&(action, _)| action).collect();
        for action in others.filter(|action| query.covers_all || matches!(action, Action::Award(_)))
        {
            if unlike.len() < MOST_PLAYS && !unlike.iter().any(|other| other.is_alike(&action)) {
                unlike.push(action);
            }
        }
        let played = query.played.copied().filter(|&played| played != TICHU);
        add_unrated(&mut logits, unlike.into_iter().chain(played));

        let plain = logits.iter().map(|&(action, logit)| (Plan { calls: false, action }, logit));
        let mut plans = Candidate::from_logits(plain);
        if query.legal.contains(&TICHU) {
            let chance = self.policy.rate_tichu(&info, |rated| rated.chance());
            let is_likely = info.might_call() && chance >= LEAST_CHANCE;
            let is_tried = |action: &Action| {
                query.wants(&TICHU) || is_likely && matches!(action, Action::Play(_))
            };
            let best = logits.iter().take(PLAYS_AFTER_CALL).filter(|(action, _)| is_tried(action));
            let prior = self.call_prior(Call::Tichu, chance);
            let calling =
                best.map(|&(action, logit)| (Plan { calls: true, action }, logit + prior));
            plans.extend(Candidate::from_logits(calling));
        }
        plans
    }

    fn appraise_play(&self, query: &Query<'_, Action>, rng: &mut BotRng) -> Answer {
        let begins_with =
            |plan: Plan, action: &Action| *action == if plan.calls { TICHU } else { plan.action };
        let evaluate = |hands: &Hands, Plan { calls, action }, line: &Line<'_>| {
            let (mut deal, seat) = (determinized(self.view, hands), self.view.seat());
            if calls {
                deal.round.calls[seat] = Some(Call::Tichu);
            }
            match action {
                Action::Play(play) => deal.apply(seat, Some(play)),
                _ => self.act(&mut deal, action, line.seed),
            }
            self.points(deal, line)
        };
        self.pimc.appraise(
            query,
            &self.plans(query),
            begins_with,
            || self.belief(),
            || &evaluate,
            rng,
        )
    }
}
