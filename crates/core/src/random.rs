//! Random streams that are the same on every machine and in every release.

use rand::rngs::{SysRng, Xoshiro256PlusPlus};
use rand::{Rng, SeedableRng, TryRng};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The root of a family of random streams.
///
/// ```
/// use ggzbot_core::{BotRng, Seed};
///
/// let first_bits = |game| BotRng::new(Seed::new(7).derive("game", game)).bits();
/// assert_eq!(first_bits(0), first_bits(0));
/// assert_ne!(first_bits(0), first_bits(1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub(crate) [u8; 32]);

impl Seed {
    /// The seed that a user names by a number.
    pub fn new(number: u64) -> Self {
        Self([0; 32]).derive("seed", number)
    }

    /// A seed that nobody can predict. It comes from the system, since a forked process would repeat
    /// the numbers of a generator of ours.
    pub fn fresh() -> Self {
        let mut bytes = [0; 32];
        Self(SysRng.try_fill_bytes(&mut bytes).map_or_else(|_| rand::random(), |()| bytes))
    }

    /// A child seed. The hash is one-way, so a strategy's stream tells nothing about the deals.
    #[must_use]
    pub fn derive(&self, purpose: &str, number: u64) -> Self {
        let hash = Sha256::new().chain_update(self.0).chain_update(number.to_le_bytes());
        Self(hash.chain_update(purpose).finalize().into())
    }

    /// One of four seeds that tell nothing of each other, for less than the price of a hash. Each
    /// has 64 bits of this one, which will do for a strategy but not for deals.
    pub fn quarter(&self, index: usize) -> Self {
        let word = u64::from_le_bytes(self.0.as_chunks().0[index % 4]);
        let mut bytes = [0; 32];
        Xoshiro256PlusPlus::seed_from_u64(word).fill_bytes(&mut bytes);
        Self(bytes)
    }
}

/// A strategy's source of chance (xoshiro256++).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BotRng(Xoshiro256PlusPlus);

impl BotRng {
    /// The stream of a seed.
    pub fn new(seed: Seed) -> Self {
        Self(Xoshiro256PlusPlus::from_seed(seed.0))
    }

    /// The stream of [`Seed::new`].
    pub fn seeded(number: u64) -> Self {
        Self::new(Seed::new(number))
    }

    /// The stream for some [bits](Self::bits) of another, which takes nanoseconds to start.
    #[inline]
    pub fn quick(bits: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(bits))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number under `bound`, each equally likely; 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        below(&mut self.0, bound)
    }

    /// A number from 0 up to 1, without 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number from `-reach` to `reach`.
    pub fn around_zero(&mut self, reach: f32) -> f32 {
        (2.0 * self.fraction() as f32 - 1.0) * reach
    }

    /// One of the items, each equally likely.
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        shuffle(&mut self.0, items);
    }
}

/// Lemire's method. The sampling is written out because stored games depend on it, and `rand`
/// keeps the right to change its own from one version to the next.
#[inline]
pub(crate) fn below(rng: &mut impl Rng, bound: usize) -> usize {
    let bound = u32::try_from(bound).unwrap_or(u32::MAX);
    loop {
        let product = u64::from(rng.next_u32()) * u64::from(bound);
        let low = product as u32;
        if low >= bound || low >= bound.wrapping_neg() % bound {
            return (product >> 32) as usize;
        }
    }
}

pub(crate) fn shuffle<T>(rng: &mut impl Rng, items: &mut [T]) {
    for last in (1..items.len()).rev() {
        items.swap(last, below(rng, last + 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_of_a_shuffle_is_equally_likely() {
        let mut rng = BotRng::seeded(1);
        let mut counts = std::collections::BTreeMap::new();
        for _ in 0..24_000 {
            let mut items = [0, 1, 2, 3];
            rng.shuffle(&mut items);
            *counts.entry(items).or_insert(0.0) += 1.0;
        }
        let chi_square: f64 = counts.values().map(|n: &f64| (n - 1000.0).powi(2) / 1000.0).sum();
        assert_eq!(counts.len(), 24);
        assert!(chi_square < 49.7, "past the 0.1 % point for 23 degrees: {chi_square}");
    }

    #[test]
    fn nothing_is_picked_from_nothing() {
        assert_eq!(BotRng::seeded(1).pick::<u8>(&[]), None);
    }
}
