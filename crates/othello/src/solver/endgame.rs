//! The last moves, searched exactly and without the evaluation.
//!
//! Each function asks whether the score is above `alpha`, and answers with a bound on that side.

use super::ordering::mobility_rank;
use super::{MAX_SCORE, Search, stability};
use crate::board::CORNERS;
use crate::kernel::Kernel;
use crate::{Board, Square};

/// With no more empty squares than this, sorting the moves costs more than it saves.
const UNSORTED: u32 = 5;
/// So near the end, stable discs are only counted where the other side has so many to spare.
const SPARE_DISCS: i32 = 8;

/// What a move flips, and the moves that it leaves.
#[derive(Clone, Copy)]
struct Child {
    flips: u64,
    replies: u64,
}

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

#[inline(always)]
fn quadrant(square: Square) -> u64 {
    QUADRANTS[square.index() / 32 * 2 + square.index() % 8 / 4]
}

/// The quadrants with an odd number of empty squares. Who moves there tends to move there last.
#[inline(always)]
fn odd_quadrants(board: Board) -> u64 {
    let mut odd = 0;
    for quadrant in QUADRANTS {
        odd |= quadrant * u64::from((quadrant & board.empties()).count_ones() % 2);
    }
    odd
}

impl<K: Kernel> Search<'_, K> {
    /// The score within a window of any width.
    #[inline(always)]
    pub(super) fn solve_endgame(&mut self, board: Board, alpha: i32, beta: i32) -> i32 {
        let (odd, moves, mut floor) = (odd_quadrants(board), self.moves(board), alpha);
        loop {
            let bound = self.null_window(board, moves, floor, odd);
            if bound <= floor || bound >= beta {
                return bound;
            }
            floor = bound;
        }
    }

    #[inline(always)]
    fn null_window(&mut self, board: Board, moves: u64, alpha: i32, odd: u64) -> i32 {
        let may_overlook = board.empties() & u64::from(self.rules.overlooks_a1) != 0;
        match board.empties().count_ones() {
            empties if empties > UNSORTED => self.fastest_first(board, moves, alpha, odd),
            5 if !may_overlook => self.last_five(board, moves, alpha, odd),
            _ => self.by_parity(board, moves, alpha, odd),
        }
    }

    /// For a side that has no move.
    #[inline(always)]
    fn pass(&mut self, board: Board, alpha: i32, odd: u64) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || match self.moves(board.pass()) {
                0 => board.score(),
                moves => -self.null_window(board.pass(), moves, !alpha, odd),
            },
        )
    }

    /// Tries first the moves that leave the fewest answers.
    #[inline(always)]
    fn fastest_first(&mut self, board: Board, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if let Some(bound) = stability::cutoff(board, alpha, SPARE_DISCS) {
                    return bound;
                }
                if moves == 0 {
                    return self.pass(board, alpha, odd);
                }
                let known = self.endgame_table.probe(board);
                if i32::from(known.lower) > alpha {
                    return known.lower.into();
                } else if i32::from(known.upper) <= alpha {
                    return known.upper.into();
                }
                // Only the first few need an order: if none of them cuts, hardly any move does.
                let mut children = [Child { flips: 0, replies: 0 }; 16];
                let mut first = [i32::MAX; 3];
                for (place, square) in Square::each(moves).enumerate() {
                    let flips = self.kernel.flips(board, square);
                    let next = board.with_flips(square, flips);
                    if next.empties().count_ones() > UNSORTED {
                        self.kernel.prefetch(self.endgame_table.slot(next));
                    }
                    let replies = self.kernel.moves(next);
                    children[place % 16] = Child { flips, replies };
                    let rank = mobility_rank(next, replies, square)
                        - 4 * i32::from(odd & square.bit() != 0);
                    let mut key = rank << 6 | square.index() as i32;
                    for kept in &mut first {
                        (*kept, key) = (key.min(*kept), key.max(*kept));
                    }
                }
                let (mut best, mut untried) = (-MAX_SCORE, moves);
                while untried != 0 && best <= alpha {
                    let ranked = if first[0] == i32::MAX { untried } else { 1 << (first[0] & 63) };
                    let square = Square::first(ranked);
                    (untried, first) = (untried ^ square.bit(), [first[1], first[2], i32::MAX]);
                    let place = (moves & (square.bit() - 1)).count_ones() as usize;
                    let Child { flips, replies } = children[place % 16];
                    let (next, odd) = (board.with_flips(square, flips), odd ^ quadrant(square));
                    best =
                        best.max(-self.null_window(next, self.rules.allowed(replies), !alpha, odd));
                }
                self.endgame_table.store(known, alpha, best);
                best
            },
        )
    }

    #[inline(always)]
    fn by_parity(&mut self, board: Board, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                self.each_by_parity(
                    board,
                    moves,
                    alpha,
                    odd,
                    #[inline(always)]
                    |this, next, odd| this.null_window(next, this.moves(next), !alpha, odd),
                )
            },
        )
    }

    /// It makes no further call but at a pass, and knows no overlooked move.
    #[inline(always)]
    fn last_five(&mut self, board: Board, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                if let Some(bound) = stability::cutoff(board, alpha, SPARE_DISCS) {
                    return bound;
                }
                self.each_by_parity(
                    board,
                    moves,
                    alpha,
                    odd,
                    #[inline(always)]
                    |this, next, odd| this.last_four(next, !alpha, odd),
                )
            },
        )
    }

    /// Tries first the moves in odd quadrants. `reply` gives the other side's bound after each.
    #[inline(always)]
    fn each_by_parity(
        &mut self,
        board: Board,
        mut moves: u64,
        alpha: i32,
        odd: u64,
        mut reply: impl FnMut(&mut Self, Board, u64) -> i32,
    ) -> i32 {
        self.nodes += 1;
        if moves == 0 {
            return self.pass(board, alpha, odd);
        }
        let mut best = -MAX_SCORE;
        while moves != 0 && best <= alpha {
            let square = Square::first(prefer(prefer(moves, odd), CORNERS));
            moves ^= square.bit();
            best = best.max(-reply(self, self.kernel.after(board, square), odd ^ quadrant(square)));
        }
        best
    }

    #[inline(always)]
    fn last_four(&mut self, mut board: Board, mut alpha: i32, odd: u64) -> i32 {
        let (mut moves, mut sign) = (self.kernel.moves(board), 1);
        if let Some(bound) = stability::cutoff(board, alpha, SPARE_DISCS) {
            return bound;
        }
        if moves == 0 {
            (moves, sign) = (self.kernel.moves(board.pass()), -1);
            if moves == 0 {
                return board.score();
            }
            (board, alpha) = (board.pass(), !alpha);
        }
        sign * self.each_by_parity(
            board,
            moves,
            alpha,
            odd,
            #[inline(always)]
            |this, next, odd| this.last_three(next, !alpha, odd),
        )
    }

    #[inline(always)]
    fn last_three(&mut self, mut board: Board, mut alpha: i32, odd: u64) -> i32 {
        let empties = board.empties();
        for sign in [1, -1] {
            self.nodes += 1;
            let (mut best, mut untried) = (-MAX_SCORE - 1, empties);
            while untried != 0 {
                let square = Square::first(prefer(untried, odd));
                untried ^= square.bit();
                let flips = self.kernel.flips(board, square);
                if flips != 0 {
                    let rest = empties ^ square.bit();
                    best = best.max(-self.last_two(board.with_flips(square, flips), !alpha, rest));
                    if best > alpha {
                        break;
                    }
                }
            }
            if best >= -MAX_SCORE {
                return sign * best;
            }
            (board, alpha) = (board.pass(), !alpha);
        }
        board.score()
    }

    #[inline(always)]
    fn last_two(&mut self, mut board: Board, mut alpha: i32, empties: u64) -> i32 {
        let (a, b) = (Square::first(empties), Square::first(empties & empties.wrapping_sub(1)));
        for sign in [1, -1] {
            self.nodes += 1;
            let mut best = -MAX_SCORE - 1;
            for (square, last) in [(a, b), (b, a)] {
                let flips = self.kernel.flips(board, square);
                if flips != 0 {
                    best = best.max(-self.last_one(board.other ^ flips, last));
                    if best > alpha {
                        break;
                    }
                }
            }
            if best >= -MAX_SCORE {
                return sign * best;
            }
            (board, alpha) = (board.pass(), !alpha);
        }
        board.score()
    }

    /// The score of the side with the `own` discs, when only `square` is empty.
    #[inline(always)]
    fn last_one(&mut self, own: u64, square: Square) -> i32 {
        self.nodes += 1;
        let lead = 2 * own.count_ones() as i32 - 63;
        match self.kernel.last_flips(own, square) {
            0 => match self.kernel.last_flips(!own ^ square.bit(), square) {
                0 => lead + lead.signum(),
                flipped => lead - 1 - 2 * flipped,
            },
            flipped => lead + 1 + 2 * flipped,
        }
    }
}

/// Those of the moves that lie on these squares, or else all.
#[inline(always)]
fn prefer(moves: u64, squares: u64) -> u64 {
    std::hint::select_unpredictable(moves & squares == 0, moves, moves & squares)
}
