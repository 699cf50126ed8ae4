//! The evaluation by a small net, whose inputs are updated from move to move.
//!
//! Each image of the board adds up its rows, and squares the units that are positive. The sum over
//! the images is the same for every image of a board. A hidden layer, chosen by the stage of the
//! game, turns it into discs. The large sums are integers, so every processor gets the same value.

use std::array::from_fn;

use ggzbot_ai::model::Model;
use serde::{Deserialize, Serialize};

use super::net_inputs::{IMAGE_ROWS, IMAGES, Inputs, PADDED_ROWS, PADDING, ROWS};
use super::{DISC, STAGES};
use crate::Board;
use crate::kernel::Kernel;
use crate::kernel::indices::PatternIndices;
use crate::kernel::units::{HIDDEN, PairWeights, Row, UNITS};

/// The least value of each hidden unit. The first is linear.
pub(crate) const FLOORS: [f32; HIDDEN] = {
    let mut floors = [0.0; HIDDEN];
    floors[0] = f32::MIN;
    floors
};

/// A hidden layer serves so many numbers of empty squares: the even ones, or the odd ones.
const HEAD_SPAN: usize = 6;
pub(crate) const HEADS: usize = STAGES.div_ceil(HEAD_SPAN) * 2;

/// What stands for 1 in a stored row, in a row or weight in memory, and in a sum of squares.
pub(crate) const STORED_ONE: i16 = 64;
const ONE: i16 = 4096;
const SQUARE_ONE: f32 = ((ONE as i32 * ONE as i32) >> 16) as f32;
/// The discs that an output of 1 stands for.
pub(crate) const OUTPUT_DISCS: f32 = 16.0;

#[inline(always)]
pub(crate) fn head_of(empties: usize) -> usize {
    empties / HEAD_SPAN * 2 + empties % 2
}

/// A hidden layer with its output.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Head {
    /// By input, then by hidden unit.
    pub weights: [[f32; HIDDEN]; UNITS],
    pub biases: [f32; HIDDEN],
    pub outputs: [f32; HIDDEN],
}

/// The net as it is stored.
#[derive(Serialize, Deserialize)]
pub(crate) struct NetWeights {
    pub rows: Vec<[i8; UNITS]>,
    pub heads: [Head; HEADS],
}

impl Model for NetWeights {
    const KIND: &'static str = "othello/net";

    fn is_sound(&self) -> bool {
        self.rows.len() == ROWS
    }
}

struct QuantizedHead {
    weights: PairWeights,
    biases: [f32; HIDDEN],
    outputs: [f32; HIDDEN],
}

/// The net as a search uses it.
pub(crate) struct Net {
    rows: Box<[Row; PADDED_ROWS]>,
    heads: Box<[QuantizedHead; HEADS]>,
}

impl Net {
    pub(crate) fn new(weights: &NetWeights) -> Self {
        let mut rows = vec![Row([0; UNITS]); PADDED_ROWS];
        for (row, stored) in rows[PADDING..].iter_mut().zip(&weights.rows) {
            for (unit, &stored) in row.0.iter_mut().zip(stored) {
                *unit = i16::from(stored) * (ONE / STORED_ONE);
            }
        }
        let sum_one = SQUARE_ONE * f32::from(ONE);
        let quantized = |head: Head| {
            let weight = |input: usize, unit: usize| {
                (head.weights[input][unit] * f32::from(ONE)).round() as i16
            };
            let pair = |pair| from_fn(|unit| from_fn(|side| weight(2 * pair + side, unit)));
            QuantizedHead {
                weights: PairWeights(from_fn(pair)),
                biases: head.biases.map(|bias| bias * sum_one),
                outputs: head.outputs.map(|weight| weight * OUTPUT_DISCS * DISC as f32 / sum_one),
            }
        };
        Self {
            rows: rows.try_into().unwrap_or_else(|_| unreachable!("it was made with this length")),
            heads: Box::new(weights.heads.map(quantized)),
        }
    }

    /// The expected final lead of the side to move. `moves` are its own and the other side's.
    #[inline(always)]
    pub(crate) fn value(
        &self,
        kernel: impl Kernel,
        board: Board,
        indices: &PatternIndices,
        moves: [u64; 2],
    ) -> i32 {
        let inputs = Inputs::new(board, indices, moves);
        let (mut common, mut pooled) = (Row([0; UNITS]), Row([0; UNITS]));
        for row in inputs.common {
            common.add(&self.rows[PADDING + row]);
        }
        for image in 0..IMAGES {
            let mut sum = common;
            for number in 0..IMAGE_ROWS {
                sum.add(&self.rows[inputs.row(image, number, PADDING)]);
            }
            pooled.add(&sum.activated());
        }
        let head = &self.heads[head_of(board.empties().count_ones() as usize)];
        let (sums, mut terms) = (kernel.weigh(&pooled, &head.weights), [0; HIDDEN]);
        for unit in 0..HIDDEN {
            let sum = sums[unit] as f32 + head.biases[unit];
            let active = if sum > FLOORS[unit] { sum } else { FLOORS[unit] };
            terms[unit] = rounded(active * head.outputs[unit]);
        }
        terms.into_iter().fold(0, i32::wrapping_add).clamp(-64 * DISC, 64 * DISC)
    }
}

/// The nearest integer, up to four million. Unlike a cast, it can be done for a vector at once.
#[inline(always)]
fn rounded(value: f32) -> i32 {
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}
