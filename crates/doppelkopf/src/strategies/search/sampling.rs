//! Samples the hidden hands for another program's search.

use ggzbot_ai::determinization::unweighted_sample;
use ggzbot_core::{BotRng, BySeat};

use super::belief::Belief;
use crate::models::AGENT;
use crate::order::Order;
use crate::pile::{CardId, Pile};
use crate::play::Hands;
use crate::{Hand, SEATS, View};

pub(crate) fn sample_hands(
    view: &View,
    count: usize,
    is_informed: bool,
    rng: &mut BotRng,
) -> Option<Vec<BySeat<Hand, SEATS>>> {
    let public = view.table().public_state();
    // The belief takes a sealed reservation for a marriage, which the rules do not say.
    if public.is_none() && !is_informed {
        return Some((0..count).map(|_| any_hands(view, rng)).collect());
    }
    let (agent, order) = (AGENT.get().ok()?, public.map_or(Order::normal(), |public| public.order));
    let hand = |pile: Pile| {
        Hand(pile.iter().filter_map(|id| Order::normal().card_id(order.card(id))).collect())
    };
    let belief = Belief::new(view, &agent.policy, &agent.net)?;
    let deals = unweighted_sample(belief, count, is_informed, rng).into_iter();
    Some(deals.map(|hands: Hands| BySeat(hands.0.map(hand))).collect())
}

fn any_hands(view: &View, rng: &mut BotRng) -> BySeat<Hand, SEATS> {
    let mut unseen: Vec<CardId> = view.unseen().0.iter().collect();
    rng.shuffle(&mut unseen);
    let mut unseen = unseen.into_iter();
    let mut draw = || Hand(unseen.by_ref().take(view.rules().tricks().into()).collect());
    BySeat::from_fn(|seat| view.hand_of(seat).unwrap_or_else(&mut draw))
}
