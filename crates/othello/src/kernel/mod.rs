//! The steps that searches and playouts repeat most, in a version for each kind of processor.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(super) mod indices;
pub(super) mod units;

use self::indices::{Digits, PatternIndices};
use self::units::{HIDDEN, PairWeights, Row};
use crate::{Board, Square};

/// How many games are played side by side.
pub(super) const LANES: usize = 4;

/// A bitboard of each of those games.
pub(super) type Lanes = [u64; LANES];

/// The defaults are the portable path, and every other version gives the same results.
pub(super) trait Kernel: Copy {
    /// Runs `work` as a function of its own, compiled for this processor. Only what is inlined into
    /// it gains, so the closure and all that it calls need `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        board.move_bits()
    }

    /// The discs that a move on this empty square would flip.
    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        board.flips(square)
    }

    /// The board after a legal move.
    #[inline(always)]
    fn after(self, board: Board, square: Square) -> Board {
        board.with_flips(square, self.flips(board, square))
    }

    /// How many discs the side with the `own` discs would flip on the only empty square.
    #[inline(always)]
    fn last_flips(self, own: u64, square: Square) -> i32 {
        self.flips(Board { own, other: !own ^ square.bit() }, square).count_ones() as i32
    }

    /// The set bit that has `skipped` others below it; 0 if there is none.
    #[inline(always)]
    fn nth(self, mut bits: u64, skipped: u32) -> u64 {
        for _ in 0..skipped {
            bits &= bits.wrapping_sub(1);
        }
        bits & bits.wrapping_neg()
    }

    #[inline(always)]
    fn lane_moves(self, own: Lanes, other: Lanes) -> Lanes {
        std::array::from_fn(|lane| self.moves(Board { own: own[lane], other: other[lane] }))
    }

    /// The new `own` and `other` after each game's move. `placed` is its bit, or 0 for a pass.
    #[inline(always)]
    fn lane_play(self, own: Lanes, other: Lanes, placed: Lanes) -> (Lanes, Lanes) {
        let boards: [Board; LANES] = std::array::from_fn(|lane| {
            let board = Board { own: own[lane], other: other[lane] };
            match placed[lane] {
                0 => board.pass(),
                bit => self.after(board, Square::first(bit)),
            }
        });
        (boards.map(|board| board.own), boards.map(|board| board.other))
    }

    /// The indices for the other side after a move.
    #[inline(always)]
    fn indices_after(
        self,
        indices: &PatternIndices,
        square: Square,
        flips: u64,
        digits: &Digits,
    ) -> PatternIndices {
        indices.after(square, flips, digits)
    }

    /// The weighted sums of a net's hidden layer. They wrap around.
    #[inline(always)]
    fn weigh(self, inputs: &Row, weights: &PairWeights) -> [i32; HIDDEN] {
        let mut sums = [0i32; HIDDEN];
        for (pair, weights) in inputs.0.as_chunks::<2>().0.iter().zip(&weights.0) {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                let product = |side: usize| i32::from(pair[side]) * i32::from(weights[side]);
                *sum = sum.wrapping_add(product(0)).wrapping_add(product(1));
            }
        }
        sums
    }

    /// Starts to load an item into the cache.
    #[inline(always)]
    fn prefetch<T>(self, _item: &T) {}
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Kernel for Portable {
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Works out an expression with the quickest kernel that this processor has.
macro_rules! with_kernel {
    (|$kernel:ident| $work:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some($kernel) = ggzbot_core::cpu::Avx2::detect() {
                break 'chosen $work;
            }
            let $kernel = $crate::kernel::Portable;
            break 'chosen $work;
        }
    };
}
pub(super) use with_kernel;

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use ggzbot_core::BotRng;

    use super::*;

    fn agrees_with_the_portable_path(kernel: impl Kernel) {
        let mut rng = BotRng::seeded(1);
        for _ in 0..2000 {
            // From thin to nearly full, so that runs of every length turn up.
            let other = [rng.bits() & rng.bits(), rng.bits(), rng.bits() | rng.bits(), !0];
            let other = other.map(|bits| bits & (rng.bits() | rng.bits() | rng.bits()));
            let own = other.map(|bits| rng.bits() & !bits);
            let moves = Portable.lane_moves(own, other);
            assert_eq!(kernel.lane_moves(own, other), moves);
            let skipped = rng.below(8) as u32;
            let placed = moves.map(|bits| Portable.nth(bits, skipped));
            assert_eq!(moves.map(|bits| kernel.nth(bits, skipped)), placed);
            assert_eq!(
                kernel.lane_play(own, other, placed),
                Portable.lane_play(own, other, placed)
            );
            for lane in 0..LANES {
                let board = Board { own: own[lane], other: other[lane] };
                assert_eq!(kernel.moves(board), moves[lane], "{board:?}");
                for at in Square::each(board.empties()) {
                    assert_eq!(kernel.flips(board, at), board.flips(at), "{board:?} {at}");
                    assert_eq!(
                        kernel.last_flips(board.own, at),
                        Portable.last_flips(board.own, at)
                    );
                }
            }
        }
    }

    fn evaluates_as_the_portable_path(kernel: impl Kernel) {
        let mut rng = BotRng::seeded(2);
        let digits = &Digits::new(from_fn(|_| from_fn(|_| rng.bits() as i16)));
        for empties in 1..60 {
            let inputs = Row(from_fn(|_| rng.bits() as i16));
            let weights = PairWeights(from_fn(|_| from_fn(|_| from_fn(|_| rng.bits() as i16))));
            assert_eq!(kernel.weigh(&inputs, &weights), Portable.weigh(&inputs, &weights));
            let board = Board::random(empties, &mut rng);
            for at in board.moves() {
                let updated = kernel.indices_after(
                    &PatternIndices::of(board, digits),
                    at,
                    board.flips(at),
                    digits,
                );
                assert_eq!(updated, PatternIndices::of(board.after(at), digits));
            }
        }
    }

    #[test]
    fn this_processors_kernel_agrees_with_the_portable_path() {
        with_kernel!(|kernel| agrees_with_the_portable_path(kernel));
    }

    #[test]
    fn every_kernel_updates_indices_and_weighs_units_alike() {
        evaluates_as_the_portable_path(Portable);
        with_kernel!(|kernel| evaluates_as_the_portable_path(kernel));
    }
}
