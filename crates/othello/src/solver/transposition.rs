//! The transposition table. Whole boards are kept, so none is mistaken for another.

use super::MAX_SCORE;
use crate::{Board, Square};

/// The depth and selectivity of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SearchLevel {
    /// Moves ahead. It reaches the end if that is the number of empty squares.
    pub depth: u8,
    /// A place in [`PROBCUT_THRESHOLDS`](super::PROBCUT_THRESHOLDS), or
    /// [`NO_SELECTIVITY`](super::NO_SELECTIVITY).
    pub selectivity: u8,
}

const NO_MOVE: u8 = 64;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    level: SearchLevel,
    lower: i8,
    upper: i8,
    best: u8,
}

impl Entry {
    const EMPTY: Self = Self {
        level: SearchLevel { depth: 0, selectivity: 0 },
        lower: -MAX_SCORE as i8,
        upper: MAX_SCORE as i8,
        best: NO_MOVE,
    };

    /// The bit of the move that was best, or 0.
    #[inline(always)]
    pub(super) fn best(self) -> u64 {
        1u64.checked_shl(self.best.into()).unwrap_or(0)
    }

    /// The bounds that hold for a search with this level.
    #[inline(always)]
    pub(super) fn bounds(self, level: SearchLevel) -> (i32, i32) {
        let holds = self.level.depth >= level.depth && self.level.selectivity >= level.selectivity;
        if holds { (self.lower.into(), self.upper.into()) } else { (-MAX_SCORE, MAX_SCORE) }
    }
}

const WAYS: usize = 3;

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Bucket {
    boards: [Board; WAYS],
    entries: [Entry; WAYS],
}

impl Bucket {
    #[inline(always)]
    fn find(&self, board: Board) -> Option<usize> {
        let differs = |kept: &Board| (kept.own ^ board.own) | (kept.other ^ board.other);
        self.boards.iter().position(|kept| differs(kept) == 0)
    }
}

pub(super) struct TranspositionTable(Vec<Bucket>);

impl TranspositionTable {
    /// A table of `2^bits` buckets.
    pub(super) fn new(bits: u32) -> Self {
        let empty = Board { own: 0, other: 0 };
        Self(vec![Bucket { boards: [empty; WAYS], entries: [Entry::EMPTY; WAYS] }; 1 << bits])
    }

    #[inline(always)]
    fn place(&self, board: Board) -> usize {
        let mixed = u128::from(board.own ^ 0x9e37_79b9_7f4a_7c15)
            * u128::from(board.other ^ 0xc2b2_ae3d_27d4_eb4f);
        (((mixed >> 64) as u64 ^ mixed as u64) >> 20) as usize & (self.0.len() - 1)
    }

    #[inline(always)]
    pub(super) fn bucket(&self, board: Board) -> &Bucket {
        &self.0[self.place(board)]
    }

    #[inline(always)]
    pub(super) fn probe(&self, board: Board) -> Entry {
        let bucket = self.bucket(board);
        bucket.find(board).map_or(Entry::EMPTY, |way| bucket.entries[way])
    }

    /// Keeps the `value` that a search found with the window from `alpha` to `beta`.
    #[inline(always)]
    pub(super) fn store(
        &mut self,
        board: Board,
        level: SearchLevel,
        alpha: i32,
        beta: i32,
        value: i32,
        best: Option<Square>,
    ) {
        let place = self.place(board);
        let bucket = &mut self.0[place];
        let way = bucket.find(board).unwrap_or_else(|| {
            let cheapest =
                (0..WAYS).min_by_key(|&way| bucket.entries[way].level.depth).unwrap_or(0);
            (bucket.boards[cheapest], bucket.entries[cheapest]) = (board, Entry::EMPTY);
            cheapest
        });
        let entry = &mut bucket.entries[way];
        if level < entry.level {
            return;
        }
        if level > entry.level {
            *entry = Entry { level, best: entry.best, ..Entry::EMPTY };
        }
        // Selective searches can contradict each other, and then the later one holds.
        let kept = value as i8;
        if value < beta {
            (entry.lower, entry.upper) = (entry.lower.min(kept), kept);
        }
        if value > alpha {
            (entry.lower, entry.upper) = (kept, entry.upper.max(kept));
            entry.best = best.map_or(entry.best, |square| square.index() as u8);
        }
    }
}
