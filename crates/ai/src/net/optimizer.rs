//! Gradient descent on sparse nets.

use arrayvec::ArrayVec;
use ggzbot_core::{BotRng, cpu};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::sparse::{Accumulator, Activation, MOST_FEATURES, SparseNet, UNITS, weight_limit};

/// The stored weight that stands for 1.
const SCALE: f32 = 64.0;
/// The part of the learning rate by which the weights shrink at each step.
const WEIGHT_DECAY: f32 = 0.05;

/// The gradient of one output of a net by the weights, times a factor.
pub struct Gradient {
    net: usize,
    rows: ArrayVec<u16, MOST_FEATURES>,
    /// 1 for an active unit that raises the output, -1 for one that lowers it, else 0.
    units: [i8; UNITS],
    factor: f32,
}

impl Gradient {
    /// The gradient of a loss, given the loss's derivative by the logit.
    #[must_use]
    pub fn times(self, derivative: f32) -> Self {
        Self { factor: self.factor * derivative, ..self }
    }
}

impl Activation<'_> {
    /// The gradient of the logit. It panics with more active rows than any net may have.
    #[inline(always)]
    pub fn gradient(&self) -> Gradient {
        let sign = |unit: usize| if unit < UNITS / 2 { 1 } else { -1 };
        let (sums, mut rows) = (self.sum.units(), ArrayVec::new());
        self.groups.iter().for_each(|group| rows.extend(group.iter().map(|&row| row as u16)));
        let units = std::array::from_fn(|unit| i8::from(sums[unit] > 0) * sign(unit));
        Gradient { net: self.id, rows, units, factor: 1.0 }
    }
}

/// A model made of [`SparseNet`]s.
pub trait Trainable: Default + Sync {
    /// All of them, always in the same order.
    fn parameters(&mut self) -> Vec<Parameters<'_>>;
}

/// A [`SparseNet`] with the settings of its training.
pub struct Parameters<'a> {
    rows: &'a mut [Accumulator],
    first_id: &'a mut usize,
    rows_a_net: usize,
    weight_limit: f32,
    learning_rate: f32,
    is_coarse: bool,
}

impl<const NETS: usize, const ROWS: usize, const FEATURES: usize> SparseNet<NETS, ROWS, FEATURES> {
    /// The learning rate is that of the first step. It falls evenly to zero.
    pub fn trained_at(&mut self, learning_rate: f32) -> Parameters<'_> {
        Parameters {
            rows: &mut self.rows,
            first_id: &mut self.first_id,
            rows_a_net: ROWS,
            weight_limit: weight_limit(FEATURES).into(),
            learning_rate,
            is_coarse: false,
        }
    }
}

impl Parameters<'_> {
    /// Rounds each trained weight to a multiple of four. That moves a rating by about a sixth of a
    /// logit, and saves a third of the file.
    #[must_use]
    pub fn coarse(self) -> Self {
        Self { is_coarse: true, ..self }
    }
}

/// The weights of one net before they are rounded.
#[derive(Serialize, Deserialize)]
pub(crate) struct FloatNet {
    weights: Vec<f32>,
    #[serde(skip)]
    gradients: Vec<f32>,
    adam: Adam,
    is_used: Vec<bool>,
    weight_limit: f32,
    learning_rate: f32,
}

impl FloatNet {
    #[inline(always)]
    fn descend(&mut self, batch: &[&Gradient], rate: f32) {
        self.gradients.clear();
        self.gradients.resize(self.weights.len(), 0.0);
        let (sums, _) = self.gradients.as_chunks_mut::<UNITS>();
        for gradient in batch {
            let terms = gradient.units.map(|unit| f32::from(unit) * gradient.factor);
            for row in gradient.rows.iter().map(|&row| usize::from(row)) {
                self.is_used[row] = true;
                sums[row].iter_mut().zip(&terms).for_each(|(sum, term)| *sum += term);
            }
        }
        self.adam.step(&mut self.weights, &self.gradients, rate);
        self.weights.iter_mut().for_each(|weight| *weight *= 1.0 - WEIGHT_DECAY * rate);
    }

    #[inline(always)]
    fn quantize(&self, into: &mut [Accumulator]) {
        for (row, weights) in into.iter_mut().zip(self.weights.as_chunks::<UNITS>().0) {
            let mut units = [0; UNITS];
            for (rounded, weight) in units.iter_mut().zip(weights) {
                let scaled = (weight * SCALE).clamp(-self.weight_limit, self.weight_limit);
                // Adding 1.5 * 2^23 leaves the nearest integer in the low bits, faster than a cast.
                *rounded = (scaled + 12_582_912.0).to_bits() as i16;
            }
            *row = Accumulator::new(&units);
        }
    }
}

/// A model in training.
pub(crate) struct Optimizer<M> {
    pub model: M,
    pub nets: Vec<FloatNet>,
}

impl<M: Trainable> Optimizer<M> {
    /// Starts from small random weights.
    pub(crate) fn new(rng: &mut BotRng) -> Self {
        let (mut model, mut nets) = (M::default(), Vec::new());
        for part in model.parameters() {
            *part.first_id = nets.len();
            for rows in part.rows.chunks_mut(part.rows_a_net) {
                let size = rows.len() * UNITS;
                let net = FloatNet {
                    weights: (0..size).map(|_| rng.around_zero(0.1)).collect(),
                    gradients: Vec::new(),
                    adam: Adam::new(size),
                    is_used: vec![false; rows.len()],
                    weight_limit: part.weight_limit,
                    learning_rate: part.learning_rate,
                };
                net.quantize(rows);
                nets.push(net);
            }
        }
        Self { model, nets }
    }

    /// Whether saved nets have the sizes of its own.
    pub(crate) fn fits(&self, saved: &[FloatNet]) -> bool {
        let sizes = |net: &FloatNet| (net.weights.len(), net.is_used.len());
        saved.iter().map(sizes).eq(self.nets.iter().map(sizes))
    }

    /// Goes on from saved nets that [fit](Self::fits).
    pub(crate) fn restore(&mut self, saved: Vec<FloatNet>) {
        self.nets = saved;
        let parts = self.model.parameters().into_iter();
        let rounded = parts.flat_map(|part| part.rows.chunks_mut(part.rows_a_net));
        self.nets.iter().zip(rounded).for_each(|(net, rounded)| net.quantize(rounded));
    }

    /// One step of Adam, on all threads, at a share of each net's learning rate.
    pub(crate) fn step(&mut self, batch: &[Gradient], share: f32) {
        let mut by_net = vec![Vec::new(); self.nets.len()];
        batch.iter().for_each(|gradient| by_net[gradient.net].push(gradient));
        let parts = self.model.parameters().into_iter();
        let rounded: Vec<_> =
            parts.flat_map(|part| part.rows.chunks_mut(part.rows_a_net)).collect();
        let nets = self.nets.par_iter_mut().zip(rounded).zip(by_net);
        nets.with_max_len(1).for_each(|((net, rounded), batch)| {
            cpu::tuned(
                #[inline(always)]
                || {
                    net.descend(&batch, net.learning_rate * share);
                    net.quantize(rounded);
                },
            );
        });
    }

    /// Clears the rows that were never active. They hold only their random start, which would not
    /// deflate.
    pub(crate) fn finish(mut self) -> M {
        let mut is_used = self.nets.iter().flat_map(|net| &net.is_used);
        let coarsen = |weight: i16| (f32::from(weight) / 4.0).round_ties_even() as i16 * 4;
        for part in self.model.parameters() {
            *part.first_id = 0;
            for (row, is_used) in part.rows.iter_mut().zip(&mut is_used) {
                if !is_used {
                    *row = Accumulator::ZERO;
                } else if part.is_coarse {
                    *row = Accumulator::new(&row.units().map(coarsen));
                }
            }
        }
        self.model
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[derive(Default)]
    struct Pair([SparseNet<2, 5, 2>; 2]);

    impl Trainable for Pair {
        fn parameters(&mut self) -> Vec<Parameters<'_>> {
            self.0.iter_mut().map(|net| net.trained_at(0.02)).collect()
        }
    }

    #[test]
    fn each_net_of_each_part_learns_its_own_function() {
        let mut optimizer = Optimizer::<Pair>::new(&mut BotRng::seeded(1));
        let cases = || (0..16).map(|case| (case / 8, case / 4 % 2, [case % 2, 2 + case / 2 % 2]));
        let target = |part: usize, net: usize, [a, b]: [usize; 2]| {
            part as f32 + if (a + b + net).is_multiple_of(2) { 1.0 } else { -2.0 }
        };
        for step in 0..600 {
            let gradient = |(part, net, rows): (usize, usize, [usize; 2])| {
                let output = optimizer.model.0[part].activate(net, &rows[..1]).with(&rows[1..]);
                output.gradient().times(output.logit() - target(part, net, rows))
            };
            let batch: Vec<_> = cases().map(gradient).collect();
            optimizer.step(&batch, 1.0 - step as f32 / 600.0);
        }
        let Pair(parts) = optimizer.finish();
        for (part, net, rows) in cases() {
            let logit = parts[part].activate(net, &rows).logit();
            let error = logit - target(part, net, rows);
            assert!(error.abs() < 0.15, "{part} {net} {rows:?}: {logit}");
            assert_eq!(parts[part].activate(net, &[4]).sum, Accumulator::ZERO);
        }
    }
}
