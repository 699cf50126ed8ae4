//! The patterns of the evaluation: groups of squares, each read as one index.
//!
//! A square is a digit in balanced ternary: 1 for the side to move, -1 for the other and 0 if it
//! is empty. So the other side's indices are the negatives, and one table serves both.

use std::sync::LazyLock;

use crate::symmetry::Symmetry;
use crate::{Board, Square};

/// Each shape is laid on the board in all its distinct images. Stored models depend on this list.
const SHAPES: [&[u8]; 11] = [
    &[0, 1, 2, 3, 4, 8, 9, 10, 11, 12],  // two by five in a corner
    &[0, 1, 2, 3, 4, 5, 6, 7, 9, 14],    // an edge with its X-squares
    &[0, 2, 3, 4, 5, 7, 10, 11, 12, 13], // the middle of an edge, two deep, with the corners
    &[0, 1, 2, 8, 9, 10, 16, 17, 18],    // three by three in a corner
    &[8, 9, 10, 11, 12, 13, 14, 15],     // the second row
    &[16, 17, 18, 19, 20, 21, 22, 23],   // the third
    &[24, 25, 26, 27, 28, 29, 30, 31],   // the fourth
    &[0, 9, 18, 27, 36, 45, 54, 63],     // the diagonals of eight squares
    &[1, 10, 19, 28, 37, 46, 55],        // of seven
    &[2, 11, 20, 29, 38, 47],            // of six
    &[3, 12, 21, 30, 39],                // of five
];

pub(crate) const PATTERNS: usize = 46;
/// The patterns, filled up to whole vectors.
const WIDTH: usize = 48;
/// Room before and after the places of a table, by which any `i16` stays inside it unchecked.
const MARGIN: usize = 1 << 15;

const fn covered(shape: &[u8], symmetry: Symmetry) -> u64 {
    let (mut squares, mut digit) = (0, 0);
    while digit < shape.len() {
        squares |= 1 << symmetry.of_index(shape[digit]);
        digit += 1;
    }
    squares
}

const fn configurations(shape: &[u8]) -> usize {
    3usize.pow(shape.len() as u32)
}

struct Layout {
    /// What a disc of the side to move adds to each pattern's index.
    digits: [[i16; WIDTH]; 64],
    /// Where a table keeps each pattern's index 0.
    centres: [usize; PATTERNS],
    end: usize,
}

const LAYOUT: Layout = {
    let mut layout = Layout { digits: [[0; WIDTH]; 64], centres: [0; PATTERNS], end: MARGIN };
    let (mut pattern, mut number) = (0, 0);
    while number < SHAPES.len() {
        let (shape, mut image) = (SHAPES[number], 0);
        while image < Symmetry::COUNT {
            let mut first = 0;
            while covered(shape, Symmetry(first)) != covered(shape, Symmetry(image)) {
                first += 1;
            }
            if first == image {
                let mut digit = 0;
                while digit < shape.len() {
                    let square = Symmetry(image).of_index(shape[digit]) as usize;
                    layout.digits[square][pattern] = 3i16.pow(digit as u32);
                    digit += 1;
                }
                layout.centres[pattern] = layout.end + configurations(shape) / 2;
                pattern += 1;
            }
            image += 1;
        }
        (layout.end, number) = (layout.end + configurations(shape), number + 1);
    }
    assert!(pattern == PATTERNS);
    layout
};

/// The length of a table with a place for every configuration of every shape.
pub(super) const PLACES: usize = LAYOUT.end + MARGIN;

static DIGITS: [PatternIndices; 64] = {
    let (mut digits, mut square) = ([PatternIndices([0; WIDTH]); 64], 0);
    while square < 64 {
        digits[square] = PatternIndices(LAYOUT.digits[square]);
        square += 1;
    }
    digits
};

/// The index of each pattern on one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct PatternIndices([i16; WIDTH]);

impl PatternIndices {
    #[inline(always)]
    pub(crate) fn of(board: Board) -> Self {
        let mut indices = Self([0; WIDTH]);
        indices.add(board.own, 1);
        indices.add(board.other, -1);
        indices
    }

    /// The indices for the other side after a move.
    #[inline(always)]
    pub(crate) fn after(&self, square: Square, flips: u64) -> Self {
        let mut indices = *self;
        indices.add_one(square, 1);
        indices.add(flips, 2);
        indices.pass()
    }

    #[inline(always)]
    pub(crate) fn pass(mut self) -> Self {
        for number in &mut self.0 {
            *number = number.wrapping_neg();
        }
        self
    }

    /// Where a table keeps this pattern's configuration.
    #[inline(always)]
    pub(super) fn place(&self, pattern: usize) -> usize {
        const CENTRES: [usize; PATTERNS] = LAYOUT.centres;
        CENTRES[pattern].wrapping_add_signed(self.0[pattern].into())
    }

    #[inline(always)]
    fn add(&mut self, squares: u64, times: i16) {
        for square in Square::each(squares) {
            self.add_one(square, times);
        }
    }

    #[inline(always)]
    fn add_one(&mut self, square: Square, times: i16) {
        let digits = &DIGITS[square.index()].0;
        for (number, digit) in self.0.iter_mut().zip(digits) {
            *number = number.wrapping_add(digit.wrapping_mul(times));
        }
    }
}

/// Numbers the configurations so that mirror images, which must weigh the same, share a row.
pub(super) struct MirrorRows {
    /// By place; 0 in the margins.
    pub row: Vec<u32>,
    pub rows: usize,
}

pub(super) static MIRROR_ROWS: LazyLock<MirrorRows> = LazyLock::new(|| {
    let (mut row, mut rows) = (vec![0; MARGIN], 0);
    for shape in SHAPES {
        let keeps_shape =
            |symmetry: &Symmetry| covered(shape, *symmetry) == covered(shape, Symmetry(0));
        let digit_of = |square: u8| shape.iter().position(|&other| other == square).unwrap_or(0);
        let powers = |symmetry: Symmetry| -> Vec<usize> {
            shape.iter().map(|&at| 3usize.pow(digit_of(symmetry.of_index(at)) as u32)).collect()
        };
        let mirrors: Vec<_> = Symmetry::all().skip(1).filter(keeps_shape).map(powers).collect();
        let start = row.len();
        for number in 0..configurations(shape) {
            let image = |powers: &Vec<usize>| {
                let add_digit =
                    |(rest, sum): (usize, usize), power| (rest / 3, sum + rest % 3 * power);
                powers.iter().copied().fold((number, 0), add_digit).1
            };
            let twin = mirrors.iter().map(image).find(|&image| image < number);
            row.push(twin.map_or(rows as u32, |twin| row[start + twin]));
            rows += usize::from(twin.is_none());
        }
    }
    row.resize(PLACES, 0);
    MirrorRows { row, rows }
});

#[cfg(test)]
mod tests {
    use ggzbot_core::BotRng;

    use super::*;

    #[test]
    fn updated_indices_equal_those_read_off_the_board() {
        let mut rng = BotRng::seeded(1);
        for empties in 1..60 {
            let board = Board::random(empties, &mut rng);
            for at in board.moves() {
                let updated = PatternIndices::of(board).after(at, board.flips(at));
                assert_eq!(updated, PatternIndices::of(board.after(at)));
            }
        }
    }
}
