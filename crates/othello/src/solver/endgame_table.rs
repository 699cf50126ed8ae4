//! A thread's own table for the last moves. It is small enough to stay in the cache.

use super::MAX_SCORE;
use super::transposition::hash;
use crate::Board;

/// The table has at most 2 to this power of slots: 768 KiB.
const MOST_BITS: u32 = 15;

/// Bounds on the score.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    board: Board,
    pub lower: i8,
    pub upper: i8,
}

impl Slot {
    const fn of(board: Board) -> Self {
        Self { board, lower: -MAX_SCORE as i8, upper: MAX_SCORE as i8 }
    }
}

pub(super) struct EndgameTable(Vec<Slot>);

impl EndgameTable {
    /// A table of `2^bits` slots.
    pub(super) fn new(bits: u32) -> Self {
        Self(vec![Slot::of(Board { own: 0, other: 0 }); 1 << bits])
    }

    /// Makes room for a search to the end from so many empty squares.
    pub(super) fn grow(&mut self, empties: u32) {
        let bits = empties.saturating_sub(4).min(MOST_BITS);
        if self.0.len() < 1 << bits {
            *self = Self::new(bits);
        }
    }

    #[inline(always)]
    fn place(&self, board: Board) -> usize {
        hash(board) & (self.0.len() - 1)
    }

    #[inline(always)]
    pub(super) fn slot(&self, board: Board) -> &Slot {
        &self.0[self.place(board)]
    }

    #[inline(always)]
    pub(super) fn probe(&self, board: Board) -> Slot {
        let slot = *self.slot(board);
        let differs = (slot.board.own ^ board.own) | (slot.board.other ^ board.other);
        std::hint::select_unpredictable(differs == 0, slot, Slot::of(board))
    }

    /// Adds what a search above `alpha` has found to the result of a probe.
    #[inline(always)]
    pub(super) fn store(&mut self, mut slot: Slot, alpha: i32, value: i32) {
        *if value > alpha { &mut slot.lower } else { &mut slot.upper } = value as i8;
        let place = self.place(slot.board);
        self.0[place] = slot;
    }
}
