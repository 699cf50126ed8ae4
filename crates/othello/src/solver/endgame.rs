//! The last moves, searched exactly and without the evaluation.
//!
//! Each function asks whether the score is above `alpha`, and answers with a bound on that side.

use arrayvec::ArrayVec;

use super::ordering::{RankedMove, mobility_rank, pop_best};
use super::transposition::SearchLevel;
use super::{MAX_SCORE, NO_SELECTIVITY, Search, stability};
use crate::board::CORNERS;
use crate::kernel::Kernel;
use crate::{Board, Square};

/// With no more empty squares than this, sorting the moves costs more than it saves.
const UNSORTED: u32 = 5;
/// So near the end, stable discs are only counted where the other side has so many to spare.
const SPARE_DISCS: i32 = 8;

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
        let (odd, mut floor) = (odd_quadrants(board), alpha);
        loop {
            let bound = self.null_window(board, floor, odd);
            if bound <= floor || bound >= beta {
                return bound;
            }
            floor = bound;
        }
    }

    #[inline(always)]
    fn null_window(&mut self, board: Board, alpha: i32, odd: u64) -> i32 {
        if board.empties().count_ones() <= UNSORTED {
            self.by_parity(board, alpha, odd)
        } else {
            self.fastest_first(board, alpha, odd)
        }
    }

    /// Tries first the moves that leave the fewest answers.
    #[inline(always)]
    fn fastest_first(&mut self, board: Board, alpha: i32, odd: u64) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let empties = board.empties().count_ones();
                self.kernel.prefetch(self.endgame_table.bucket(board));
                if let Some(bound) = stability::cutoff(board, alpha, SPARE_DISCS) {
                    return bound;
                }
                let moves = self.moves(board);
                if moves == 0 {
                    return match self.moves(board.pass()) {
                        0 => board.score(),
                        _ => -self.fastest_first(board.pass(), !alpha, odd),
                    };
                }
                let level = SearchLevel { depth: empties as u8, selectivity: NO_SELECTIVITY };
                let entry = self.endgame_table.probe(board);
                match entry.bounds(level) {
                    (lower, _) if lower > alpha => return lower,
                    (_, upper) if upper <= alpha => return upper,
                    _ => {}
                }
                let mut ranked = ArrayVec::<RankedMove, 16>::new();
                for square in Square::each(moves) {
                    let flips = self.kernel.flips(board, square);
                    let next = board.with_flips(square, flips);
                    let rank = mobility_rank(next, self.kernel.moves(next), square)
                        - 4 * i32::from(odd & square.bit() != 0)
                        - 1000 * i32::from(entry.best() == square.bit());
                    ranked.push(RankedMove { flips, rank, square });
                }
                let mut best = (-MAX_SCORE - 1, None);
                while let Some(RankedMove { flips, square, .. }) = pop_best(&mut ranked) {
                    let next = board.with_flips(square, flips);
                    let value = -self.null_window(next, !alpha, odd ^ quadrant(square));
                    if value > best.0 {
                        best = (value, Some(square));
                        if value > alpha {
                            break;
                        }
                    }
                }
                self.endgame_table.store(board, level, alpha, alpha + 1, best.0, best.1);
                best.0
            },
        )
    }

    /// Tries first the moves in odd quadrants.
    #[inline(always)]
    fn by_parity(&mut self, board: Board, alpha: i32, odd: u64) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if let Some(bound) = stability::cutoff(board, alpha, SPARE_DISCS) {
                    return bound;
                }
                let mut moves = self.moves(board);
                if moves == 0 {
                    return match self.moves(board.pass()) {
                        0 => board.score(),
                        _ => -self.by_parity(board.pass(), !alpha, odd),
                    };
                }
                // The last three moves are tried square by square, which knows no overlooked one.
                let leaves_three = board.empties().count_ones() == 4
                    && board.empties() & u64::from(self.rules.overlooks_a1) == 0;
                let mut best = -MAX_SCORE;
                while moves != 0 {
                    let square = Square::first(prefer(prefer(moves, odd), CORNERS));
                    moves ^= square.bit();
                    let (next, odd) = (self.kernel.after(board, square), odd ^ quadrant(square));
                    best = best.max(-match leaves_three {
                        true => self.last_three(next, !alpha, odd),
                        false => self.by_parity(next, !alpha, odd),
                    });
                    if best > alpha {
                        break;
                    }
                }
                best
            },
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
