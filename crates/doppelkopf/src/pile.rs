//! Cards of a double deck as bits, for rollouts and solvers.

use std::ops::{Add, Sub};

pub(super) use ggzbot_core::cards::{card_ids, cards_where};

/// A card's place in an [`Order`](super::order::Order), from 0 to 23. Sets of them are `u32`s.
pub(super) type CardId = u32;

pub(super) const CARD_IDS: u32 = 24;
const ALL: u32 = (1 << CARD_IDS) - 1;

#[inline(always)]
pub(super) fn above(id: CardId) -> u32 {
    !1 << id & ALL
}

#[inline(always)]
pub(super) fn below(id: CardId) -> u32 {
    (1 << id) - 1
}

/// The highest card id of a set and all above it; every card id if the set is empty.
#[inline(always)]
pub(super) fn from_top_of(set: u32) -> u32 {
    ALL & !below((set | 1).ilog2())
}

/// Up to two cards of each card id. The low half has the card ids with any, the high half those
/// with two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Pile(u64);

impl Pile {
    pub(super) const EMPTY: Self = Self(0);
    pub(super) const FULL: Self = Self::pairs(ALL);

    /// Both cards of each card id.
    #[inline(always)]
    pub(super) const fn pairs(set: u32) -> Self {
        Self(set as u64 | (set as u64) << 32)
    }

    /// One card of each card id.
    #[inline(always)]
    pub(super) fn singles(set: u32) -> Self {
        Self(set.into())
    }

    #[inline(always)]
    pub(super) fn one(id: CardId) -> Self {
        Self::singles(1 << id)
    }

    #[inline(always)]
    pub(super) fn kinds(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub(super) fn twins(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub(super) fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub(super) fn within(self, set: u32) -> Self {
        Self(self.0 & Self::pairs(set).0)
    }

    #[inline(always)]
    pub(super) fn count(self, set: u32) -> u32 {
        self.within(set).len()
    }

    #[inline(always)]
    pub(super) fn copies(self, id: CardId) -> u32 {
        (self.kinds() >> id & 1) + (self.twins() >> id & 1)
    }

    pub(super) fn holds(self, part: Self) -> bool {
        part.0 & !self.0 == 0
    }

    /// Each card, rising; a twin comes twice.
    pub(super) fn iter(self) -> impl Iterator<Item = CardId> {
        card_ids(self.kinds()).flat_map(move |id| std::iter::repeat_n(id, self.copies(id) as usize))
    }

    #[inline(always)]
    fn missing(self) -> Self {
        Self(!self.0.rotate_left(32) & Self::FULL.0)
    }
}

impl Add for Pile {
    type Output = Self;

    /// A third card of a card id is dropped.
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 | other.0 | (self.0 & other.0) << 32)
    }
}

impl Sub for Pile {
    type Output = Self;

    #[inline(always)]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "what is taken away is missing too")]
    fn sub(self, other: Self) -> Self {
        (self.missing() + other).missing()
    }
}

impl FromIterator<CardId> for Pile {
    fn from_iter<I: IntoIterator<Item = CardId>>(ids: I) -> Self {
        ids.into_iter().fold(Self::EMPTY, |pile, id| pile + Self::one(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn piles_add_and_subtract_as_counts_from_none_to_two() {
        let pile = |copies| std::iter::repeat_n(23, copies).collect::<Pile>();
        for (a, b) in (0..9).map(|case| (case / 3, case % 3)) {
            assert_eq!((pile(a) + pile(b)).copies(23) as usize, (a + b).min(2));
            assert_eq!(pile(a) - pile(b), pile(a.saturating_sub(b)));
            assert_eq!(pile(a).holds(pile(b)), a >= b);
        }
    }
}
