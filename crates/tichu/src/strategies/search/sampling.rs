//! Samples the hidden hands for another program's search.

use ggzbot_ai::determinization::unweighted_sample;
use ggzbot_core::{BotRng, BySeat};

use super::belief::{Belief, Hands};
use super::opening::OpeningBelief;
use crate::dealing::Dealt;
use crate::models::AGENT;
use crate::{CardSet, Stage, View};

/// Before the exchange is done, the cards as they were dealt, and else as they lie now.
pub(crate) fn sample_deals(
    view: &View,
    count: usize,
    is_informed: bool,
    rng: &mut BotRng,
) -> Option<Vec<Dealt>> {
    let (agent, table, own) = (AGENT.get().ok()?, view.table(), view.seat());
    if matches!(table.stage(), Stage::Grand | Stage::Calling | Stage::Exchange) {
        let hand = view.hand() | view.given().into_iter().flatten().collect::<CardSet>();
        let hands = BySeat::from_fn(|seat| if seat == own { Some(hand) } else { None });
        let view = &View::of(table.clone(), own, hands, [None; 2], false);
        let belief = OpeningBelief { view, policy: &agent.policy };
        return Some(unweighted_sample(belief, count, is_informed, rng));
    }
    let belief = Belief::new(view, &agent.policy, &agent.net)?;
    let as_dealt = |hands: Hands| BySeat(hands.0.map(|hand| [CardSet::EMPTY, hand]));
    Some(unweighted_sample(belief, count, is_informed, rng).into_iter().map(as_dealt).collect())
}
