//! Small nets that rate a choice in a few nanoseconds, all in integers so that every processor
//! gets the same rating.
//!
//! Each feature of the choice picks a row. The rows are added up to 32 rectified units, of which
//! the first half speak for the choice and the second half against it.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use ggzbot_core::{BotRng, cpu};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use wide::i16x8;

use crate::network::logistic;
use crate::training::Adam;

const UNITS: usize = 32;
/// The rating that stands for a logit of 1.
pub const LOGIT: f32 = 128.0;
/// The stored weight that stands for 1.
const SCALE: f32 = 64.0;
/// The part of a step size by which the weights shrink.
pub const WEIGHT_DECAY: f32 = 0.05;
/// The most features of one choice.
const MOST_FEATURES: usize = 28;

/// Quantiles of the Gumbel distribution.
static NOISE: LazyLock<[i32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        (-libm::logf(-libm::logf((index as f32 + 0.5) / 256.0)) * LOGIT) as i32
    })
});

/// The logistic function of each rating from `-SURE` to `SURE`.
static CHANCES: LazyLock<Vec<f32>> =
    LazyLock::new(|| (-SURE..=SURE).map(|rating| logistic(rating as f32 / LOGIT)).collect());
const SURE: i32 = 10 * LOGIT as i32;

/// The chance that a rating stands for.
#[inline(always)]
pub fn chance(rating: i32) -> f32 {
    CHANCES[(rating.clamp(-SURE, SURE) + SURE) as usize]
}

/// The best of ratings with this added, each for its own `key`, is a draw by their softmax.
#[inline(always)]
pub fn noise(key: u64) -> i32 {
    let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    NOISE[(hash >> 56) as usize]
}

/// The weights of one feature's value, or a sum of such.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Row([i16x8; UNITS / 8]);

impl Row {
    pub const ZERO: Self = Self([i16x8::ZERO; UNITS / 8]);

    #[inline(always)]
    fn new(units: &[i16; UNITS]) -> Self {
        Self(std::array::from_fn(|part| i16x8::from(units.as_chunks().0[part])))
    }

    #[inline(always)]
    fn units(&self) -> [i16; UNITS] {
        std::array::from_fn(|unit| self.0[unit / 8].as_array()[unit % 8])
    }

    #[inline(always)]
    pub fn plus<const ROWS: usize>(self, net: &[Self; ROWS], rows: &[usize]) -> Self {
        let Self([mut a, mut b, mut c, mut d]) = self;
        for &row in rows {
            let Self(row) = &net[row];
            (a, b, c, d) = (a + row[0], b + row[1], c + row[2], d + row[3]);
        }
        Self([a, b, c, d])
    }

    /// In units of [`LOGIT`].
    #[inline(always)]
    pub fn rating(&self) -> i32 {
        let active = |part: usize| self.0[part].max(i16x8::ZERO);
        let (first, second) = (active(0) - active(2), active(1) - active(3));
        (first.dot(i16x8::ONE) + second.dot(i16x8::ONE)).reduce_add()
    }

    #[inline(always)]
    pub fn logit(&self) -> f32 {
        self.rating() as f32 / LOGIT
    }
}

/// Numbers the rows of features, each after those of the one before.
pub struct Numbering(pub usize);

impl Numbering {
    /// The row of a feature that has several parts. Each is a value and the number of values;
    /// larger ones count as the last.
    #[inline(always)]
    pub fn row<const N: usize>(&mut self, parts: [(u32, u32); N]) -> usize {
        let row = self.shared(parts);
        // Unlike `product`, a loop is sure to be inlined and folded.
        let mut rows = 1;
        for (_, count) in parts {
            rows *= count as usize;
        }
        self.0 += rows;
        row
    }

    /// Like [`Numbering::row`], but the next feature gets the same rows.
    #[inline(always)]
    pub fn shared<const N: usize>(&self, parts: [(u32, u32); N]) -> usize {
        let mut place = 0;
        for (value, count) in parts {
            place = place * count + value.min(count - 1);
        }
        self.0 + place as usize
    }
}

/// A part of a feature that is true or false.
#[inline(always)]
pub fn flag(is_set: bool) -> (u32, u32) {
    (is_set.into(), 2)
}

/// A part of a feature that is the number of set bits.
#[inline(always)]
pub fn count(bits: u32, values: u32) -> (u32, u32) {
    (bits.count_ones(), values)
}

/// No sum of so many weights can overflow within this.
fn heaviest(features: usize) -> i16 {
    i16::MAX / features as i16
}

/// `NETS` nets, such as one for each role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<i16>", try_from = "Vec<i16>")]
pub struct Ranker<const NETS: usize, const ROWS: usize>(Vec<Row>);

impl<const NETS: usize, const ROWS: usize> Ranker<NETS, ROWS> {
    #[inline(always)]
    pub fn net(&self, net: usize) -> &[Row; ROWS] {
        &self.0.as_chunks().0[net.min(NETS - 1)]
    }

    /// Whether any so many rows can be added without overflow.
    pub fn has_room_for(&self, features: usize) -> bool {
        let range = -heaviest(features)..=heaviest(features);
        self.0.iter().flat_map(Row::units).all(|weight| range.contains(&weight))
    }

    /// Rounds each weight to a multiple of four. That moves a rating by about a sixth of a logit,
    /// and saves a third of the file.
    pub fn coarsen(&mut self) {
        let round = |weight: i16| (f32::from(weight) / 4.0).round_ties_even() as i16 * 4;
        self.0.iter_mut().for_each(|row| *row = Row::new(&row.units().map(round)));
    }
}

impl<const NETS: usize, const ROWS: usize> Ranker<NETS, ROWS> {
    /// Makes the weights of one row as large as they can be.
    pub fn overload(&mut self) {
        self.0[0] = Row::new(&[i16::MAX; UNITS]);
    }
}

impl<const NETS: usize, const ROWS: usize> From<Ranker<NETS, ROWS>> for Vec<i16> {
    fn from(ranker: Ranker<NETS, ROWS>) -> Self {
        ranker.0.iter().flat_map(Row::units).collect()
    }
}

impl<const NETS: usize, const ROWS: usize> TryFrom<Vec<i16>> for Ranker<NETS, ROWS> {
    type Error = &'static str;

    fn try_from(weights: Vec<i16>) -> Result<Self, Self::Error> {
        let rows = || Self(weights.as_chunks().0.iter().map(Row::new).collect());
        (weights.len() == NETS * ROWS * UNITS).then(rows).ok_or("the number of weights is wrong")
    }
}

/// How one rating should move.
pub struct Nudge {
    net: u8,
    rows: ArrayVec<u16, MOST_FEATURES>,
    /// 1 for an active unit that speaks for the choice, -1 for one against it, else 0.
    units: [i8; UNITS],
    /// The slope of the loss.
    pub slope: f32,
}

impl Nudge {
    /// `sum` is that of the `rows`. It has no slope yet.
    #[inline(always)]
    pub fn new(net: usize, rows: &[&[usize]], sum: &Row) -> Self {
        let side = |unit: usize| if unit < UNITS / 2 { 1 } else { -1 };
        let (units, mut all) = (sum.units(), ArrayVec::new());
        rows.iter().for_each(|rows| all.extend(rows.iter().map(|&row| row as u16)));
        let units = std::array::from_fn(|unit| i8::from(units[unit] > 0) * side(unit));
        Self { net: net as u8, rows: all, units, slope: 0.0 }
    }

    pub fn with_slope(self, slope: f32) -> Self {
        Self { slope, ..self }
    }
}

/// A rating, with what it takes to move it.
pub struct Rated<'a> {
    pub net: usize,
    pub rows: &'a [&'a [usize]],
    pub sum: Row,
}

impl Rated<'_> {
    #[inline(always)]
    pub fn nudge(&self) -> Nudge {
        Nudge::new(self.net, self.rows, &self.sum)
    }
}

/// Trains a [`Ranker`], on weights that are not rounded.
pub struct Coach<const NETS: usize, const ROWS: usize> {
    drafts: Vec<Draft>,
}

struct Draft {
    weights: Vec<f32>,
    slopes: Vec<f32>,
    adam: Adam,
    is_used: Vec<bool>,
    heaviest: f32,
}

impl Draft {
    #[inline(always)]
    fn learn<'a>(&mut self, nudges: impl Iterator<Item = &'a Nudge>, (rate, decay): (f32, f32)) {
        self.slopes.fill(0.0);
        let (rows, _) = self.slopes.as_chunks_mut::<UNITS>();
        for nudge in nudges {
            let change = nudge.units.map(|unit| f32::from(unit) * nudge.slope);
            for row in nudge.rows.iter().map(|&row| usize::from(row)) {
                self.is_used[row] = true;
                rows[row].iter_mut().zip(&change).for_each(|(slope, it)| *slope += it);
            }
        }
        self.adam.step(&mut self.weights, &self.slopes, rate);
        self.weights.iter_mut().for_each(|weight| *weight *= 1.0 - decay);
    }

    #[inline(always)]
    fn round(&self, into: &mut [Row]) {
        for (row, weights) in into.iter_mut().zip(self.weights.as_chunks::<UNITS>().0) {
            let mut units = [0; UNITS];
            for (rounded, weight) in units.iter_mut().zip(weights) {
                let scaled = (weight * SCALE).clamp(-self.heaviest, self.heaviest);
                // Adding 1.5 * 2^23 leaves the nearest integer in the low bits, far faster than a
                // cast.
                *rounded = (scaled + 12_582_912.0).to_bits() as i16;
            }
            *row = Row::new(&units);
        }
    }
}

impl<const NETS: usize, const ROWS: usize> Coach<NETS, ROWS> {
    /// Also gives the untrained ranker. `features` is the number of rows behind a rating.
    pub fn new(features: usize, rng: &mut BotRng) -> (Self, Ranker<NETS, ROWS>) {
        let draft = |_| Draft {
            weights: (0..ROWS * UNITS).map(|_| rng.around_zero(0.1)).collect(),
            slopes: vec![0.0; ROWS * UNITS],
            adam: Adam::new(ROWS * UNITS),
            is_used: vec![false; ROWS],
            heaviest: heaviest(features).into(),
        };
        let drafts: Vec<Draft> = (0..NETS).map(draft).collect();
        let mut rows = vec![Row::ZERO; NETS * ROWS];
        drafts.iter().zip(rows.chunks_mut(ROWS)).for_each(|(draft, net)| draft.round(net));
        (Self { drafts }, Ranker(rows))
    }

    /// One step downhill, on all threads. `pace` is its size, and the share that each weight loses.
    pub fn step<'a>(
        &mut self,
        ranker: &mut Ranker<NETS, ROWS>,
        nudges: impl IntoIterator<Item = &'a Nudge>,
        pace: (f32, f32),
    ) {
        let mut by_net = vec![Vec::new(); NETS];
        nudges.into_iter().for_each(|nudge| by_net[usize::from(nudge.net)].push(nudge));
        let nets = self.drafts.par_iter_mut().zip(ranker.0.par_chunks_mut(ROWS)).zip(by_net);
        nets.with_max_len(1).for_each(|((draft, net), nudges)| {
            cpu::tuned(
                #[inline(always)]
                || {
                    draft.learn(nudges.into_iter(), pace);
                    draft.round(net);
                },
            );
        });
    }

    /// Clears the rows that nothing ever picked. They hold only their random start, which would
    /// not deflate.
    pub fn finish(&self, ranker: &mut Ranker<NETS, ROWS>) {
        let is_used = self.drafts.iter().flat_map(|draft| &draft.is_used);
        let unused = ranker.0.iter_mut().zip(is_used).filter(|(_, is_used)| !**is_used);
        unused.for_each(|(row, _)| *row = Row::ZERO);
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_core::Seed;

    use super::*;

    #[test]
    fn features_get_rows_of_their_own() {
        let mut numbering = Numbering(10);
        assert_eq!(numbering.shared([(1, 2), (2, 3)]), 15);
        assert_eq!(numbering.row([(0, 2), (9, 3)]), 12);
        assert_eq!((numbering.row([flag(true)]), numbering.0), (17, 18));
    }

    #[test]
    fn weights_that_could_overflow_are_found() {
        let with = |weight| Ranker::<1, 1>::try_from(vec![weight; UNITS]).unwrap();
        assert_eq!([1638, 1639, -1639].map(|it| with(it).has_room_for(20)), [true, false, false]);
    }

    #[test]
    fn each_net_learns_its_own_function() {
        let (mut coach, mut ranker) = Coach::<2, 5>::new(2, &mut BotRng::new(Seed::new(1)));
        let cases = || (0..8).map(|case| (case / 4, [case % 2, 2 + case / 2 % 2]));
        let target = |net, [a, b]: [usize; 2]| if (a + b + net) % 2 == 0 { 2.0 } else { -1.0 };
        for step in 0..600 {
            let nudge = |(net, rows): (usize, [usize; 2])| {
                let sum = Row::ZERO.plus(ranker.net(net), &rows);
                Nudge::new(net, &[&rows], &sum).with_slope(sum.logit() - target(net, rows))
            };
            let nudges: Vec<Nudge> = cases().map(nudge).collect();
            coach.step(&mut ranker, &nudges, (0.02 * (1.0 - step as f32 / 600.0), 0.0));
        }
        coach.finish(&mut ranker);
        for (net, rows) in cases() {
            let logit = Row::ZERO.plus(ranker.net(net), &rows).logit();
            assert!((logit - target(net, rows)).abs() < 0.1, "{net} {rows:?}: {logit}");
            assert_eq!(ranker.net(net)[4], Row::ZERO);
        }
    }
}
