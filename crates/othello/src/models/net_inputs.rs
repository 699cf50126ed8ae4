//! What the net sees of a board. Stored models depend on these lists.
//!
//! It looks at the board in each of its eight images. An image picks one row of weights for the
//! discs on each shape, and one for each side's moves near a corner.

use super::{FEWEST_EMPTIES, MOBILITIES, STAGES, mobility};
use crate::Board;
use crate::kernel::indices::{Digits, MARGIN, PatternIndices, WIDTH, configurations};
use crate::symmetry::Symmetry;

const SHAPES: [&[u8]; 5] = [
    &[0, 9, 18, 27, 36, 45, 54, 63],      // a long diagonal
    &[0, 1, 2, 3, 4, 5, 6, 7, 9],         // an edge with an X-square
    &[0, 1, 2, 3, 8, 9, 10, 16, 17],      // a corner
    &[2, 3, 4, 5, 10, 11, 12, 13, 14],    // the middle of an edge, two deep
    &[9, 10, 11, 17, 18, 19, 20, 26, 27], // from an X-square to the centre
];
/// The squares on which it sees the moves.
const MOVE_SQUARES: [u8; 11] = [0, 1, 2, 3, 4, 9, 10, 11, 12, 18, 19];
const MOVE_SETS: usize = 1 << MOVE_SQUARES.len();

pub(crate) const IMAGES: usize = Symmetry::COUNT as usize;
/// The rows that one image picks, beside the common ones.
pub(crate) const IMAGE_ROWS: usize = SHAPES.len() + 2;

/// The rows begin with the stages, the two sides' mobilities, and their sets of moves.
pub(crate) const COMMON_ROWS: usize = STAGES + 2 * MOBILITIES;
/// The first row of each shape, and the end of the last.
const STARTS: [usize; SHAPES.len() + 1] = {
    let (mut starts, mut shape) = ([COMMON_ROWS + 2 * MOVE_SETS; SHAPES.len() + 1], 0);
    while shape < SHAPES.len() {
        starts[shape + 1] = starts[shape] + configurations(SHAPES[shape]);
        shape += 1;
    }
    starts
};
pub(crate) const ROWS: usize = STARTS[SHAPES.len()];

#[inline(always)]
const fn centre(shape: usize) -> usize {
    STARTS[shape] + (STARTS[shape + 1] - STARTS[shape]) / 2
}

/// A table with so many spare rows in front, and of that length, needs no check of its bounds.
pub(super) const PADDING: usize = MARGIN - centre(0);
pub(super) const PADDED_ROWS: usize = PADDING + centre(SHAPES.len() - 1) + MARGIN;

pub(crate) static DIGITS: Digits = {
    let (mut digits, mut pattern) = ([[0; WIDTH]; 64], 0);
    while pattern < IMAGES * SHAPES.len() {
        let (shape, image) = (SHAPES[pattern / IMAGES], Symmetry((pattern % IMAGES) as u8));
        let mut digit = 0;
        while digit < shape.len() {
            digits[image.of_index(shape[digit]) as usize][pattern] = 3i16.pow(digit as u32);
            digit += 1;
        }
        pattern += 1;
    }
    Digits::new(digits)
};

/// By a byte's place in a bitboard and its value: its bits in each image's set of moves.
static MOVE_BITS: [[[u16; IMAGES]; 256]; 8] = {
    let (mut bits, mut item) = ([[[0; IMAGES]; 256]; 8], 0);
    while item < 256 * IMAGES * MOVE_SQUARES.len() {
        let (byte, image, bit) = (item % 256, item / 256 % IMAGES, item / 256 / IMAGES);
        let square = Symmetry(image as u8).of_index(MOVE_SQUARES[bit]) as usize;
        bits[square / 8][byte][image] |= (byte as u16 >> (square % 8) & 1) << bit;
        item += 1;
    }
    bits
};

#[inline(always)]
fn move_sets(moves: u64) -> [u16; IMAGES] {
    let mut sets = [0; IMAGES];
    for (byte, bits) in moves.to_le_bytes().into_iter().zip(&MOVE_BITS) {
        for (set, bits) in sets.iter_mut().zip(&bits[usize::from(byte)]) {
            *set |= bits;
        }
    }
    sets
}

/// The rows that count on one board.
pub(crate) struct Inputs<'a> {
    /// Those that count in every image.
    pub common: [usize; 3],
    indices: &'a PatternIndices,
    move_sets: [[u16; IMAGES]; 2],
}

impl<'a> Inputs<'a> {
    /// `moves` are those of the side to move and of the other.
    #[inline(always)]
    pub(crate) fn new(board: Board, indices: &'a PatternIndices, moves: [u64; 2]) -> Self {
        let empties = board.empties().count_ones();
        // It has not learned the last stages, so the nearest of the same parity stands in.
        let common = [
            empties.max(FEWEST_EMPTIES + empties % 2) as usize,
            STAGES + mobility(moves[0]),
            STAGES + MOBILITIES + mobility(moves[1]),
        ];
        Self { common, indices, move_sets: [move_sets(moves[0]), move_sets(moves[1])] }
    }

    /// One of an image's rows, in a table that has `padding` in front.
    #[inline(always)]
    pub(crate) fn row(&self, image: usize, number: usize, padding: usize) -> usize {
        match number.checked_sub(SHAPES.len()) {
            None => (padding + centre(number))
                .wrapping_add_signed(self.indices.get(number * IMAGES + image).into()),
            Some(side) => {
                padding + COMMON_ROWS + side * MOVE_SETS + usize::from(self.move_sets[side][image])
            }
        }
    }
}
