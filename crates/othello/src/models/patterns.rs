//! The linear evaluation: a weight for each configuration of each pattern, and for both sides' mobility.

use std::sync::OnceLock;

use ggzbot_ai::model::Model;
use serde::{Deserialize, Serialize};

use super::shapes::{DIGITS, MIRROR_ROWS, PATTERNS, PLACES, place};
use super::{MOBILITIES, STAGES, mobility};
use crate::Board;
use crate::kernel::indices::PatternIndices;

/// A disc in the unit of a stored coefficient.
pub(crate) const COEFFICIENT_SCALE: i32 = super::DISC / CURVE_HEIGHT;
/// The height of a curve.
pub(crate) const CURVE_HEIGHT: i32 = 16;

/// A weight changes over the game as a sum of so many curves, each with its own coefficient.
pub(crate) const CURVES: usize = 16;
/// The rows that count on one board: its patterns, the two mobilities, and a constant.
pub(crate) const ACTIVE: usize = PATTERNS + 3;

/// The curves' heights with so many empty squares: a constant, wide and narrow peaks, and peaks
/// whose sign tells who is due the last move. A rare configuration thus learns from the whole game,
/// and a common one can differ from stage to stage.
pub(crate) fn curves(empties: u32) -> [i32; CURVES] {
    let at = empties.clamp(4, 52) as i32;
    let peak = |centre: i32, reach: i32| {
        (CURVE_HEIGHT - CURVE_HEIGHT * (at - centre).abs() / reach).max(0)
    };
    let sign = if empties.is_multiple_of(2) { 1 } else { -1 };
    std::array::from_fn(|curve| match curve as i32 {
        0 => CURVE_HEIGHT,
        wide @ 1..=4 => peak(4 + 16 * (wide - 1), 16),
        narrow @ 5..=11 => peak(4 + 8 * (narrow - 5), 8),
        parity => sign * peak(4 + 16 * (parity - 12), 16) / 2,
    })
}

pub(crate) fn row_count() -> usize {
    MIRROR_ROWS.rows + 2 * MOBILITIES + STAGES
}

/// `moves` are those of the side to move and of the other.
#[inline(always)]
pub(crate) fn active_rows(board: Board, moves: [u64; 2]) -> [u32; ACTIVE] {
    let (indices, mirror_rows, mut rows) =
        (PatternIndices::of(board, &DIGITS), &*MIRROR_ROWS, [0; ACTIVE]);
    for (pattern, row) in rows.iter_mut().enumerate().take(PATTERNS) {
        *row = mirror_rows.row[place(&indices, pattern)];
    }
    let stage = 2 * MOBILITIES + board.empties().count_ones() as usize;
    let further = [mobility(moves[0]), MOBILITIES + mobility(moves[1]), stage];
    rows[PATTERNS..].copy_from_slice(&further.map(|row| (mirror_rows.rows + row) as u32));
    rows
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Patterns {
    /// By curve, then by row.
    coefficients: [Vec<i16>; CURVES],
    /// By the number of empty squares. Each is worked out when it is first needed.
    #[serde(skip, default = "no_stages")]
    stages: [OnceLock<Stage>; STAGES],
}

fn no_stages() -> [OnceLock<Stage>; STAGES] {
    [const { OnceLock::new() }; STAGES]
}

/// The weights for one number of empty squares.
struct Stage {
    patterns: Box<[i16; PLACES]>,
    mobility: [[i16; MOBILITIES]; 2],
    constant: i16,
}

impl Model for Patterns {
    const KIND: &'static str = "othello/patterns";

    fn is_sound(&self) -> bool {
        self.coefficients.iter().all(|curve| curve.len() == row_count())
    }
}

impl Patterns {
    pub(crate) fn new(coefficient: impl Fn(usize, usize) -> i16) -> Self {
        let of_curve = |curve| (0..row_count()).map(|row| coefficient(row, curve)).collect();
        Self { coefficients: std::array::from_fn(of_curve), stages: no_stages() }
    }

    /// The expected final lead of the side to move. `moves` are its own and the other side's.
    #[inline(always)]
    pub(crate) fn value(&self, board: Board, indices: &PatternIndices, moves: [u64; 2]) -> i32 {
        let empties = board.empties().count_ones();
        let stage = self.stages[empties as usize].get_or_init(|| self.stage(empties));
        let mut sum = i32::from(stage.constant)
            + i32::from(stage.mobility[0][mobility(moves[0])])
            + i32::from(stage.mobility[1][mobility(moves[1])]);
        for pattern in 0..PATTERNS {
            sum += i32::from(stage.patterns[place(indices, pattern)]);
        }
        sum
    }

    #[cold]
    fn stage(&self, empties: u32) -> Stage {
        let mut sums = vec![0; row_count()];
        let curves = curves(empties).into_iter().zip(&self.coefficients);
        for (height, coefficients) in curves.filter(|&(height, _)| height != 0) {
            for (sum, &coefficient) in sums.iter_mut().zip(coefficients) {
                *sum += height * i32::from(coefficient);
            }
        }
        let weight = |row: usize| sums[row].clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let patterns: Box<[i16]> =
            MIRROR_ROWS.row.iter().map(|&row| weight(row as usize)).collect();
        let further = |row: usize| weight(MIRROR_ROWS.rows + row);
        Stage {
            patterns: patterns.try_into().unwrap_or_else(|_| unreachable!("a row for each place")),
            mobility: [0, MOBILITIES]
                .map(|start| std::array::from_fn(|moves| further(start + moves))),
            constant: further(2 * MOBILITIES + empties as usize),
        }
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_core::BotRng;

    use super::*;
    use crate::symmetry::Symmetry;

    #[test]
    fn every_image_of_a_board_has_the_value_that_training_sees() {
        let coefficient = |row: usize, curve: usize| ((row * 31 + curve * 17) % 101) as i16 - 50;
        let (patterns, mut rng) = (Patterns::new(coefficient), BotRng::seeded(1));
        let moves = |board: Board| [board.move_bits(), board.pass().move_bits()];
        for empties in [3, 17, 30, 55] {
            let board = Board::random(empties, &mut rng);
            let weight = |row: u32| -> i32 {
                let term = |(curve, height)| height * i32::from(coefficient(row as usize, curve));
                curves(empties).into_iter().enumerate().map(term).sum()
            };
            let trained: i32 = active_rows(board, moves(board)).map(weight).iter().sum();
            for image in Symmetry::all().map(|symmetry| symmetry.of_board(board)) {
                let value =
                    patterns.value(image, &PatternIndices::of(image, &DIGITS), moves(image));
                assert_eq!(value, trained);
            }
        }
    }
}
