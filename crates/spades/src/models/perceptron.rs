//! The paper's kind of net: a perceptron with one hidden layer of logistic units. It adds up in a
//! fixed order, so that every processor gets the same result.

use ggzbot_ai::net::{Adam, logistic};
use ggzbot_core::BotRng;
use serde::{Deserialize, Serialize};

pub(crate) const MOST_HIDDEN: usize = 64;
const BATCH: usize = 128;

/// What the output means, and so how it is trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Output {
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
pub(crate) struct Perceptron {
    output: Output,
    hidden: usize,
    /// Rows of `hidden` numbers: one for each input, the units' biases, and their weights in the
    /// output. Then the output's bias.
    weights: Vec<f32>,
}

impl Perceptron {
    fn new(inputs: usize, hidden: usize, output: Output, rng: &mut BotRng) -> Self {
        let hidden = hidden.clamp(1, MOST_HIDDEN);
        let weights = (0..=(inputs + 2) * hidden).map(|_| rng.around_zero(0.3)).collect();
        Self { output, hidden, weights }
    }

    /// Whether it has this shape, and weights with which no sum overflows.
    pub(crate) fn fits(&self, inputs: usize, output: Output) -> bool {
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
    pub(crate) fn evaluate(&self, inputs: &[(usize, f32)]) -> f32 {
        self.forward(inputs, &mut [0.0; MOST_HIDDEN][..self.hidden])
    }

    /// Also leaves the values of the hidden units in `units`.
    #[inline]
    fn forward(&self, inputs: &[(usize, f32)], units: &mut [f32]) -> f32 {
        let (rows, biases, outputs, mut total) = self.parts();
        units.copy_from_slice(biases);
        for &(place, value) in inputs {
            let row = rows.get(place * self.hidden..).unwrap_or_default();
            units.iter_mut().zip(row).for_each(|(sum, weight)| *sum += value * weight);
        }
        for (unit, weight) in units.iter_mut().zip(outputs) {
            *unit = logistic(*unit);
            total += *unit * weight;
        }
        self.output.of(total)
    }

    /// Adds the gradient of one example's loss, times `share`, by backpropagation.
    fn add_gradient(&self, inputs: &[(usize, f32)], target: f32, share: f32, into: &mut [f32]) {
        let (hidden, units) = (self.hidden, &mut [0.0; MOST_HIDDEN][..self.hidden]);
        let error = share * (self.forward(inputs, units) - target);
        let (rows, _, outputs, _) = self.parts();
        for (index, (unit, weight)) in units.iter().zip(outputs).enumerate() {
            let delta = error * weight * unit * (1.0 - unit);
            inputs.iter().for_each(|(place, value)| into[place * hidden + index] += delta * value);
            into[rows.len() + index] += delta;
            into[rows.len() + hidden + index] += error * unit;
        }
        into[rows.len() + 2 * hidden] += error;
    }
}

/// A network in training.
pub(crate) struct PerceptronTrainer {
    pub network: Perceptron,
    adam: Adam,
    rng: BotRng,
}

impl PerceptronTrainer {
    pub(crate) fn new(inputs: usize, hidden: usize, output: Output, mut rng: BotRng) -> Self {
        let network = Perceptron::new(inputs, hidden, output, &mut rng);
        Self { adam: Adam::new(network.weights.len()), network, rng }
    }

    /// One pass over examples and their targets, in a new order.
    pub(crate) fn train_epoch<T: Copy, I: AsRef<[(usize, f32)]>>(
        &mut self,
        examples: &[(T, f32)],
        encode: impl Fn(T) -> I,
        rate: f32,
    ) {
        let mut order = examples.to_vec();
        self.rng.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            let mut gradient = vec![0.0; self.network.weights.len()];
            let share = 1.0 / batch.len() as f32;
            for &(example, target) in batch {
                self.network.add_gradient(encode(example).as_ref(), target, share, &mut gradient);
            }
            self.adam.step(&mut self.network.weights, &gradient, rate);
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn backpropagation_agrees_with_differences_of_the_evaluation() {
        let examples = [([(0, 1.0), (2, 0.5)], 1.0), ([(1, 2.0), (2, 1.0)], 0.0)];
        for output in [Output::Number, Output::Chance] {
            let loss = |network: &Perceptron| {
                let misses = examples.map(|(inputs, target)| network.evaluate(&inputs) - target);
                let losses = misses.map(|miss| match output {
                    Output::Number => miss * miss / 2.0,
                    Output::Chance => -(1.0 - miss.abs()).ln(),
                });
                losses.iter().sum::<f32>() / 2.0
            };
            let network = Perceptron::new(3, 4, output, &mut BotRng::seeded(1));
            let mut gradient = vec![0.0; network.weights.len()];
            for (inputs, target) in examples {
                network.add_gradient(&inputs, target, 0.5, &mut gradient);
            }
            for (place, derivative) in gradient.into_iter().enumerate() {
                let [less, more] = [-0.01, 0.01].map(|step| {
                    let mut moved = network.clone();
                    moved.weights[place] += step;
                    loss(&moved)
                });
                assert!(((more - less) / 0.02 - derivative).abs() < 1e-4, "{output:?} {place}");
            }
        }
    }

    #[test]
    fn it_learns_exclusive_or() {
        let mut trainer = PerceptronTrainer::new(2, 4, Output::Chance, BotRng::seeded(1));
        let examples = [([0., 0.], 0.), ([0., 1.], 1.), ([1., 0.], 1.), ([1., 1.], 0.)];
        let encode = |[a, b]: [f32; 2]| [(0, a), (1, b)];
        (0..1000).for_each(|_| trainer.train_epoch(&examples, encode, 0.05));
        for (example, target) in examples {
            assert!((trainer.network.evaluate(&encode(example)) - target).abs() < 0.1);
        }
    }
}
