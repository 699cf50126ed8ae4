//! Counting lines of play, which checks and times the move generator.

use crate::kernel::{Kernel, with_kernel};
use crate::{Board, Square};

impl Board {
    /// Counts the lines of play `depth` plies long. A pass is a ply, and a game that ends sooner
    /// counts once.
    pub fn perft(self, depth: u32) -> u64 {
        with_kernel!(|kernel| if depth == 0 { 1 } else { perft(kernel, self, depth) })
    }
}

/// `depth` is at least 1.
#[inline(always)]
fn perft<K: Kernel>(kernel: K, board: Board, depth: u32) -> u64 {
    kernel.run(
        #[inline(always)]
        move || {
            let (moves, mut lines) = (kernel.moves(board), 0);
            if depth == 1 {
                return moves.count_ones().max(1).into();
            }
            if moves == 0 {
                let is_over = kernel.moves(board.pass()) == 0;
                return if is_over { 1 } else { perft(kernel, board.pass(), depth - 1) };
            }
            for square in Square::each(moves) {
                let next = kernel.after(board, square);
                lines += match depth {
                    2 => kernel.moves(next).count_ones().max(1).into(),
                    _ => perft(kernel, next, depth - 1),
                };
            }
            lines
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn perft_gives_the_published_counts() {
        let counts = [4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288];
        assert_eq!((1..=9).map(|depth| Board::START.perft(depth)).collect::<Vec<_>>(), counts);
    }
}
