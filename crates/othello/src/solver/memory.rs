//! What is known of boards that were searched before. Whole boards are kept, so none is mistaken.

use super::MOST;
use crate::{Board, Square};

/// How hard a search looked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Effort {
    /// Moves ahead. It reaches the end if that is the number of empty squares.
    pub depth: u8,
    /// A place in [`CAUTIONS`](super::CAUTIONS), or [`CERTAIN`](super::CERTAIN).
    pub caution: u8,
}

const NO_MOVE: u8 = 64;

#[derive(Clone, Copy)]
pub(super) struct Note {
    effort: Effort,
    lower: i8,
    upper: i8,
    best: u8,
}

impl Note {
    const BLANK: Self = Self {
        effort: Effort { depth: 0, caution: 0 },
        lower: -MOST as i8,
        upper: MOST as i8,
        best: NO_MOVE,
    };

    /// The bit of the move that was best, or 0.
    #[inline(always)]
    pub(super) fn best(self) -> u64 {
        1u64.checked_shl(self.best.into()).unwrap_or(0)
    }

    /// The bounds that hold for a search with this effort.
    #[inline(always)]
    pub(super) fn bounds(self, effort: Effort) -> (i32, i32) {
        let holds = self.effort.depth >= effort.depth && self.effort.caution >= effort.caution;
        if holds { (self.lower.into(), self.upper.into()) } else { (-MOST, MOST) }
    }
}

const WAYS: usize = 3;

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Bucket {
    boards: [Board; WAYS],
    notes: [Note; WAYS],
}

impl Bucket {
    #[inline(always)]
    fn find(&self, board: Board) -> Option<usize> {
        let differs = |kept: &Board| (kept.own ^ board.own) | (kept.other ^ board.other);
        self.boards.iter().position(|kept| differs(kept) == 0)
    }
}

pub(super) struct Memory(Vec<Bucket>);

impl Memory {
    /// A table of `2^bits` buckets.
    pub(super) fn new(bits: u32) -> Self {
        let empty = Board { own: 0, other: 0 };
        Self(vec![Bucket { boards: [empty; WAYS], notes: [Note::BLANK; WAYS] }; 1 << bits])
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
    pub(super) fn recall(&self, board: Board) -> Note {
        let bucket = self.bucket(board);
        bucket.find(board).map_or(Note::BLANK, |way| bucket.notes[way])
    }

    /// Keeps the `value` that a search found with the window from `alpha` to `beta`.
    #[inline(always)]
    pub(super) fn keep(
        &mut self,
        board: Board,
        effort: Effort,
        (alpha, beta): (i32, i32),
        (value, best): (i32, Option<Square>),
    ) {
        let place = self.place(board);
        let bucket = &mut self.0[place];
        let way = bucket.find(board).unwrap_or_else(|| {
            let cheapest = (0..WAYS).min_by_key(|&way| bucket.notes[way].effort.depth).unwrap_or(0);
            (bucket.boards[cheapest], bucket.notes[cheapest]) = (board, Note::BLANK);
            cheapest
        });
        let note = &mut bucket.notes[way];
        if effort < note.effort {
            return;
        }
        if effort > note.effort {
            *note = Note { effort, best: note.best, ..Note::BLANK };
        }
        // Selective searches can contradict each other, and then the later one holds.
        let kept = value as i8;
        if value < beta {
            (note.lower, note.upper) = (note.lower.min(kept), kept);
        }
        if value > alpha {
            (note.lower, note.upper) = (kept, note.upper.max(kept));
            note.best = best.map_or(note.best, |square| square.index() as u8);
        }
    }
}
