//! The integers of the net's first two layers.

pub(crate) const UNITS: usize = 32;
pub(crate) const HIDDEN: usize = 16;

/// The units of a row fill a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row(pub [i16; UNITS]);

impl Row {
    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        for unit in 0..UNITS {
            self.0[unit] = self.0[unit].saturating_add(other.0[unit]);
        }
    }

    /// The squares of the positive units, less their 16 lowest bits.
    #[inline(always)]
    pub(crate) fn activated(mut self) -> Self {
        for unit in &mut self.0 {
            let positive = i32::from((*unit).max(0));
            *unit = ((positive * i32::from(*unit)) >> 16) as i16;
        }
        self
    }
}

/// By pair of inputs, then by hidden unit.
#[repr(align(64))]
pub(crate) struct PairWeights(pub [[[i16; 2]; HIDDEN]; UNITS / 2]);
