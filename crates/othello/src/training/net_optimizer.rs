//! Gradient descent for the net. Its rows learn from each example, and its hidden layers by Adam
//! from each batch.

use std::array::from_fn;

use ggzbot_ai::net::Adam;
use ggzbot_core::BotRng;

use super::self_play::Example;
use crate::kernel::indices::PatternIndices;
use crate::kernel::units::{HIDDEN, UNITS};
use crate::kernel::{Kernel, with_kernel};
use crate::models::STAGES;
use crate::models::net::{FLOORS, HEADS, Head, NetWeights, OUTPUT_DISCS, STORED_ONE, head_of};
use crate::models::net_inputs::{COMMON_ROWS, DIGITS, IMAGE_ROWS, IMAGES, Inputs, ROWS};

const BATCH: usize = 1024;
/// The full step of a rare row, and of a hidden layer.
const ROW_STEP: f32 = 0.4;
const HEAD_STEP: f32 = 0.001;
/// Rows that a board uses more often than this take ever smaller steps.
const COMMON: f32 = 1e-4;
/// An error counts as at most so many discs.
const LARGEST_ERROR: f32 = 16.0;
/// A stored row can hold no more.
const LARGEST_WEIGHT: f32 = i8::MAX as f32 / STORED_ONE as f32;

type Units = [f32; UNITS];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row(Units);

/// The rows that an example uses. The first is also its number of empty squares.
struct Active {
    common: [usize; 3],
    by_image: [[u32; IMAGE_ROWS]; IMAGES],
}

impl Active {
    #[inline(always)]
    fn of(kernel: impl Kernel, &Example { board, .. }: &Example) -> Self {
        let indices = PatternIndices::of(board, &DIGITS);
        let inputs =
            Inputs::new(board, &indices, [kernel.moves(board), kernel.moves(board.pass())]);
        let mut by_image = [[0; IMAGE_ROWS]; IMAGES];
        for (image, rows) in by_image.iter_mut().enumerate() {
            for (number, row) in rows.iter_mut().enumerate() {
                *row = inputs.row(image, number, 0) as u32;
            }
        }
        Self { common: inputs.common, by_image }
    }
}

pub(super) struct NetOptimizer {
    rows: Vec<Row>,
    /// How often each row has been used, and by how many examples.
    uses: Vec<u64>,
    examples: u64,
    heads: Vec<Head>,
    /// For the three parts of each head.
    moments: Vec<[Adam; 3]>,
}

/// Weights to start from. Only the common rows and the heads differ from unit to unit.
pub(super) fn random_weights(rng: &mut BotRng) -> NetWeights {
    let mut around =
        |centre: i32, reach: i32| centre - reach + rng.below(2 * reach as usize + 1) as i32;
    let row = |row| match row {
        ..STAGES => [10; UNITS],
        STAGES..COMMON_ROWS => from_fn(|_| around(0, 3) as i8),
        _ => [0; UNITS],
    };
    let rows = (0..ROWS).map(row).collect();
    let sign = |number: usize| if number.is_multiple_of(2) { 1.0 } else { -1.0 };
    let weight =
        |input, unit, drawn| if unit == 0 { 0.3 * sign(input) } else { drawn as f32 / 1000.0 };
    let head = Head {
        weights: from_fn(|input| from_fn(|unit| weight(input, unit, around(0, 80)))),
        biases: [0.0; HIDDEN],
        outputs: from_fn(|unit| sign(unit) * if unit == 0 { 0.5 } else { 0.3 }),
    };
    NetWeights { rows, heads: [head; HEADS] }
}

#[inline(always)]
fn add_times<const N: usize>(sums: &mut [f32; N], terms: [f32; N], times: f32) {
    let mut result = *sums;
    for place in 0..N {
        result[place] += times * terms[place];
    }
    *sums = result;
}

/// The sum in an order that suits vectors, and is the same on every processor.
#[inline(always)]
fn dot(mut left: [f32; HIDDEN], right: [f32; HIDDEN]) -> f32 {
    for unit in 0..HIDDEN {
        left[unit] *= right[unit];
    }
    for half in [8, 4, 2, 1] {
        for unit in 0..half {
            left[unit] += left[unit + half];
        }
    }
    left[0]
}

impl NetOptimizer {
    pub(super) fn new(start: &NetWeights) -> Self {
        let row = |row: &[i8; UNITS]| Row(row.map(|unit| f32::from(unit) / f32::from(STORED_ONE)));
        Self {
            rows: start.rows.iter().map(row).collect(),
            uses: vec![0; ROWS],
            examples: 0,
            heads: start.heads.to_vec(),
            moments: (0..HEADS).map(|_| [UNITS * HIDDEN, HIDDEN, HIDDEN].map(Adam::new)).collect(),
        }
    }

    pub(super) fn weights(&self) -> NetWeights {
        let row = |row: &Row| row.0.map(|unit| (unit * f32::from(STORED_ONE)).round() as i8);
        NetWeights {
            rows: self.rows.iter().map(row).collect(),
            heads: from_fn(|head| self.heads[head]),
        }
    }

    /// One pass over shuffled examples. `rate` gives the part of the full steps for each part of
    /// the pass, from 0 to 1.
    pub(super) fn learn(&mut self, examples: &[Example], rate: impl Fn(f32) -> f32) {
        with_kernel!(|kernel| kernel.run(
            #[inline(always)]
            || self.descend(kernel, examples, &rate)
        ));
    }

    #[inline(always)]
    fn descend(&mut self, kernel: impl Kernel, examples: &[Example], rate: &dyn Fn(f32) -> f32) {
        let (steps, mut batch) = (self.steps(kernel, examples), Vec::with_capacity(BATCH));
        for (number, chunk) in examples.chunks(BATCH).enumerate() {
            let rate = rate((number * BATCH) as f32 / examples.len() as f32);
            let mut gradients = [Head::default(); HEADS];
            batch.clear();
            for example in chunk {
                batch.push(Active::of(kernel, example));
            }
            for (place, example) in chunk.iter().enumerate() {
                if let Some(next) = batch.get(place + 1) {
                    for &row in next.by_image.as_flattened() {
                        kernel.prefetch(&self.rows[row as usize].0[0]);
                        kernel.prefetch(&self.rows[row as usize].0[UNITS / 2]);
                    }
                }
                self.learn_one(&batch[place], example.target, &steps, rate, &mut gradients);
            }
            let (heads, step) = (self.heads.iter_mut().zip(&gradients), HEAD_STEP * rate);
            for ((head, gradient), [weights, biases, outputs]) in heads.zip(&mut self.moments) {
                weights.step(
                    head.weights.as_flattened_mut(),
                    gradient.weights.as_flattened(),
                    step,
                );
                biases.step(&mut head.biases, &gradient.biases, step);
                outputs.step(&mut head.outputs, &gradient.outputs, step);
            }
        }
        for row in &mut self.rows {
            row.0 = row.0.map(|unit| unit.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT));
        }
    }

    /// Counts a sample of the examples, and gives the full step of each row.
    #[inline(always)]
    fn steps(&mut self, kernel: impl Kernel, examples: &[Example]) -> Vec<f32> {
        for example in &examples[..examples.len().min(200_000)] {
            let Active { common, by_image } = Active::of(kernel, example);
            // A common row is moved by all images at once.
            common.into_iter().for_each(|row| self.uses[row] += (IMAGES * IMAGES) as u64);
            by_image.as_flattened().iter().for_each(|&row| self.uses[row as usize] += 1);
            self.examples += 1;
        }
        let common = COMMON * self.examples.max(1) as f32;
        self.uses.iter().map(|&uses| ROW_STEP / (1.0 + uses as f32 / common).sqrt()).collect()
    }

    #[inline(always)]
    fn learn_one(
        &mut self,
        active: &Active,
        target: f32,
        steps: &[f32],
        rate: f32,
        gradients: &mut [Head],
    ) {
        let (mut common, mut pooled) = ([0.0; UNITS], [0.0; UNITS]);
        for row in active.common {
            add_times(&mut common, self.rows[row].0, 1.0);
        }
        let mut positive = [[0.0; UNITS]; IMAGES];
        for (rows, positive) in active.by_image.iter().zip(&mut positive) {
            let mut sums = common;
            for &row in rows {
                add_times(&mut sums, self.rows[row as usize].0, 1.0);
            }
            for unit in 0..UNITS {
                positive[unit] = if sums[unit] > 0.0 { sums[unit] } else { 0.0 };
                pooled[unit] += positive[unit] * positive[unit];
            }
        }
        let head = head_of(active.common[0]);
        let by_pooled = through_head(&self.heads[head], pooled, target, &mut gradients[head]);
        let mut by_common = [0.0; UNITS];
        for (rows, mut by_sums) in active.by_image.iter().zip(positive) {
            for unit in 0..UNITS {
                by_sums[unit] *= 2.0 * by_pooled[unit];
                by_common[unit] += by_sums[unit];
            }
            for &row in rows {
                add_times(&mut self.rows[row as usize].0, by_sums, -rate * steps[row as usize]);
            }
        }
        for row in active.common {
            add_times(&mut self.rows[row].0, by_common, -rate * steps[row]);
        }
    }
}

/// Adds to the head's gradient, and gives that of its inputs.
#[inline(always)]
fn through_head(head: &Head, inputs: Units, target: f32, gradient: &mut Head) -> Units {
    let mut hidden = head.biases;
    for (input, &weights) in inputs.into_iter().zip(&head.weights) {
        add_times(&mut hidden, weights, input);
    }
    let mut slopes = head.outputs;
    for unit in 0..HIDDEN {
        let is_active = hidden[unit] > FLOORS[unit];
        hidden[unit] = if is_active { hidden[unit] } else { 0.0 };
        slopes[unit] = if is_active { slopes[unit] } else { 0.0 };
    }
    let error = dot(hidden, head.outputs) * OUTPUT_DISCS - target;
    let error = error.clamp(-LARGEST_ERROR, LARGEST_ERROR) / OUTPUT_DISCS;
    add_times(&mut gradient.outputs, hidden, error);
    add_times(&mut gradient.biases, slopes, error);
    let mut by_inputs = [0.0; UNITS];
    for input in 0..UNITS {
        add_times(&mut gradient.weights[input], slopes, error * inputs[input]);
        by_inputs[input] = error * dot(slopes, head.weights[input]);
    }
    by_inputs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::board::CORNERS;
    use crate::models::Evaluation;
    use crate::models::net::Net;
    use crate::training::self_play::errors;

    #[test]
    fn the_net_that_a_search_gets_has_learned_a_rule_for_new_boards() {
        let rng = &mut BotRng::seeded(1);
        let example = |number: u32| {
            let board = Board::random(4 + number % 50, rng);
            let corners = |discs: u64| (discs & CORNERS).count_ones() as f32;
            let lead = 6.0 * (corners(board.own) - corners(board.other));
            Example { board, target: lead + board.moves().count() as f32 }
        };
        let examples: Vec<_> = (0..40_000).map(example).collect();
        let (held_out, examples) = examples.split_at(1000);
        let mut optimizer = NetOptimizer::new(&random_weights(rng));
        let error = |optimizer: &NetOptimizer| -> f64 {
            let net = Evaluation::Net(Net::new(&optimizer.weights()));
            errors(&net, held_out).iter().map(|reading| reading.1).sum()
        };
        let before = error(&optimizer);
        (0..3).for_each(|pass| optimizer.learn(examples, |done| 1.0 - (pass as f32 + done) / 3.0));
        assert!(error(&optimizer) < before / 5.0, "{before} {}", error(&optimizer));
    }
}
