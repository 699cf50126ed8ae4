//! The net, and its forward pass.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use wide::i16x8;

pub(super) const UNITS: usize = 32;
/// The rating that stands for a logit of 1.
pub const LOGIT: f32 = 128.0;
/// Ratings beyond this stand for the same chance.
const CERTAIN: i32 = 10 * LOGIT as i32;
/// How often the features of one rating can be added to.
const MOST_GROUPS: usize = 3;
pub(super) const MOST_FEATURES: usize = 28;

static CHANCES: LazyLock<Vec<f32>> =
    LazyLock::new(|| (-CERTAIN..=CERTAIN).map(|rating| logistic(rating as f32 / LOGIT)).collect());

/// The logistic function, with the same bits on every processor.
#[inline]
pub fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

/// The logistic function of a rating, from a table.
#[inline(always)]
pub fn chance(rating: i32) -> f32 {
    CHANCES[(rating.clamp(-CERTAIN, CERTAIN) + CERTAIN) as usize]
}

/// The weights of one row, or a sum of rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(super) struct Accumulator([i16x8; UNITS / 8]);

impl Accumulator {
    pub(super) const ZERO: Self = Self([i16x8::ZERO; UNITS / 8]);

    #[inline(always)]
    pub(super) fn new(units: &[i16; UNITS]) -> Self {
        Self(std::array::from_fn(|part| i16x8::from(units.as_chunks().0[part])))
    }

    #[inline(always)]
    pub(super) fn units(&self) -> [i16; UNITS] {
        std::array::from_fn(|unit| self.0[unit / 8].as_array()[unit % 8])
    }
}

/// The largest weight of which so many can be added without overflow.
pub(super) fn weight_limit(features: usize) -> i16 {
    i16::MAX / features as i16
}

/// `NETS` nets of one shape, such as one for each role. Each has `ROWS` inputs, of which at most
/// `FEATURES` are active at once. The default has only zeros.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<i16>", try_from = "Vec<i16>")]
pub struct SparseNet<const NETS: usize, const ROWS: usize, const FEATURES: usize> {
    pub(super) rows: Vec<Accumulator>,
    /// While it is trained: the number of its first net among all nets of its model.
    pub(super) first_id: usize,
}

impl<const NETS: usize, const ROWS: usize, const FEATURES: usize> SparseNet<NETS, ROWS, FEATURES> {
    /// Adds up some rows of one net. It panics on a row past `ROWS`.
    #[inline(always)]
    pub fn activate<'a>(&'a self, net: usize, rows: &'a [usize]) -> Activation<'a> {
        const { assert!(FEATURES <= MOST_FEATURES && ROWS <= 1 << 16) };
        let net = net.min(NETS - 1);
        let weights: &[Accumulator; ROWS] = &self.rows.as_chunks().0[net];
        let (id, groups, sum) = (self.first_id + net, [&[][..]; MOST_GROUPS], Accumulator::ZERO);
        Activation { weights, id, groups, sum }.with(rows)
    }
}

impl<const NETS: usize, const ROWS: usize, const FEATURES: usize> Default
    for SparseNet<NETS, ROWS, FEATURES>
{
    fn default() -> Self {
        Self { rows: vec![Accumulator::ZERO; NETS * ROWS], first_id: 0 }
    }
}

impl<const NETS: usize, const ROWS: usize, const FEATURES: usize>
    From<SparseNet<NETS, ROWS, FEATURES>> for Vec<i16>
{
    fn from(net: SparseNet<NETS, ROWS, FEATURES>) -> Self {
        net.rows.iter().flat_map(Accumulator::units).collect()
    }
}

impl<const NETS: usize, const ROWS: usize, const FEATURES: usize> TryFrom<Vec<i16>>
    for SparseNet<NETS, ROWS, FEATURES>
{
    type Error = &'static str;

    fn try_from(weights: Vec<i16>) -> Result<Self, Self::Error> {
        let allowed = -weight_limit(FEATURES)..=weight_limit(FEATURES);
        if weights.len() != NETS * ROWS * UNITS {
            return Err("the number of weights is wrong");
        } else if !weights.iter().all(|weight| allowed.contains(weight)) {
            return Err("a sum of weights could overflow");
        }
        Ok(Self { rows: weights.as_chunks().0.iter().map(Accumulator::new).collect(), first_id: 0 })
    }
}

/// A net with some of its inputs active.
#[derive(Clone, Copy)]
pub struct Activation<'a> {
    weights: &'a [Accumulator],
    pub(super) id: usize,
    /// The active rows, the latest first.
    pub(super) groups: [&'a [usize]; MOST_GROUPS],
    pub(super) sum: Accumulator,
}

impl<'a> Activation<'a> {
    /// Adds further rows, so that those which all moves of a turn share are added only once. An
    /// activation can be added to twice.
    #[inline(always)]
    #[must_use]
    pub fn with(self, rows: &'a [usize]) -> Self {
        let Accumulator([mut a, mut b, mut c, mut d]) = self.sum;
        for &row in rows {
            let Accumulator(row) = &self.weights[row];
            (a, b, c, d) = (a + row[0], b + row[1], c + row[2], d + row[3]);
        }
        let [latest, earlier, unused] = self.groups;
        assert!(unused.is_empty(), "an activation can be added to only twice");
        Self { groups: [rows, latest, earlier], sum: Accumulator([a, b, c, d]), ..self }
    }

    /// The output, in units of [`LOGIT`].
    #[inline(always)]
    pub fn rating(&self) -> i32 {
        let active = |part: usize| self.sum.0[part].max(i16x8::ZERO);
        let (first, second) = (active(0) - active(2), active(1) - active(3));
        (first.dot(i16x8::ONE) + second.dot(i16x8::ONE)).reduce_add()
    }

    /// The output.
    #[inline(always)]
    pub fn logit(&self) -> f32 {
        self.rating() as f32 / LOGIT
    }

    /// The logistic function of the output.
    #[inline(always)]
    pub fn chance(&self) -> f32 {
        chance(self.rating())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_that_could_overflow_are_refused() {
        let is_read = |weight| SparseNet::<1, 1, 20>::try_from(vec![weight; UNITS]).is_ok();
        assert_eq!([1638, 1639, -1639].map(is_read), [true, false, false]);
    }
}
