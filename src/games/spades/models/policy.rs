//! The card policy: a quick player, learned in self-play, by which `search` plays hands out.
//! It has a net for each role.

use serde::{Deserialize, Serialize};

use super::Sight;
use super::features::{FEATURES, ROLES, ROWS};
use crate::cards::{Card, CardSet};
use crate::game::BotRng;
use crate::game::model::Model;
use crate::game::ranker::{Coach, Ranker, Row, noise};
use crate::games::spades::deal::Deal;
use crate::games::spades::{Action, Stage};

/// The policy's opinion of a group of equal cards.
pub(in crate::games::spades) struct Rating {
    /// The lowest of the group.
    pub card: Card,
    pub run: CardSet,
    /// A logit, in units of [`LOGIT`](crate::game::ranker::LOGIT).
    pub score: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::games::spades) struct Policy(pub Ranker<ROLES, ROWS>);

impl Policy {
    /// About the points that a logit is worth.
    pub(in crate::games::spades) const POINTS: f32 = 0.5;

    pub(in crate::games::spades) fn untrained(rng: &mut BotRng) -> (Coach<ROLES, ROWS>, Self) {
        let (coach, ranker) = Coach::new(FEATURES, rng);
        (coach, Self(ranker))
    }

    /// Calls `visit` for each group of legal cards, with the rows behind its rating and their sum.
    #[inline(always)]
    pub(in crate::games::spades) fn inspect(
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
    pub(in crate::games::spades) fn rate(&self, sight: &Sight<'_>, mut visit: impl FnMut(Rating)) {
        self.inspect(
            sight,
            #[inline(always)]
            |rating, _, _| visit(rating),
        );
    }

    /// Draws a card. Equal `luck` gives equal noise, so that two lines of play from one deal differ
    /// as little as they can.
    #[inline(always)]
    pub(in crate::games::spades) fn choose(&self, deal: &Deal, luck: u64) -> Option<Card> {
        let sight = Sight::of(deal);
        if sight.runs().next()? == sight.legal {
            return sight.legal.lowest();
        }
        let luck = luck.wrapping_add(u64::from(deal.table.tricks_left()) << 24);
        let mut best = (i32::MIN, None);
        self.rate(
            &sight,
            #[inline(always)]
            |Rating { card, score, .. }| {
                let place = u64::from(CardSet::only(card).bits().trailing_zeros());
                let score = score + noise(luck ^ place << 8);
                best = std::hint::select_unpredictable(score > best.0, (score, Some(card)), best);
            },
        );
        best.1
    }

    /// Plays the rest of the hand for all four seats.
    pub(in crate::games::spades) fn play_out(&self, deal: &mut Deal, luck: u64) {
        crate::game::cpu::tuned(
            #[inline(always)]
            || self.play_out_portably(deal, luck),
        );
    }

    #[inline(always)]
    fn play_out_portably(&self, deal: &mut Deal, luck: u64) {
        while deal.table.stage() == Stage::Playing
            && let Some(card) = self.choose(deal, luck)
        {
            deal.act(Action::Play(card));
        }
    }
}

impl Model for Policy {
    const KIND: &'static str = "spades/policy";

    fn is_sound(&self) -> bool {
        self.0.has_room_for(FEATURES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Seed;
    use crate::games::spades::models::POLICY;
    use crate::games::spades::{Bid, Rules};

    #[test]
    fn the_portable_path_plays_like_the_tuned_one() {
        let (policy, mut rng) = (POLICY.get().unwrap(), BotRng::new(Seed::new(1)));
        for luck in 0..200 {
            let mut tuned = Deal::shuffled(Rules::default(), &mut rng);
            for _ in 0..4 {
                tuned.act(Action::Bid(
                    *rng.pick(&[Bid::Nil, Bid::Tricks(2), Bid::Tricks(6)]).unwrap(),
                ));
            }
            let mut portable = tuned.clone();
            policy.play_out(&mut tuned, luck);
            policy.play_out_portably(&mut portable, luck);
            assert_eq!((tuned.table.tricks_left(), &tuned.table), (0, &portable.table));
        }
    }
}
