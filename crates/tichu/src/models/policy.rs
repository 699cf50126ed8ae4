//! The policy: nets for every decision of a round, learned together in self-play.

use ggzbot_ai::model::{Extensible, Model};
use ggzbot_ai::net::{Activation, Parameters, SparseNet, Trainable};
use ggzbot_core::cards::Rank;
use serde::{Deserialize, Serialize};

use super::hand_features::of_hand;
use super::play_features::TurnFeatures;
use super::side_features::{Exchange, HandEvidence, of_grand, of_wish};
use super::{play_features, side_features};
use crate::card::ACE;
use crate::finder::distinct;
use crate::plan::Plan;
use crate::simulator::{Choice, InfoSet};
use crate::{Card, CardSet};

/// After those for play, one net gives the chance of making Tichu.
const TICHU: usize = play_features::NETS;
const PLAY_NETS: usize = TICHU + 1;
/// The first three side nets choose the gifts.
const GRAND: usize = 3;
const WISH: usize = 4;
const HOLDINGS: usize = 5;
const SIDE_NETS: usize = HOLDINGS + HandEvidence::NETS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PolicyModel {
    play: SparseNet<PLAY_NETS, { play_features::ROWS }, { play_features::FEATURES }>,
    side: SparseNet<SIDE_NETS, { side_features::ROWS }, { side_features::FEATURES }>,
}

impl Model for PolicyModel {
    const KIND: &'static str = "tichu/policy";
}

impl Extensible for PolicyModel {
    const AGENT_KIND: &'static str = "tichu/expert";
}

impl Trainable for PolicyModel {
    fn parameters(&mut self) -> Vec<Parameters<'_>> {
        vec![self.play.trained_at(0.01).coarse(), self.side.trained_at(0.01)]
    }
}

impl PolicyModel {
    #[inline(always)]
    pub(crate) fn rate_choices(
        &self,
        info: &InfoSet<'_>,
        choices: &[Choice],
        mut visit: impl FnMut(Choice, Activation<'_>),
    ) {
        let features = TurnFeatures::new(info);
        let of_turn = features.of_turn();
        let turn = self.play.activate(features.net(), &of_turn);
        for &choice in choices {
            let (of_rest, of_choice) = features.of_choice(choice);
            visit(choice, turn.with(&of_rest).with(&of_choice));
        }
    }

    /// The logit of making Tichu, if it is called now.
    #[inline(always)]
    pub(crate) fn rate_tichu<T>(
        &self,
        info: &InfoSet<'_>,
        read: impl FnOnce(Activation<'_>) -> T,
    ) -> T {
        let features = TurnFeatures::new(info);
        read(self.play.activate(TICHU, &features.of_turn()).with(&features.of_choice(None).0))
    }

    /// The logit of making grand Tichu.
    pub(crate) fn rate_grand<T>(
        &self,
        info: &InfoSet<'_>,
        read: impl FnOnce(Activation<'_>) -> T,
    ) -> T {
        let of_hand = of_hand(info.hand, &Plan::of(info.hand), info.unseen());
        read(self.side.activate(GRAND, &of_hand).with(&of_grand(info)))
    }

    /// Rates one card of each height as the next gift.
    #[inline(always)]
    pub(crate) fn rate_gifts(
        &self,
        exchange: &Exchange<'_>,
        mut visit: impl FnMut(Card, Activation<'_>),
    ) {
        for card in distinct(exchange.info.hand).iter() {
            let rest = exchange.info.hand - CardSet::only(card);
            let plan = Plan::of(rest);
            let of_hand = of_hand(rest, &plan, CardSet::DECK - rest);
            let of_gift = exchange.of_gift(card, rest, &plan);
            visit(card, self.side.activate(exchange.step, &of_hand).with(&of_gift));
        }
    }

    /// `gifts` are the heights that the player gave.
    pub(crate) fn rate_wishes(
        &self,
        info: &InfoSet<'_>,
        gifts: [u8; 3],
        mut visit: impl FnMut(Option<Rank>, Activation<'_>),
    ) {
        for wish in (1..=ACE).map(Rank::new) {
            visit(wish, self.side.activate(WISH, &of_wish(info, gifts, wish)));
        }
    }

    /// Summed over the hidden hands, it is the log of how often they occur, but for a constant.
    #[inline(always)]
    pub(crate) fn rate_holding<T>(
        &self,
        evidence: &HandEvidence,
        hand: CardSet,
        read: impl FnOnce(Activation<'_>) -> T,
    ) -> T {
        let of_hand = of_hand(hand, &Plan::of(hand), CardSet::DECK - hand);
        read(self.side.activate(HOLDINGS + evidence.net, &of_hand).with(&evidence.of_holding(hand)))
    }
}
