//! A perceptron with one layer of logistic units. ndarray trains it; play evaluates it in a fixed
//! order, so that every processor gets the same result.

use ggzbot_core::BotRng;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::training::Adam;

pub const MOST_HIDDEN: usize = 64;
const BATCH: usize = 128;

#[inline]
pub fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-x))
}

/// What the output means, and so how it is trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Output {
    /// By least squares.
    Number,
    /// By cross-entropy.
    Chance,
}

impl Output {
    #[inline]
    fn of(self, sum: f32) -> f32 {
        if self == Self::Chance { logistic(sum) } else { sum }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    output: Output,
    hidden: usize,
    /// Rows of `hidden` numbers: one for each input, the units' biases, and their weights in the
    /// output. Then the output's bias.
    weights: Vec<f32>,
}

impl Network {
    pub fn new(inputs: usize, hidden: usize, output: Output, rng: &mut BotRng) -> Self {
        let hidden = hidden.clamp(1, MOST_HIDDEN);
        let weights = (0..=(inputs + 2) * hidden).map(|_| rng.around_zero(0.3)).collect();
        Self { output, hidden, weights }
    }

    /// Whether it has this shape, and weights with which no sum overflows.
    pub fn fits(&self, inputs: usize, output: Output) -> bool {
        (1..=MOST_HIDDEN).contains(&self.hidden)
            && self.weights.len() == (inputs + 2) * self.hidden + 1
            && self.weights.iter().all(|weight| weight.abs() < 1e6)
            && self.output == output
    }

    /// The inputs' rows, the biases, the output's weights and its bias.
    #[inline]
    fn parts(&self) -> (&[f32], &[f32], &[f32], f32) {
        let (rows, rest) = self.weights.split_at(self.weights.len() - 2 * self.hidden - 1);
        (rows, &rest[..self.hidden], &rest[self.hidden..][..self.hidden], rest[2 * self.hidden])
    }

    /// `inputs` are places and values; those left out are 0.
    #[inline]
    pub fn evaluate(&self, inputs: &[(usize, f32)]) -> f32 {
        let (rows, biases, outputs, bias) = self.parts();
        let sums = &mut [0.0; MOST_HIDDEN][..self.hidden];
        sums.copy_from_slice(biases);
        for &(place, value) in inputs {
            let row = rows.get(place * self.hidden..).unwrap_or_default();
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += value * weight);
        }
        let units = sums.iter().zip(outputs);
        self.output.of(units.fold(bias, |total, (&sum, weight)| total + logistic(sum) * weight))
    }

    /// The slope of the mean loss for each weight, by backpropagation.
    fn slopes(&self, inputs: &Array2<f32>, targets: &Array1<f32>) -> Option<Vec<f32>> {
        let (rows, biases, outputs, bias) = self.parts();
        let rows = ArrayView2::from_shape((inputs.ncols(), self.hidden), rows).ok()?;
        let outputs = ArrayView1::from(outputs);
        let units = (inputs.dot(&rows) + ArrayView1::from(biases)).mapv_into(logistic);
        let answers = (units.dot(&outputs) + bias).mapv_into(|sum| self.output.of(sum));
        let errors = (answers - targets) / targets.len() as f32;
        let blame = &units * (1.0 - &units) * outputs * errors.view().insert_axis(Axis(1));
        let slopes = inputs.t().dot(&blame).into_iter().chain(blame.sum_axis(Axis(0)));
        Some(slopes.chain(units.t().dot(&errors)).chain([errors.sum()]).collect())
    }
}

/// A network in training.
pub struct Pupil {
    pub network: Network,
    inputs: usize,
    adam: Adam,
    rng: BotRng,
}

impl Pupil {
    pub fn new(inputs: usize, hidden: usize, output: Output, mut rng: BotRng) -> Self {
        let network = Network::new(inputs, hidden, output, &mut rng);
        Self { adam: Adam::new(network.weights.len()), network, inputs, rng }
    }

    /// One pass over examples and their targets, in a new order.
    pub fn study<T: Copy, I: IntoIterator<Item = (usize, f32)>>(
        &mut self,
        examples: &[(T, f32)],
        encode: impl Fn(T) -> I,
        rate: f32,
    ) {
        let mut order = examples.to_vec();
        self.rng.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            let mut inputs = Array2::zeros((batch.len(), self.inputs));
            for (mut row, &(example, _)) in inputs.rows_mut().into_iter().zip(batch) {
                encode(example).into_iter().for_each(|(place, value)| row[place] = value);
            }
            let targets = batch.iter().map(|&(_, target)| target).collect();
            if let Some(slopes) = self.network.slopes(&inputs, &targets) {
                self.adam.step(&mut self.network.weights, &slopes, rate);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_core::Seed;
    use ndarray::array;

    use super::*;

    #[test]
    fn backpropagation_agrees_with_differences_of_the_evaluation() {
        let (inputs, targets) = (array![[1.0, 0.0, 0.5], [0.0, 2.0, 1.0]], array![1.0, 0.0]);
        for output in [Output::Number, Output::Chance] {
            let loss = |network: &Network| {
                let losses = inputs.rows().into_iter().zip(&targets).map(|(row, &target)| {
                    let answer =
                        network.evaluate(&row.iter().copied().enumerate().collect::<Vec<_>>());
                    match output {
                        Output::Number => (answer - target).powi(2) / 2.0,
                        Output::Chance => -(1.0 - (answer - target).abs()).ln(),
                    }
                });
                losses.sum::<f32>() / 2.0
            };
            let network = Network::new(3, 4, output, &mut BotRng::new(Seed::new(1)));
            let slopes = network.slopes(&inputs, &targets).unwrap();
            assert_eq!(slopes.len(), network.weights.len());
            for (place, slope) in slopes.into_iter().enumerate() {
                let [less, more] = [-0.01, 0.01].map(|step| {
                    let mut moved = network.clone();
                    moved.weights[place] += step;
                    loss(&moved)
                });
                assert!(((more - less) / 0.02 - slope).abs() < 1e-4, "{output:?} {place}");
            }
        }
    }

    #[test]
    fn it_learns_exclusive_or() {
        let mut pupil = Pupil::new(2, 4, Output::Chance, BotRng::new(Seed::new(1)));
        let examples = [([0., 0.], 0.), ([0., 1.], 1.), ([1., 0.], 1.), ([1., 1.], 0.)];
        let encode = |[a, b]: [f32; 2]| [(0, a), (1, b)];
        (0..1000).for_each(|_| pupil.study(&examples, encode, 0.05));
        for (example, target) in examples {
            assert!((pupil.network.evaluate(&encode(example)) - target).abs() < 0.1);
        }
    }
}
