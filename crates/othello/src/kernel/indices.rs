//! Patterns: groups of squares, each read as one index.
//!
//! A square is a digit in balanced ternary: 1 for the side to move, -1 for the other and 0 if it
//! is empty. So the other side's indices are the negatives, and one table serves both.

use crate::{Board, Square};

/// The most patterns of an evaluation. They fill whole vectors.
pub(crate) const WIDTH: usize = 48;
/// Room before and after a pattern's index 0, by which any `i16` stays inside a table unchecked.
pub(crate) const MARGIN: usize = 1 << 15;

pub(crate) const fn configurations(shape: &[u8]) -> usize {
    3usize.pow(shape.len() as u32)
}

/// By square: what a disc of the side to move adds to each pattern's index. A last row of zeros
/// stands for no square.
pub(crate) struct Digits([PatternIndices; 65]);

impl Digits {
    pub(crate) const fn new(by_square: [[i16; WIDTH]; 64]) -> Self {
        let (mut digits, mut square) = ([PatternIndices([0; WIDTH]); 65], 0);
        while square < 64 {
            digits[square] = PatternIndices(by_square[square]);
            square += 1;
        }
        Self(digits)
    }

    /// Those of the first of the squares, which it takes away.
    #[inline(always)]
    pub(crate) fn take_first(&self, squares: &mut u64) -> &PatternIndices {
        let first = squares.trailing_zeros() as usize;
        *squares &= squares.wrapping_sub(1);
        &self.0[first]
    }
}

/// The index of each pattern on one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct PatternIndices([i16; WIDTH]);

impl PatternIndices {
    #[inline(always)]
    pub(crate) fn of(board: Board, digits: &Digits) -> Self {
        let mut indices = Self([0; WIDTH]);
        indices.add(board.own, 1, digits);
        indices.add(board.other, -1, digits);
        indices
    }

    /// The indices for the other side after a move.
    #[inline(always)]
    pub(crate) fn after(mut self, square: Square, flips: u64, digits: &Digits) -> Self {
        self.add(square.bit(), 1, digits);
        self.add(flips, 2, digits);
        self.pass()
    }

    #[inline(always)]
    pub(crate) fn pass(mut self) -> Self {
        for number in &mut self.0 {
            *number = number.wrapping_neg();
        }
        self
    }

    #[inline(always)]
    pub(crate) fn get(&self, pattern: usize) -> i16 {
        self.0[pattern]
    }

    #[inline(always)]
    fn add(&mut self, mut squares: u64, times: i16, digits: &Digits) {
        while squares != 0 {
            for (number, digit) in self.0.iter_mut().zip(&digits.take_first(&mut squares).0) {
                *number = number.wrapping_add(digit.wrapping_mul(times));
            }
        }
    }
}
