//! Hands that the policy plays out, as training and searches do by the million.

use arrayvec::ArrayVec;
use ggzbot_ai::ranker::noise;
use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::{BotRng, BySeat, Seat, cpu};

use crate::models::{Policy, Rating, Sight};
use crate::state::deal;
use crate::table::TRUMPS;
use crate::{Action, Rules, SEATS, Stage, Table};

/// Unlike a [`super::State`] it checks nothing, tells nobody and ends with the hand.
#[derive(Clone, Debug)]
pub(super) struct Deal {
    pub table: Table,
    pub hands: BySeat<CardSet, SEATS>,
}

impl Deal {
    /// The first hand of a game. Seat 0 bids first.
    pub(super) fn shuffled(rules: Rules, rng: &mut BotRng) -> Self {
        let hands = deal(|deck| rng.shuffle(deck));
        let mut table = Table::new(rules);
        table.begin_hand(Seat::FIRST.after(SEATS - 1, SEATS));
        Self { table, hands }
    }

    /// The cards of the seat on turn.
    #[inline(always)]
    pub(super) fn hand(&self) -> CardSet {
        self.hands[self.table.turn()]
    }

    /// The cards of the other three.
    #[inline(always)]
    pub(super) fn others(&self) -> CardSet {
        self.hands.0.iter().fold(CardSet::EMPTY, |all, &hand| all | hand) - self.hand()
    }

    /// A table that was joined late does not know of the spades in earlier tricks.
    pub(super) fn break_spades_if_any_is_gone(&mut self) {
        if (self.hand() | self.others()) & TRUMPS != TRUMPS {
            self.table.break_spades();
        }
    }

    /// The bids open to the seat on turn.
    pub(super) fn bids(&self) -> ArrayVec<Action, 16> {
        let mut bids = ArrayVec::new();
        self.table.offer_bids(self.hand(), |bid| _ = bids.try_push(bid));
        bids
    }

    #[inline(always)]
    pub(super) fn act(&mut self, action: Action) {
        if let Action::Play(card) = action {
            self.hands[self.table.turn()] -= CardSet::only(card);
        }
        self.table.advance(action);
    }
}

impl Policy {
    /// Draws a card. Equal `luck` gives equal noise, so that two lines of play from one deal differ
    /// as little as they can.
    #[inline(always)]
    pub(super) fn choose_card(&self, deal: &Deal, luck: u64) -> Option<Card> {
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
    pub(super) fn play_out(&self, deal: &mut Deal, luck: u64) {
        cpu::tuned(
            #[inline(always)]
            || self.play_portably(deal, luck),
        );
    }

    #[inline(always)]
    fn play_portably(&self, deal: &mut Deal, luck: u64) {
        while deal.table.stage() == Stage::Playing
            && let Some(card) = self.choose_card(deal, luck)
        {
            deal.act(Action::Play(card));
        }
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_core::Seed;

    use super::*;
    use crate::Bid;
    use crate::models::POLICY;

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
            policy.play_portably(&mut portable, luck);
            assert_eq!((tuned.table.tricks_left(), &tuned.table), (0, &portable.table));
        }
    }
}
