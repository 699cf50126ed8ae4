//! The transposition table, for positions between tricks.

use crate::pile::CardId;

/// Bounds on the lead in the tricks to come.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// Never 0 for a position.
    key: u64,
    pub low: i16,
    pub high: i16,
    pub lead: Option<u8>,
    tricks: u8,
}

/// Each position has two places. A new one takes that of the smaller search.
pub(super) struct TranspositionTable {
    pairs: Vec<[Entry; 2]>,
    shift: u32,
}

impl TranspositionTable {
    /// Big enough for a search of so many tricks. Twelve get 256 MiB, if they may.
    pub(super) fn new(tricks: u8, most_bytes: usize) -> Self {
        let most_bits = (most_bytes / size_of::<[Entry; 2]>()).max(1).ilog2();
        let bits = (2 * u32::from(tricks) + 1).min(most_bits).clamp(2, 23);
        Self { pairs: vec![Default::default(); 1 << bits], shift: 64 - bits }
    }

    #[inline(always)]
    fn place(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64) -> Option<Entry> {
        self.pairs[self.place(key)].iter().find(|entry| entry.key == key).copied()
    }

    #[inline(always)]
    pub(super) fn store(
        &mut self,
        key: u64,
        tricks: u8,
        [low, high]: [i16; 2],
        lead: Option<CardId>,
    ) {
        let place = self.place(key);
        let [first, second] = &mut self.pairs[place];
        let takes_first = first.key == key || second.key != key && first.tricks <= tricks;
        let entry = if takes_first { first } else { second };
        *entry = Entry { key, low, high, lead: lead.map(|id| id as u8), tricks };
    }
}
