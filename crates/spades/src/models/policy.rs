//! The card policy: a quick player, learned in self-play, by which `search` plays hands out.
//! It has a net for each role.

use ggzbot_ai::model::Model;
use ggzbot_ai::ranker::{Coach, Ranker, Row};
use ggzbot_core::BotRng;
use ggzbot_core::cards::{Card, CardSet};
use serde::{Deserialize, Serialize};

use super::Sight;
use super::card_features::{FEATURES, ROLES, ROWS};

/// The policy's opinion of a group of equal cards.
pub(crate) struct Rating {
    /// The lowest of the group.
    pub card: Card,
    pub run: CardSet,
    /// A logit, in units of [`LOGIT`](ggzbot_ai::ranker::LOGIT).
    pub score: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Policy(pub Ranker<ROLES, ROWS>);

impl Policy {
    /// About the points that a logit is worth.
    pub(crate) const POINTS: f32 = 0.5;

    pub(crate) fn untrained(rng: &mut BotRng) -> (Coach<ROLES, ROWS>, Self) {
        let (coach, ranker) = Coach::new(FEATURES, rng);
        (coach, Self(ranker))
    }

    /// Calls `visit` for each group of legal cards, with the rows behind its rating and their sum.
    #[inline(always)]
    pub(crate) fn inspect(
        &self,
        sight: &Sight<'_>,
        mut visit: impl FnMut(Rating, &[&[usize]], &Row),
    ) {
        let (net, of_turn) = (self.0.net(sight.role()), sight.of_turn());
        let turn = Row::ZERO.plus(net, &of_turn);
        let (mut suit, mut of_suit, mut base) = (None, Default::default(), turn);
        for run in sight.runs() {
            let Some(card) = run.lowest() else { break };
            if suit.replace(card.suit()) != Some(card.suit()) {
                of_suit = sight.of_suit(card.suit());
                base = turn.plus(net, &of_suit);
            }
            let of_run = sight.of_run(run, card);
            let sum = base.plus(net, &of_run);
            visit(Rating { card, run, score: sum.rating() }, &[&of_turn, &of_suit, &of_run], &sum);
        }
    }

    #[inline(always)]
    pub(crate) fn rate(&self, sight: &Sight<'_>, mut visit: impl FnMut(Rating)) {
        self.inspect(
            sight,
            #[inline(always)]
            |rating, _, _| visit(rating),
        );
    }
}

impl Model for Policy {
    const KIND: &'static str = "spades/policy";

    fn is_sound(&self) -> bool {
        self.0.has_room_for(FEATURES)
    }
}
