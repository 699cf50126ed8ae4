//! A quick way to split a hand: bombs first, then the cheapest choice of up to two straights, and
//! the rest by its ranks. `partition` is the thorough way.

use crate::card::ACE;
use crate::counts::{Counts, mask_of, run_starts, up_to};
use crate::finder::runs;
use crate::{Card, CardSet, Kind};

/// Singles and pairs up to these heights seldom take a trick.
const LOW_SINGLES: u64 = up_to(12);
const LOW_PAIRS: u64 = up_to(11);
/// About how hard each is to get rid of.
const LOW_SINGLE: u32 = 4;
const KING: u32 = 2;
const LOW_PAIR: u32 = 3;
const HIGH_PAIR: u32 = 1;
const LONG: u32 = 2;
/// A phoenix in a straight takes no trick of its own.
const BOUND_PHOENIX: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    /// What is in no bomb and no straight.
    pub loose: Counts,
    pub bombs: CardSet,
    pub straights: u32,
    pub cost: u32,
}

/// Loose cards, as masks.
#[derive(Clone, Copy)]
pub(super) struct Sets {
    pub singles: u64,
    /// Those that are not part of stairs.
    pub pairs: u64,
    /// The lowest rank of each run of pairs.
    pub stairs: u64,
    pub triples: u64,
}

impl Sets {
    #[inline(always)]
    pub(super) fn of(loose: Counts) -> Self {
        let (ones, twos, triples) = (loose.at_least(1), loose.at_least(2), loose.at_least(3));
        let pairs = twos & !triples;
        let (starts, followed) = (pairs & !(pairs << 4), pairs >> 4);
        let (pairs, stairs) = (starts & !followed, starts & followed);
        Self { singles: ones & !twos, pairs, stairs, triples }
    }

    #[inline(always)]
    pub(super) fn low_singles(&self) -> u32 {
        (self.singles & LOW_SINGLES).count_ones()
    }

    /// Each triple takes one along in a full house.
    #[inline(always)]
    pub(super) fn low_pairs(&self) -> u32 {
        (self.pairs & LOW_PAIRS).count_ones().saturating_sub(self.triples.count_ones())
    }

    #[inline(always)]
    fn cost(&self) -> u32 {
        LOW_SINGLE * self.low_singles()
            + KING * (self.singles & mask_of(ACE - 1)).count_ones()
            + LOW_PAIR * self.low_pairs()
            + HIGH_PAIR * (self.pairs & !LOW_PAIRS & !mask_of(ACE)).count_ones()
            + LONG * (self.stairs | self.triples & !mask_of(ACE)).count_ones()
    }
}

impl Plan {
    #[inline(always)]
    pub(super) fn of(hand: CardSet) -> Self {
        let fours = CardSet(15 * Counts::of(hand).at_least(4));
        let bombs = fours | (hand - fours).in_flushes();
        let loose = Counts::of(hand - bombs);
        let start = Self { loose, bombs, straights: 0, cost: Sets::of(loose).cost() };
        let mut best = start;
        start.with_each_straight(
            #[inline(always)]
            |first| {
                best = if first.cost < best.cost { first } else { best };
                first.with_each_straight(
                    #[inline(always)]
                    |second| best = if second.cost < best.cost { second } else { best },
                );
            },
        );
        best
    }

    #[inline(always)]
    fn with_each_straight(&self, mut visit: impl FnMut(Self)) {
        let mask = self.loose.at_least(1);
        let may_have_one = match self.loose.has_phoenix() {
            true => mask.count_ones() >= 4,
            false => run_starts(mask, 5) != 0,
        };
        if !may_have_one {
            return;
        }
        let spent = self.cost - Sets::of(self.loose).cost() + LONG;
        runs(
            self.loose,
            Kind::Straight,
            None,
            true,
            #[inline(always)]
            |straight| {
                let loose = self.loose.without(straight.needs);
                let phoenix = BOUND_PHOENIX * u32::from(straight.needs.has_phoenix());
                let cost = spent + phoenix + Sets::of(loose).cost();
                visit(Self { loose, straights: self.straights + 1, cost, ..*self });
            },
        );
    }

    /// How many plays it takes to go out.
    #[inline(always)]
    pub(super) fn turns(&self) -> u32 {
        const SPECIAL: u64 =
            CardSet::only(Card::DOG).0 | CardSet::only(Card::DRAGON).0 | Counts::PHOENIX;
        let Sets { singles, pairs, stairs, triples } = Sets::of(self.loose);
        (singles | stairs | self.loose.0 & SPECIAL).count_ones()
            + pairs.count_ones().max(triples.count_ones())
            + self.straights
            + self.bombs.len().div_ceil(7) as u32
    }
}
