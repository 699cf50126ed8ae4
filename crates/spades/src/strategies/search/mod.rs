//! `search`: tries each bid or card on drawn deals, and takes the one that wins the game most
//! often.

mod belief;
mod history;
mod prospects;

use std::sync::Arc;

use belief::{Belief, Hands};
use ggzbot_ai::race::{Finish, Race, UNSEARCHED, head_starts};
use ggzbot_ai::ranker::LOGIT;
use ggzbot_core::cards::CardSet;
use ggzbot_core::{Ask, BotRng, Explanation, Fault, MODEL, Options, SpecError, Strategy};
use history::History;
use prospects::prospects;

use super::bidder::{Bidder, Caution};
use super::net_bid::NetBidder;
use crate::models::{Encoding, NETS, Nets, POLICY, Policy, Sight};
use crate::playout::Deal;
use crate::{Action, Bid, Event, Spades, Stage, View};

/// A bid matters more than a card, and a hand has only one.
const BID_EFFORT: usize = 2;
/// Bids further than this from the net's count are not tried.
const BID_RANGE: f32 = 4.5;

#[derive(Clone)]
pub(super) struct Search {
    nets: Arc<Nets>,
    policy: Arc<Policy>,
    playouts: usize,
    nil: bool,
    duck: bool,
    history: History,
    /// The last decision's candidates with their chances, and the number of deals behind them.
    weighed: (Vec<(Action, f64)>, usize),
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
            weighed: Default::default(),
        })
    }

    /// Stands in for the bids that are yet to come.
    fn bidder(&self) -> NetBidder<&Nets> {
        NetBidder { nets: &self.nets, encoding: Encoding::Cards, caution: Caution::PAPER }
    }

    /// The bids worth trying, with their head starts.
    fn bids(&self, view: &View, legal: &[Action]) -> Vec<(Action, f64)> {
        let usual =
            self.bidder().bid(view.table(), view.hand(), legal, self.nil).map(|it| it.verdict);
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
        legal.iter().copied().filter(is_worth_trying).map(|it| (it, prior(it))).collect()
    }

    /// One card of each group of equals, with its head start.
    fn cards(&self, view: &View, legal: &[Action]) -> Vec<(Action, f64)> {
        let (table, hand) = (view.table(), view.hand());
        let mut sight = Sight::new(table, hand, CardSet::DECK - table.played() - hand);
        sight.legal = legal.iter().copied().filter_map(Action::card).collect();
        let mut cards = Vec::new();
        self.policy.rate(&sight, |it| cards.push((Action::Play(it.card), it.score as f32 / LOGIT)));
        let priors = head_starts(cards.iter().map(|&(_, logit)| logit));
        cards.into_iter().map(|(card, _)| card).zip(priors).collect()
    }

    /// The prospects of the view's seat once the hand has been played out after `action`.
    fn try_out(&self, view: &View, hands: Hands, action: Action, luck: u64) -> f64 {
        let mut deal = Deal { table: view.table().clone(), hands };
        deal.break_spades_if_any_is_gone();
        deal.act(action);
        while deal.table.stage() == Stage::Bidding
            && let Some(bid) = self.bidder().bid(&deal.table, deal.hand(), &deal.bids(), self.nil)
        {
            deal.act(bid.verdict);
        }
        self.policy.play_out(&mut deal, luck);
        prospects(&deal.table, view.seat(), self.duck)
    }
}

impl Strategy<Spades> for Search {
    fn decide(
        &mut self,
        view: &View,
        ask: &Ask<Spades>,
        rng: &mut BotRng,
    ) -> Result<Action, Fault> {
        let (candidates, trials) = match view.table().stage() {
            Stage::Playing => (self.cards(view, ask.legal), self.playouts),
            _ => (self.bids(view, ask.legal), BID_EFFORT * self.playouts),
        };
        let (actions, priors): (Vec<_>, Vec<_>) = candidates.into_iter().unzip();
        self.history.catch_up(view);
        let history = self.history.turns();
        let belief = Belief { view, history, nets: &self.nets, policy: &self.policy };
        let race = Race { priors: &priors, trials, deadline: ask.deadline };
        let Finish { order, deals } = race.draw_and_run(
            rng,
            |deadline, rng| belief.likely_deals(trials, deadline, rng),
            |&hands, it, luck| self.try_out(view, hands, actions[it], luck),
        );
        self.weighed =
            (order.into_iter().map(|(it, chance)| (actions[it], chance)).collect(), deals);
        self.weighed.0.first().map(|&(action, _)| action).ok_or_else(Fault::nothing_legal)
    }

    fn begin(&mut self, view: &View) {
        self.history = History::starting_at(view);
    }

    fn observe(&mut self, event: &Event) {
        self.history.observe(event);
    }

    fn explain(&self) -> Option<Explanation> {
        let (weighed, deals) = &self.weighed;
        let shown = weighed.iter().map(|&(action, chance)| (action, chance.clamp(0.0, 1.0)));
        Some(match (weighed.len(), deals) {
            (..=1, _) => Explanation::new("no other choice is worth trying", Vec::new()),
            (_, 0) => Explanation::new(UNSEARCHED, Vec::new()),
            _ => {
                let reason = format!("the chance of winning the game, over {deals} drawn deals");
                Explanation::rounded(reason, shown, 3)
            }
        })
    }
}

#[cfg(test)]
mod tests;
