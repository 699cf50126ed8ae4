//! From features to the rows of a net.

/// Numbers the rows of one-hot features, each after those of the one before. The field is the next
/// free row.
///
/// ```
/// use ggzbot_ai::net::{FeatureIndexer, flag};
///
/// let (trumps, is_leading, tricks_left) = (9, true, 4);
/// let mut indexer = FeatureIndexer(0);
/// let rows = [indexer.row([(trumps, 6), flag(is_leading)]), indexer.row([(tricks_left, 14)])];
/// assert_eq!((rows, indexer.0), ([11, 16], 26));
/// ```
pub struct FeatureIndexer(pub usize);

impl FeatureIndexer {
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

    /// Like [`FeatureIndexer::row`], but the next feature gets the same rows.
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
