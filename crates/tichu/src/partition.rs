//! The ways to split a hand into combinations (Pfander 2013, section 3.4).
//!
//! A hand can have a hundred thousand. The evaluator needs only the greatest sum of worths for each
//! number of parts, and many partitions share their rest, so each rest is worked out once.

use foldhash::HashMap;

use crate::counts::Counts;
use crate::finder::{Enumeration, combinations};
use crate::{CardSet, Combination, HAND, Kind};

/// The paper leaves out partitions that are longer than the shortest by more than this.
pub(super) const SLACK: usize = 3;

/// For each number of parts, the greatest sum of their worths. Minus infinity if there is none.
#[derive(Clone, Copy)]
pub(super) struct Sums([f32; HAND + 2]);

impl Sums {
    const NONE: Self = Self([f32::NEG_INFINITY; HAND + 2]);

    /// Each number of parts that is possible, rising, with its sum.
    pub(super) fn iter(self) -> impl Iterator<Item = (usize, f32)> {
        self.0.into_iter().enumerate().filter(|(_, sum)| sum.is_finite())
    }

    pub(super) fn shortest(self) -> usize {
        self.iter().next().map_or(0, |(parts, _)| parts)
    }
}

/// A part of a hand. Suits matter only in straight bombs, of which two cannot share a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Rest {
    counts: u64,
    flushes: CardSet,
}

impl Rest {
    pub(super) fn of(hand: CardSet) -> Self {
        Self { counts: Counts::of(hand).0, flushes: hand.in_flushes() }
    }

    fn without(self, part: &Part) -> Option<Self> {
        let (counts, flushes) = (Counts(self.counts), self.flushes);
        let fits = counts.includes(part.needs) && (part.flush - flushes).is_empty();
        fits.then(|| Self { counts: counts.without(part.needs).0, flushes: flushes - part.flush })
    }
}

#[derive(Clone, Copy)]
struct Part {
    play: Combination,
    needs: Counts,
    flush: CardSet,
    worth: f32,
}

fn lowest_height(counts: u64) -> usize {
    counts.trailing_zeros() as usize / 4
}

pub(super) struct Partitions {
    /// By their lowest card. Some part has to take the lowest card of a rest, so only those are
    /// tried.
    parts: Vec<Part>,
    starts: [usize; 18],
    known: HashMap<Rest, Sums>,
}

impl Partitions {
    /// Those of `hand`, and of any part of it.
    pub(super) fn new(hand: CardSet, worth: impl Fn(Combination) -> f32) -> Self {
        let mut parts = Vec::with_capacity(64);
        combinations(hand, None, Enumeration::Distinct, |play| {
            let is_flush = play.kind() == Kind::Bomb && play.shape.length > 4;
            let flush = if is_flush { play.cards } else { CardSet::EMPTY };
            parts.push(Part { play, needs: Counts::of(play.cards), flush, worth: worth(play) });
        });
        parts.sort_by_key(|part| lowest_height(part.needs.0));
        let start = |height| parts.partition_point(|part| lowest_height(part.needs.0) < height);
        Self { starts: std::array::from_fn(start), parts, known: HashMap::default() }
    }

    fn openers(&self, rest: Rest) -> std::ops::Range<usize> {
        let height = lowest_height(rest.counts);
        self.starts[height]..self.starts[height + 1]
    }

    pub(super) fn sums(&mut self, rest: Rest) -> Sums {
        let mut sums = Sums::NONE;
        if rest.counts == 0 {
            sums.0[0] = 0.0;
            return sums;
        } else if let Some(&known) = self.known.get(&rest) {
            return known;
        }
        for place in self.openers(rest) {
            if let Some(smaller) = rest.without(&self.parts[place]) {
                let (others, worth) = (self.sums(smaller), self.parts[place].worth);
                for (sum, other) in sums.0[1..].iter_mut().zip(others.0) {
                    *sum = if other + worth > *sum { other + worth } else { *sum };
                }
            }
        }
        self.known.insert(rest, sums);
        sums
    }

    /// The partition of so many parts that has the greatest sum. Its suits are only examples.
    pub(super) fn best(&mut self, mut rest: Rest, parts: usize) -> Vec<Combination> {
        let mut best = Vec::new();
        for left in (0..parts.min(HAND)).rev() {
            let sum = self.sums(rest).0[left + 1];
            let next = self.openers(rest).find_map(|place| {
                let part = self.parts[place];
                let smaller = rest.without(&part)?;
                (self.sums(smaller).0[left] + part.worth == sum).then_some((part.play, smaller))
            });
            let Some((play, smaller)) = next else { break };
            best.push(play);
            rest = smaller;
        }
        best
    }

    /// Calls `visit` once for each partition, with its number of parts and their sum.
    pub(super) fn each(&self, rest: Rest, visit: &mut impl FnMut(usize, f32)) {
        self.extend(rest, 0, 0, 0.0, visit);
    }

    fn extend(
        &self,
        rest: Rest,
        first: usize,
        parts: usize,
        sum: f32,
        visit: &mut impl FnMut(usize, f32),
    ) {
        if rest.counts == 0 {
            return visit(parts, sum);
        }
        for place in self.openers(rest).filter(|&place| place >= first) {
            if let Some(smaller) = rest.without(&self.parts[place]) {
                self.extend(smaller, place, parts + 1, sum + self.parts[place].worth, visit);
            }
        }
    }
}
