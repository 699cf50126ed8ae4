//! A hand without its suits.
//!
//! A mask is a set of heights: the lowest of each one's four bits. So a shift by four moves it by
//! a rank, and a mask can be taken from counts by plain subtraction.

use crate::card::ACE;
use crate::{Card, CardSet};

/// The mask of the ranks from 2 to the ace.
pub(super) const RANKS: u64 = 0x0111_1111_1111_1100;
const PHOENIX_AND_DRAGON: u64 = 0xf << 60;

/// The mask of one height up to the ace.
#[inline(always)]
pub(super) const fn mask_of(height: u8) -> u64 {
    1 << (4 * (height % 16))
}

/// The mask of all heights from the Mah Jong up to this one, and at most to the ace.
#[inline(always)]
pub(super) const fn up_to(height: u8) -> u64 {
    (RANKS | mask_of(1)) & (mask_of(if height < ACE { height + 1 } else { ACE + 1 }) - 1)
}

/// The mask of `length` heights from `low`.
#[inline(always)]
pub(super) fn span(low: u8, length: u8) -> u64 {
    up_to(low + length - 1) & !(mask_of(low) - 1)
}

#[inline(always)]
pub(super) fn heights(mut mask: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let height = (mask != 0).then(|| mask.trailing_zeros() as u8 / 4);
        mask &= mask.wrapping_sub(1);
        height
    })
}

/// Where `length` heights in a row begin.
#[inline(always)]
pub(super) fn run_starts(mask: u64, length: u8) -> u64 {
    (1..length).fold(mask, |starts, _| starts & starts >> 4)
}

/// How many cards there are of each height, in four bits. The phoenix and dragon keep their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts(pub u64);

impl Counts {
    pub(super) const PHOENIX: u64 = CardSet::only(Card::PHOENIX).0;

    #[inline(always)]
    pub(super) fn of(cards: CardSet) -> Self {
        let bits = cards.0 & !PHOENIX_AND_DRAGON;
        let twos = bits - (bits >> 1 & 0x5555_5555_5555_5555);
        let fours = (twos & 0x3333_3333_3333_3333) + (twos >> 2 & 0x3333_3333_3333_3333);
        Self(fours | cards.0 & PHOENIX_AND_DRAGON)
    }

    /// The mask of the heights with so many cards or more, from the Mah Jong to the ace.
    #[inline(always)]
    pub(super) fn at_least(self, count: u8) -> u64 {
        const ALL: u64 = up_to(ACE);
        ((self.0 & !PHOENIX_AND_DRAGON) + ALL * u64::from(8 - count)) >> 3 & ALL
    }

    /// Of a height up to the ace.
    #[inline(always)]
    pub(super) fn count(self, height: u8) -> u32 {
        ((self.0 & !PHOENIX_AND_DRAGON) >> (4 * (height % 16)) & 0xf) as u32
    }

    #[inline(always)]
    pub(super) fn has_phoenix(self) -> bool {
        self.0 & Self::PHOENIX != 0
    }

    #[inline(always)]
    pub(super) fn includes(self, part: Self) -> bool {
        const GUARDS: u64 = 0x0888_8888_8888_8888;
        let left = (self.0 & !PHOENIX_AND_DRAGON | GUARDS) - (part.0 & !PHOENIX_AND_DRAGON);
        left & GUARDS == GUARDS && part.0 & PHOENIX_AND_DRAGON & !self.0 == 0
    }

    /// It must include the part.
    #[inline(always)]
    pub(super) fn without(self, part: Self) -> Self {
        Self(self.0 - part.0)
    }

    /// So many cards of each height, in the first suits that the hand has.
    #[inline(always)]
    pub(super) fn pick(self, mut hand: CardSet) -> CardSet {
        let mut picked = CardSet(self.0 & PHOENIX_AND_DRAGON);
        for count in 1..=3 {
            let bits = hand.0;
            let later = bits << 1 & (14 * up_to(ACE))
                | bits << 2 & (12 * up_to(ACE))
                | bits << 3 & (8 * up_to(ACE));
            let firsts = CardSet(bits & !later & (15 * self.at_least(count)));
            (picked, hand) = (picked | firsts, hand - firsts);
        }
        picked
    }
}
