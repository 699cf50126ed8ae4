//! The groups of squares that the linear evaluation reads.

use std::sync::LazyLock;

use crate::kernel::indices::{Digits, MARGIN, PatternIndices, WIDTH, configurations};
use crate::symmetry::Symmetry;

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

const fn covered(shape: &[u8], symmetry: Symmetry) -> u64 {
    let (mut squares, mut digit) = (0, 0);
    while digit < shape.len() {
        squares |= 1 << symmetry.of_index(shape[digit]);
        digit += 1;
    }
    squares
}

struct Layout {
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

pub(super) static DIGITS: Digits = Digits::new(LAYOUT.digits);

/// Where a table keeps this pattern's configuration.
#[inline(always)]
pub(super) fn place(indices: &PatternIndices, pattern: usize) -> usize {
    const CENTRES: [usize; PATTERNS] = LAYOUT.centres;
    CENTRES[pattern].wrapping_add_signed(indices.get(pattern).into())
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
