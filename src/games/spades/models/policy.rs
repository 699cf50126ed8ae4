//! The card policy: a quick player, learned in self-play, by which `search` plays hands out.
//!
//! It has a net for each role. The rows that a card's features pick are added up to 32 rectified
//! units, of which the first half speak for the card and the second half against it.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Sight;
use super::features::{FEATURES, ROLES, ROWS};
use crate::cards::{Card, CardSet};
use crate::game::model::Model;
use crate::games::spades::deal::Deal;
use crate::games::spades::{Action, Stage};

const UNITS: usize = 32;

/// Quantiles of the Gumbel distribution. The best of ratings with such noise added is a draw by
/// their softmax.
static NOISE: LazyLock<[i32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        (-libm::logf(-libm::logf((index as f32 + 0.5) / 256.0)) * Policy::LOGIT) as i32
    })
});

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
struct Row([i16; UNITS]);

impl Row {
    #[inline(always)]
    fn plus<const N: usize>(mut self, net: &[Row; ROWS], rows: [usize; N]) -> Self {
        for row in rows {
            for unit in 0..UNITS {
                self.0[unit] = self.0[unit].wrapping_add(net[row].0[unit]);
            }
        }
        self
    }
}

/// The policy's opinion of a group of equal cards.
pub(in crate::games::spades) struct Rating {
    /// The lowest of the group.
    pub card: Card,
    pub run: CardSet,
    /// A logit, in units of [`Policy::LOGIT`].
    pub score: i32,
}

/// All in integers, so that every processor plays alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<i16>", try_from = "Vec<i16>")]
pub(in crate::games::spades) struct Policy(Vec<Row>);

impl Policy {
    pub(in crate::games::spades) const UNITS: usize = UNITS;
    pub(in crate::games::spades) const FEATURES: usize = FEATURES;
    pub(in crate::games::spades) const WEIGHTS: usize = ROLES * ROWS * UNITS;
    /// The score that stands for a logit of 1.
    pub(in crate::games::spades) const LOGIT: f32 = 128.0;
    /// About the points that a logit is worth.
    pub(in crate::games::spades) const POINTS: f32 = 0.5;
    /// The stored weight that stands for 1.
    const SCALE: f32 = 64.0;
    /// No sum of a card's weights can overflow within this.
    const HEAVIEST: i16 = i16::MAX / FEATURES as i16;

    /// Rounds [`Policy::WEIGHTS`] numbers.
    #[inline(always)]
    pub(in crate::games::spades) fn rounding(weights: &[f32]) -> Self {
        let limit = f32::from(Self::HEAVIEST);
        let mut rows = vec![Row([0; UNITS]); ROLES * ROWS];
        for (row, weights) in rows.iter_mut().zip(weights.as_chunks::<UNITS>().0) {
            for (rounded, weight) in row.0.iter_mut().zip(weights) {
                *rounded = (weight * Self::SCALE).clamp(-limit, limit).round_ties_even() as i16;
            }
        }
        Self(rows)
    }

    /// Calls `visit` for each group of legal cards, with the rows behind its rating and the units.
    #[inline(always)]
    pub(in crate::games::spades) fn inspect(
        &self,
        sight: &Sight<'_>,
        mut visit: impl FnMut(Rating, (usize, [&[usize]; 3]), &[i16; UNITS]),
    ) {
        let (role, of_turn) = (sight.role(), sight.of_turn());
        let Some(net) = self.0.as_chunks::<ROWS>().0.get(role) else { return };
        let turn = Row([0; UNITS]).plus(net, of_turn);
        let (mut suit, mut of_suit, mut base) = (None, Default::default(), turn);
        for run in sight.runs() {
            let Some(card) = run.lowest() else { break };
            if suit.replace(card.suit()) != Some(card.suit()) {
                of_suit = sight.of_suit(card.suit());
                base = turn.plus(net, of_suit);
            }
            let of_run = sight.of_run(run, card);
            let Row(units) = base.plus(net, of_run);
            let mut score = 0;
            for lane in 0..UNITS / 2 {
                score += i32::from(units[lane].max(0) - units[UNITS / 2 + lane].max(0));
            }
            visit(
                Rating { card, run, score },
                (role * ROWS, [&of_turn, &of_suit, &of_run]),
                &units,
            );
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
        let (noise, luck) = (&*NOISE, luck.wrapping_add(u64::from(deal.table.tricks_left()) << 24));
        let mut best = (i32::MIN, None);
        self.rate(
            &sight,
            #[inline(always)]
            |Rating { card, score, .. }| {
                let place = u64::from(CardSet::only(card).bits().trailing_zeros());
                let hash = (luck ^ place << 8).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let score = score + noise[(hash >> 56) as usize];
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

impl From<Policy> for Vec<i16> {
    fn from(policy: Policy) -> Self {
        policy.0.into_iter().flat_map(|row| row.0).collect()
    }
}

impl TryFrom<Vec<i16>> for Policy {
    type Error = &'static str;

    fn try_from(weights: Vec<i16>) -> Result<Self, Self::Error> {
        let rows = || Self(weights.as_chunks().0.iter().copied().map(Row).collect());
        (weights.len() == Self::WEIGHTS).then(rows).ok_or("the number of weights is wrong")
    }
}

impl Model for Policy {
    const KIND: &'static str = "spades/policy";

    fn is_sound(&self) -> bool {
        let range = -Self::HEAVIEST..=Self::HEAVIEST;
        self.0.iter().flat_map(|row| &row.0).all(|weight| range.contains(weight))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{BotRng, Seed};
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
