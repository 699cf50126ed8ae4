//! The transposition table, which threads can share. Whole boards are kept, so none is mistaken for
//! another.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use super::MAX_SCORE;
use crate::{Board, Square};

/// The depth and selectivity of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SearchLevel {
    /// Moves ahead. It reaches the end if that is the number of empty squares.
    pub depth: u8,
    /// From 0, which prunes most, to [`NO_SELECTIVITY`](super::NO_SELECTIVITY).
    pub selectivity: u8,
}

#[inline(always)]
pub(super) fn hash(board: Board) -> usize {
    let mixed = u128::from(board.own ^ 0x9e37_79b9_7f4a_7c15)
        * u128::from(board.other ^ 0xc2b2_ae3d_27d4_eb4f);
    (((mixed >> 64) as u64 ^ mixed as u64) >> 20) as usize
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

    /// A board with a move has a depth of at most 62, and there are four selectivities.
    #[inline(always)]
    fn pack(self) -> u32 {
        let level = self.level.depth << 2 | self.level.selectivity;
        u32::from_le_bytes([level, self.lower as u8, self.upper as u8, self.best])
    }

    #[inline(always)]
    fn unpack(bits: u32) -> Self {
        let [level, lower, upper, best] = bits.to_le_bytes();
        let level = SearchLevel { depth: level >> 2, selectivity: level & 3 };
        Self { level, lower: lower as i8, upper: upper as i8, best }
    }

    /// The bit of the move that was best, or 0.
    #[inline(always)]
    pub(super) fn best(self) -> u64 {
        1u64.checked_shl(self.best.into()).unwrap_or(0)
    }

    /// The result of a search with this level and window, if the entry makes that needless.
    #[inline(always)]
    pub(super) fn cutoff(self, level: SearchLevel, alpha: i32, beta: i32) -> Option<i32> {
        match self.bounds(level) {
            (lower, upper) if lower >= beta || lower == upper => Some(lower),
            (_, upper) => Some(upper).filter(|&upper| upper <= alpha),
        }
    }

    /// The bounds that hold for a search with this level.
    #[inline(always)]
    pub(super) fn bounds(self, level: SearchLevel) -> (i32, i32) {
        let holds = self.level.depth >= level.depth && self.level.selectivity >= level.selectivity;
        if holds { (self.lower.into(), self.upper.into()) } else { (-MAX_SCORE, MAX_SCORE) }
    }
}

const WAYS: usize = 3;

/// One cache line, under a sequence lock.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Bucket {
    boards: [[AtomicU64; 2]; WAYS],
    entries: [AtomicU32; WAYS],
    /// It is odd during a write.
    version: AtomicU32,
}

impl Bucket {
    #[inline(always)]
    fn find(&self, board: Board) -> Option<usize> {
        let differs = |[own, other]: &[AtomicU64; 2]| {
            (own.load(Relaxed) ^ board.own) | (other.load(Relaxed) ^ board.other)
        };
        self.boards.iter().position(|kept| differs(kept) == 0)
    }

    #[inline(always)]
    fn entry(&self, way: usize) -> Entry {
        Entry::unpack(self.entries[way].load(Relaxed))
    }
}

pub(super) struct TranspositionTable {
    buckets: Vec<Bucket>,
    /// The squares that are taken at the root. A board that lacks one is left from an earlier move.
    taken: u64,
}

impl TranspositionTable {
    /// A table of `2^bits` buckets.
    pub(super) fn new(bits: u32) -> Self {
        Self {
            buckets: std::iter::repeat_with(Bucket::default).take(1 << bits).collect(),
            taken: 0,
        }
    }

    /// Lets the boards that cannot follow from this one be replaced first.
    pub(super) fn set_root(&mut self, board: Board) {
        self.taken = !board.empties();
    }

    pub(super) fn bits(&self) -> u32 {
        self.buckets.len().ilog2()
    }

    #[inline(always)]
    pub(super) fn bucket(&self, board: Board) -> &Bucket {
        &self.buckets[hash(board) & (self.buckets.len() - 1)]
    }

    /// It finds nothing in a bucket that is being written.
    #[inline(always)]
    pub(super) fn probe(&self, board: Board) -> Entry {
        let bucket = self.bucket(board);
        let version = bucket.version.load(Acquire);
        let Some(way) = bucket.find(board) else { return Entry::EMPTY };
        let entry = bucket.entry(way);
        fence(Acquire);
        if bucket.version.load(Relaxed) == version && version & 1 == 0 {
            entry
        } else {
            Entry::EMPTY
        }
    }

    /// Keeps the `value` that a search found with the window from `alpha` to `beta`, unless another
    /// thread is writing the same bucket.
    #[inline(always)]
    pub(super) fn store(
        &self,
        board: Board,
        level: SearchLevel,
        alpha: i32,
        beta: i32,
        value: i32,
        best: Option<Square>,
    ) {
        let bucket = self.bucket(board);
        let version = bucket.version.load(Relaxed) & !1;
        if bucket.version.compare_exchange(version, version | 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let known = bucket.find(board).map(|way| (way, bucket.entry(way)));
        let (way, mut entry) = known.unwrap_or_else(|| {
            let worth = |way: &usize| {
                let [own, other] = &bucket.boards[*way];
                let can_follow = self.taken & !(own.load(Relaxed) | other.load(Relaxed)) == 0;
                bucket.entry(*way).level.depth * u8::from(can_follow)
            };
            let cheapest = (0..WAYS).min_by_key(worth).unwrap_or(0);
            bucket.boards[cheapest][0].store(board.own, Relaxed);
            bucket.boards[cheapest][1].store(board.other, Relaxed);
            (cheapest, Entry::EMPTY)
        });
        if level > entry.level {
            entry = Entry { level, best: entry.best, ..Entry::EMPTY };
        }
        // Selective searches can contradict each other, and then the later one holds.
        let kept = value as i8;
        if level == entry.level && value < beta {
            (entry.lower, entry.upper) = (entry.lower.min(kept), kept);
        }
        if level == entry.level && value > alpha {
            (entry.lower, entry.upper) = (kept, entry.upper.max(kept));
            entry.best = best.map_or(entry.best, |square| square.index() as u8);
        }
        bucket.entries[way].store(entry.pack(), Relaxed);
        bucket.version.store(version.wrapping_add(2), Release);
    }
}
