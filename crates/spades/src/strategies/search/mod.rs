//! `search`: PIMC over bids and cards. It takes the one that wins the game most often.

mod appraisal;
mod belief;
mod history;
pub(super) mod sampling;
mod win_chance;

use std::sync::Arc;

use belief::{Belief, Hands, Judges};
use ggzbot_ai::search::{Candidate, Line, Ranking};
use ggzbot_ai::{Effort, Policy, WideLayout};
use ggzbot_core::analysis::Appraiser;
use ggzbot_core::cards::CardSet;
use ggzbot_core::{Answer, Ask, BotRng, Explanation, Fault, MODEL, Options, SpecError, Strategy};
use history::History;
use win_chance::{is_ordinary, win_chance, worth_of_a_point};

use crate::models::{AGENT, Bidding, Encoding, NETS, Nets, PolicyModel, SpadesAgent};
use crate::simulator::{Deal, InfoSet};
use crate::{Action, Bid, Event, Spades, Stage, Table, View};

/// The work of the highest level.
const PLAYOUTS: usize = 4200;
/// Bids further than this from the paper's count of tricks are not tried.
const BID_RANGE: f32 = 4.5;
/// The logits by which a bid that the net has not rated starts behind.
const UNRATED_BID: f32 = 150.0;
/// The share of their usual trust that the priors have when the score or the rules are unusual.
const UNUSUAL_TRUST: f64 = 0.2;

#[derive(Clone)]
pub(super) struct Search {
    nets: Arc<Nets>,
    agent: Arc<SpadesAgent>,
    /// Its wide net locates the hidden cards.
    locator: Arc<SpadesAgent>,
    effort: Effort,
    nil: bool,
    duck: bool,
    history: History,
    /// Of the last decision.
    ranking: Ranking<Action>,
}

impl Search {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let agent = AGENT.agent_unless(options, MODEL)?;
        Ok(Self {
            effort: Effort::read(options, PLAYOUTS)?,
            nil: options.flag("nil")?,
            duck: options.flag("duck")?,
            nets: NETS.unless(options, "bid_model")?,
            locator: AGENT.locator_for(&agent)?,
            agent,
            history: History::default(),
            ranking: Ranking::default(),
        })
    }

    fn bidding(&self) -> Bidding<'_> {
        Bidding { nets: &self.nets, net: &self.agent.net, nil: self.nil }
    }

    /// The bids worth trying. The score can call for one that the net would never make.
    fn bids(&self, view: &View, legal: &[Action]) -> Vec<Candidate<Action>> {
        if legal.contains(&Action::Look) {
            let blind = self.nil.then_some((Action::Bid(Bid::BlindNil), -UNRATED_BID));
            return Candidate::from_logits([(Action::Look, 0.0)].into_iter().chain(blind));
        }
        let logits =
            self.bidding().decision_among(view.table(), view.hand(), legal).logits(&self.agent.net);
        let top = logits.iter().fold(f32::MIN, |top, &(_, logit)| top.max(logit));
        let count = self.nets.tricks(Encoding::Cards, view.hand());
        let is_worth_trying = |bid: Bid| match bid {
            Bid::Tricks(tricks) => {
                view.rules().variant301 || (f32::from(tricks) - count).abs() <= BID_RANGE
            }
            _ => self.nil,
        };
        let candidate = |&action: &Action| {
            let Action::Bid(bid) = action else { return None };
            let rated =
                logits.iter().find(|&&(rated, _)| rated == bid).map(|&(_, logit)| logit - top);
            Some(Candidate {
                action,
                prior: rated.or(is_worth_trying(bid).then_some(-UNRATED_BID))?,
            })
        };
        legal.iter().filter_map(candidate).collect()
    }

    fn cards(&self, view: &View, legal: &[Action]) -> Vec<Candidate<Action>> {
        let is_usual = is_ordinary(view.table()) || !self.effort.searches();
        self.cards_within(view, legal, if is_usual { self.effort.margin() } else { f32::INFINITY })
    }

    /// One card of each group of equals, unless it is more than `margin` logits behind.
    fn cards_within(&self, view: &View, legal: &[Action], margin: f32) -> Vec<Candidate<Action>> {
        let (table, hand) = (view.table(), view.hand());
        let mut info = InfoSet::new(table, hand, CardSet::DECK - table.played() - hand);
        info.legal = legal.iter().copied().filter_map(Action::card).collect();
        let logits = self.agent.decision_within::<Deal>(&info, margin).logits(&self.agent.net);
        Candidate::from_logits(logits.into_iter().map(|(card, logit)| (Action::Play(card), logit)))
    }

    /// The history must have caught up with the view.
    fn belief<'a>(&'a self, view: &'a View) -> Option<Belief<'a>> {
        let bidding = Bidding { nil: true, ..self.bidding() };
        let judges = Judges { bidding, policy: &self.agent.policy, locating: &self.locator.net };
        Belief::new(view, self.history.turns(), judges)
    }

    fn trust(&self, view: &View) -> f64 {
        if is_ordinary(view.table()) && self.duck { 1.0 } else { UNUSUAL_TRUST }
    }

    /// The table once the hand has been played out after `action`.
    fn play_out(&self, view: &View, hands: Hands, action: Action, line: &Line<'_>) -> Table {
        let (mut deal, policy) = (Deal { table: view.table().clone(), hands }, &self.agent.policy);
        deal.break_spades_if_any_is_gone();
        deal.act(action);
        self.bidding().finish(&mut deal, line.seed);
        policy.rollout(line.second_ply(policy, deal, view.seat()), line.seed).table
    }
}

impl Strategy<Spades> for Search {
    fn decide(&mut self, view: &View, ask: &Ask<Spades>, rng: &mut BotRng) -> Answer<Spades> {
        let table = view.table();
        let candidates = match table.stage() {
            Stage::Playing => self.cards(view, ask.legal),
            _ => self.bids(view, ask.legal),
        };
        self.history.catch_up(view);
        let evaluate = |&hands: &Hands, action, line: &Line<'_>| {
            win_chance(&self.play_out(view, hands, action, line), view.seat(), self.duck)
        };
        let value_a_logit = worth_of_a_point(table) * f64::from(PolicyModel::UTILITY_A_LOGIT);
        let search = self.effort.search(ask, value_a_logit).with_trust_times(self.trust(view));
        let ranking = search.rank(&candidates, || self.belief(view), evaluate, rng);
        self.ranking = ranking.or_expecting(|| Some(win_chance(table, view.seat(), self.duck)));
        self.ranking.best().ok_or_else(Fault::nothing_legal)
    }

    fn begin(&mut self, view: &View) {
        self.history = History::starting_at(view);
    }

    fn observe(&mut self, event: &Event) {
        self.history.observe(event);
    }

    fn explain(&self) -> Option<Explanation> {
        let mut explanation =
            self.ranking.explain("the chance of winning the game", 3, |action| action);
        explanation.candidates.iter_mut().for_each(|(_, chance)| *chance = chance.clamp(0.0, 1.0));
        Some(explanation)
    }

    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Spades>> {
        Some(self)
    }
}

#[cfg(test)]
mod tests;
