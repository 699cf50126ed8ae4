//! `search`: PIMC over bids and cards. It takes the one that wins the game most often.

mod belief;
mod history;
mod win_chance;

use std::sync::Arc;

use belief::{Belief, Hands};
use ggzbot_ai::search::{Candidate, Ranking};
use ggzbot_ai::{Budget, Pimc, Policy};
use ggzbot_core::cards::CardSet;
use ggzbot_core::{Answer, Ask, BotRng, Explanation, Fault, MODEL, Options, SpecError, Strategy};
use history::History;
use win_chance::win_chance;

use super::bidder::{Bidder, Caution};
use super::net_bid::NetBidder;
use crate::models::{Encoding, NETS, Nets, POLICY, PolicyModel};
use crate::simulator::{Deal, InfoSet};
use crate::{Action, Bid, Event, Spades, Stage, View};

/// A bid matters more than a card, and a hand has only one.
const BID_EFFORT: usize = 2;
/// Bids further than this from the net's count are not tried.
const BID_RANGE: f32 = 4.5;

#[derive(Clone)]
pub(super) struct Search {
    nets: Arc<Nets>,
    policy: Arc<PolicyModel>,
    playouts: usize,
    nil: bool,
    duck: bool,
    history: History,
    /// Of the last decision.
    ranking: Ranking<Action>,
}

impl Search {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        Ok(Self {
            playouts: options.within("playouts", 0..=1_000_000)?,
            nil: options.flag("nil")?,
            duck: options.flag("duck")?,
            nets: NETS.unless(options, "bid_model")?,
            policy: POLICY.unless(options, MODEL)?,
            history: History::default(),
            ranking: Ranking::default(),
        })
    }

    /// Stands in for the bids that are yet to come.
    fn bidder(&self) -> NetBidder<&Nets> {
        NetBidder { nets: &self.nets, encoding: Encoding::Cards, caution: Caution::PAPER }
    }

    /// The bids worth trying, with their priors.
    fn bids(&self, view: &View, legal: &[Action]) -> Vec<Candidate<Action>> {
        let usual = self.bidder().bid(view.table(), view.hand(), legal, self.nil);
        let usual = usual.map(|judgement| judgement.choice);
        let count = self.nets.tricks(Encoding::Cards, view.hand());
        let is_worth_trying = |&action: &Action| match action {
            _ if Some(action) == usual => true,
            Action::Bid(Bid::Tricks(_)) if view.rules().variant301 => true,
            Action::Bid(Bid::Tricks(tricks)) => (f32::from(tricks) - count).abs() <= BID_RANGE,
            _ => self.nil,
        };
        let prior = |action| match action {
            _ if Some(action) == usual => 0.0,
            Action::Bid(Bid::Tricks(tricks)) => {
                -0.1 - 0.2 * f64::from(f32::from(tricks) - count).abs()
            }
            _ => -0.5,
        };
        let tried = legal.iter().copied().filter(is_worth_trying);
        tried.map(|action| Candidate { action, prior: prior(action) }).collect()
    }

    /// One card of each group of equals.
    fn cards(&self, view: &View, legal: &[Action]) -> Vec<Candidate<Action>> {
        let (table, hand) = (view.table(), view.hand());
        let mut info = InfoSet::new(table, hand, CardSet::DECK - table.played() - hand);
        info.legal = legal.iter().copied().filter_map(Action::card).collect();
        let logits = self.policy.logits(&info).into_iter();
        let logits: Vec<_> = logits.map(|(card, logit)| (Action::Play(card), logit)).collect();
        Candidate::from_logits(&logits)
    }

    /// The chance of the view's seat once the hand has been played out after `action`.
    fn evaluate(&self, view: &View, hands: Hands, action: Action, seed: u64) -> f64 {
        let mut deal = Deal { table: view.table().clone(), hands };
        deal.break_spades_if_any_is_gone();
        deal.act(action);
        while deal.table.stage() == Stage::Bidding
            && let Some(bid) = self.bidder().bid(&deal.table, deal.hand(), &deal.bids(), self.nil)
        {
            deal.act(bid.choice);
        }
        win_chance(&self.policy.rollout(deal, seed).table, view.seat(), self.duck)
    }
}

impl Strategy<Spades> for Search {
    fn decide(&mut self, view: &View, ask: &Ask<Spades>, rng: &mut BotRng) -> Answer<Spades> {
        let (candidates, rollouts) = match view.table().stage() {
            Stage::Playing => (self.cards(view, ask.legal), self.playouts),
            _ => (self.bids(view, ask.legal), BID_EFFORT * self.playouts),
        };
        self.history.catch_up(view);
        let belief = || Belief::new(view, self.history.turns(), &self.nets, &self.policy);
        let evaluate = |&hands: &Hands, action, seed| self.evaluate(view, hands, action, seed);
        let mut search =
            Pimc::new(Budget { work: rollouts, deadline: ask.deadline }, rollouts.div_ceil(2));
        self.ranking = search.rank(&candidates, belief, evaluate, rng);
        self.ranking.best().ok_or_else(Fault::nothing_legal)
    }

    fn begin(&mut self, view: &View) {
        self.history = History::starting_at(view);
    }

    fn observe(&mut self, event: &Event) {
        self.history.observe(event);
    }

    fn explain(&self) -> Option<Explanation> {
        if self.ranking.estimates.len() <= 1 {
            return Some(Explanation::new("no other choice is worth trying", Vec::new()));
        }
        let mut explanation =
            self.ranking.explain("the chance of winning the game", 3, |action| action);
        explanation.candidates.iter_mut().for_each(|(_, chance)| *chance = chance.clamp(0.0, 1.0));
        Some(explanation)
    }
}

#[cfg(test)]
mod tests;
