//! Ridge regression of the pattern weights, by stochastic gradient descent.

use ggzbot_core::BotRng;

use super::self_play::Example;
use crate::kernel::{Kernel, with_kernel};
use crate::models::Patterns;
use crate::models::patterns::{
    ACTIVE, COEFFICIENT_SCALE, CURVE_HEIGHT, CURVES, active_rows, curves, row_count,
};

/// The step of a rare row in the first pass.
const FIRST_STEP: f32 = 0.007;
/// Rows that are used more often than this take ever smaller steps.
const COMMON: f32 = 300.0;
/// Draws each row toward zero, as so many examples would.
const RIDGE: f32 = 30.0;

/// The coefficients of one weight, in discs. They fill a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f32; CURVES]);

pub(super) struct Regression(Vec<Row>);

#[inline(always)]
fn rows_of(kernel: impl Kernel, example: &Example) -> [u32; ACTIVE] {
    let board = example.board;
    active_rows(board, [kernel.moves(board), kernel.moves(board.pass())])
}

impl Regression {
    pub(super) fn new() -> Self {
        Self(vec![Row([0.0; CURVES]); row_count()])
    }

    pub(super) fn patterns(&self) -> Patterns {
        Patterns::new(|row, curve| (self.0[row].0[curve] * COEFFICIENT_SCALE as f32).round() as i16)
    }

    /// Goes on from the present weights, with steps that shrink from pass to pass.
    pub(super) fn learn(&mut self, mut examples: Vec<Example>, passes: u32, rng: &mut BotRng) {
        let mut counts = vec![0u32; self.0.len()];
        with_kernel!(|kernel| kernel.run(
            #[inline(always)]
            || for example in &examples {
                for row in rows_of(kernel, example) {
                    counts[row as usize] += 1;
                }
            }
        ));
        for pass in 0..passes {
            let rate = FIRST_STEP * (passes - pass) as f32 / passes as f32;
            let step_and_decay = |&count: &u32| {
                let step = rate / (1.0 + count as f32 / COMMON).sqrt();
                [step, 1.0 - step * RIDGE / count.max(1) as f32]
            };
            let steps: Vec<_> = counts.iter().map(step_and_decay).collect();
            rng.shuffle(&mut examples);
            with_kernel!(|kernel| self.descend(kernel, &examples, &steps));
        }
    }

    /// `steps` has each row's step size, and the share of it that the ridge leaves at each use.
    fn descend(&mut self, kernel: impl Kernel, examples: &[Example], steps: &[[f32; 2]]) {
        let heights: Vec<_> = (0..=64)
            .map(|empties| curves(empties).map(|height| height as f32 / CURVE_HEIGHT as f32))
            .collect();
        kernel.run(
            #[inline(always)]
            || {
                for example in examples {
                    let rows = rows_of(kernel, example);
                    let heights = heights[example.board.empties().count_ones() as usize];
                    let mut sums = [0.0; CURVES];
                    for row in rows {
                        let coefficients = self.0[row as usize].0;
                        for curve in 0..CURVES {
                            sums[curve] += coefficients[curve];
                        }
                    }
                    let value: f32 =
                        sums.iter().zip(heights).map(|(sum, height)| sum * height).sum();
                    let error = example.target - value;
                    for row in rows {
                        let ([step, kept], mut coefficients) =
                            (steps[row as usize], self.0[row as usize].0);
                        for curve in 0..CURVES {
                            coefficients[curve] =
                                kept * coefficients[curve] + step * error * heights[curve];
                        }
                        self.0[row as usize].0 = coefficients;
                    }
                }
            },
        );
    }
}
