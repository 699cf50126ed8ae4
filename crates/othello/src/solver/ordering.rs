//! Which moves to try first.

use arrayvec::ArrayVec;

use super::{MAX_SCORE, Node, Search};
use crate::board::{C_SQUARES, CORNERS, INNER_COLUMNS, X_SQUARES};
use crate::kernel::Kernel;
use crate::models::DISC;
use crate::{Board, Square};

/// An order that needs no work: the corners, the plain squares, and those next to a corner.
pub(super) const BY_SQUARE: [u64; 3] =
    [CORNERS, !(CORNERS | X_SQUARES | C_SQUARES), X_SQUARES | C_SQUARES];

/// A move that waits to be tried. The lowest rank goes first.
#[derive(Clone, Copy)]
pub(super) struct RankedMove {
    pub flips: u64,
    pub rank: i32,
    /// The evaluation of the board that it leads to.
    pub estimate: Option<i16>,
    pub square: Square,
}

pub(super) type MoveList = ArrayVec<RankedMove, 64>;

/// Most lists are left after one move, so they are not sorted ahead.
#[inline(always)]
pub(super) fn pop_best(ranked: &mut MoveList) -> Option<RankedMove> {
    let mut first = i64::MAX;
    for (place, candidate) in ranked.iter().enumerate() {
        first = first.min(i64::from(candidate.rank) << 8 | place as i64);
    }
    ranked.swap_pop(usize::from(first as u8))
}

/// The rank of a move by how much choice it leaves: the `replies` on the `next` board, and the
/// empty squares that may become replies.
#[inline(always)]
pub(super) fn mobility_rank(next: Board, replies: u64, square: Square) -> i32 {
    let inner = next.other & INNER_COLUMNS;
    let beside = inner << 1 | inner >> 1;
    let frontier = beside | (beside | next.other) << 8 | (beside | next.other) >> 8;
    let count = |squares: u64| squares.count_ones() as i32;
    16 * count(replies) + 16 * count(replies & CORNERS) + 4 * count(frontier & next.empties())
        - 8 * count(square.bit() & CORNERS)
        + 4 * count(square.bit() & X_SQUARES)
}

impl<K: Kernel> Search<'_, K> {
    /// Ranks moves by the evaluation, or by a shallow search where a deep one is to follow. Few
    /// replies count beside that, since they make the proof small.
    #[inline(always)]
    pub(super) fn rank(&mut self, node: &Node, moves: u64, depth: u32, alpha: i32) -> MoveList {
        let (shallow, weight) = match depth == node.empties() {
            true => (depth.saturating_sub(18) / 3, 30),
            false => (depth.saturating_sub(11) / 3, 2),
        };
        // Moves that are hopeless by so many discs need no order among themselves.
        let hopeless = 12 - alpha.min(MAX_SCORE);
        let mut ranked = MoveList::new();
        for square in Square::each(moves) {
            let flips = self.kernel.flips(node.board, square);
            let next = node.after(self.kernel, square, flips);
            self.kernel.prefetch(self.table.bucket(next.board));
            let estimate = (shallow == 0).then(|| self.evaluate(&next));
            let value = match estimate {
                Some(estimate) => estimate,
                None => DISC * self.pvs(&next, shallow, -MAX_SCORE - 1, hopeless),
            };
            let mobility_rank = mobility_rank(next.board, self.kernel.moves(next.board), square);
            let (rank, estimate) =
                (value + weight * mobility_rank, estimate.map(|value| value as i16));
            ranked.push(RankedMove { flips, rank, estimate, square });
        }
        ranked
    }
}
