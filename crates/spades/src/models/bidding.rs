//! How the nets bid without a search.

use arrayvec::ArrayVec;
use ggzbot_ai::net::{LOGIT, WideNet};
use ggzbot_ai::{Decision, gumbel_noise};
use ggzbot_core::cards::CardSet;

use super::Nets;
use super::bid_features::bid_decision;
use crate::simulator::Deal;
use crate::{Action, Bid, Stage, Table};

#[derive(Clone, Copy)]
pub(crate) struct Bidding<'a> {
    pub nets: &'a Nets,
    pub net: &'a WideNet,
    /// Whether it bids nil where it has another choice.
    pub nil: bool,
}

impl Bidding<'_> {
    /// The choice of the seat on turn, which has looked at its cards.
    pub(crate) fn decision(&self, table: &Table, hand: CardSet) -> Decision<Bid> {
        let mut offered = ArrayVec::<Action, 16>::new();
        table.offer_bids(hand, |action| _ = offered.try_push(action));
        self.decision_among(table, hand, &offered)
    }

    pub(crate) fn decision_among(
        &self,
        table: &Table,
        hand: CardSet,
        legal: &[Action],
    ) -> Decision<Bid> {
        let bids = legal.iter().filter_map(|&action| match action {
            Action::Bid(bid) if self.nil || !bid.is_nil() || legal.len() == 1 => Some(bid),
            _ => None,
        });
        bid_decision(self.nets, table, hand, bids)
    }

    /// Draws a bid at a temperature in logits. It looks at its cards if it may.
    pub(crate) fn sample(
        &self,
        table: &Table,
        hand: CardSet,
        temperature: f32,
        seed: u64,
    ) -> Option<Action> {
        let mut may_look = false;
        table.offer_bids(hand, |action| may_look |= action == Action::Look);
        if may_look {
            return Some(Action::Look);
        }
        let score = |&(bid, logit): &(Bid, f32)| {
            let key =
                seed ^ hand.bits() ^ u64::from(bid.tricks() + 16 * u8::from(bid.is_nil())) << 56;
            (logit * LOGIT + temperature * gumbel_noise(key) as f32) as i32
        };
        let best = self.decision(table, hand).logits(self.net).into_iter().max_by_key(score);
        best.map(|(bid, _)| Action::Bid(bid))
    }

    /// Makes the bids that are yet to come.
    pub(crate) fn finish(&self, deal: &mut Deal, seed: u64) {
        while deal.table.stage() == Stage::Bidding
            && let Some(action) = self.sample(&deal.table, deal.hand(), 1.0, seed)
        {
            deal.act(action);
        }
    }
}
