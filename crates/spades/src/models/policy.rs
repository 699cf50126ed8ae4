//! The card policy: a quick player, learned in self-play, by which `search` plays hands out.
//! It has a net for each role.

use ggzbot_ai::Policy;
use ggzbot_ai::model::{Extensible, Model};
use ggzbot_ai::net::{Activation, Parameters, SparseNet, Trainable};
use ggzbot_core::cards::{Card, CardSet};
use serde::{Deserialize, Serialize};

use super::card_features::{FEATURES, ROLES, ROWS};
use crate::simulator::{Deal, InfoSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PolicyModel(SparseNet<ROLES, ROWS, FEATURES>);

impl Model for PolicyModel {
    const KIND: &'static str = "spades/policy";
}

impl Extensible for PolicyModel {
    const AGENT_KIND: &'static str = "spades/expert";
}

impl Trainable for PolicyModel {
    fn parameters(&mut self) -> Vec<Parameters<'_>> {
        vec![self.0.trained_at(0.01)]
    }
}

impl Policy<Deal> for PolicyModel {
    #[inline(always)]
    fn rate(
        &self,
        info: &InfoSet<'_>,
        mut visit: impl FnMut(Card, Activation<'_>),
    ) -> Option<Card> {
        if info.runs().next()? == info.legal {
            return info.legal.lowest();
        }
        let of_turn = info.of_turn();
        let (turn, mut runs) = (self.0.activate(info.role(), &of_turn), info.runs());
        let mut next = runs.next();
        while let Some(suit) = next.and_then(CardSet::lowest).map(Card::suit) {
            let of_suit = info.of_suit(suit);
            let in_suit = turn.with(&of_suit);
            while let Some(run) = next
                && let Some(card) = run.lowest().filter(|card| card.suit() == suit)
            {
                visit(card, in_suit.with(&info.of_run(run, card)));
                next = runs.next();
            }
        }
        None
    }

    #[inline(always)]
    fn noise_key(info: &InfoSet<'_>, card: Card, seed: u64) -> u64 {
        let place = u64::from(CardSet::only(card).bits().trailing_zeros());
        seed.wrapping_add(u64::from(info.table.tricks_left()) << 24) ^ place << 8
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_ai::Simulator;
    use ggzbot_core::BotRng;

    use super::*;
    use crate::models::AGENT;
    use crate::{Action, Bid, Rules};

    #[test]
    fn the_portable_path_plays_like_the_tuned_one() {
        let (policy, mut rng) = (&AGENT.get().unwrap().policy, BotRng::seeded(1));
        for seed in 0..200 {
            let mut portable = Deal::shuffled(Rules::default(), &mut rng);
            for _ in 0..4 {
                let bid = rng.pick(&[Bid::Nil, Bid::Tricks(2), Bid::Tricks(6)]).unwrap();
                portable.act(Action::Bid(*bid));
            }
            let tuned = policy.rollout(portable.clone(), seed);
            while let Some(seat) = portable.next_to_move() {
                policy.step(&mut portable, seat, seed).unwrap();
            }
            assert_eq!((tuned.table.tricks_left(), &tuned.table), (0, &portable.table));
        }
    }
}
