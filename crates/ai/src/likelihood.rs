//! How likely another player was to play a card, judged by a policy's ratings of his choices.

use crate::ranker::LOGIT;

/// The share of cards that are taken to be played at random, and how much softer than the policy
/// the others are chosen. So players of another style mislead a search only a little.
const ODD_CARDS: f32 = 0.15;
const SOFTNESS: f32 = 2.5;

/// Collects the ratings of one turn.
pub struct CardOdds {
    played: f32,
    all: f32,
}

impl CardOdds {
    pub const NONE: Self = Self { played: 0.0, all: f32::MIN_POSITIVE };

    /// Adds a group of equal cards. `played_among` is their number if one of them was played.
    #[inline(always)]
    pub fn add(&mut self, rating: i32, played_among: Option<usize>) {
        let odds = libm::expf((rating as f32 / (LOGIT * SOFTNESS)).clamp(-60.0, 60.0));
        self.all += odds;
        self.played += played_among.map_or(0.0, |equals| odds / equals as f32);
    }

    /// `at_random` is the chance of any one legal card.
    #[inline(always)]
    pub fn chance(&self, at_random: f32) -> f32 {
        (1.0 - ODD_CARDS) * self.played / self.all + ODD_CARDS * at_random
    }
}
