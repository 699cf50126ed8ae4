//! Gradient descent on a wide net.

use arrayvec::ArrayVec;
use ggzbot_core::{BotRng, cpu};
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::inputs::Inputs;
use super::wide::{
    HEAD_LIMIT, HEAD_SCALE, HIDDEN, Head, ROW_SCALE, Row, Shape, UNIT_LIMIT, WIDTH, WideNet,
};

/// The learning rates at the start.
const ROW_RATE: f32 = 0.002;
const HEAD_RATE: f32 = 0.0005;
/// The part of the learning rate by which an active row shrinks at each step.
const WEIGHT_DECAY: f32 = 0.1;
/// Added to a row's mean gradient, so that a rare row takes smaller steps.
const DAMPING: f32 = 0.1;
/// How slowly a row's mean square of gradients forgets.
const MEMORY: f32 = 0.99;
/// A head's weights, then its biases, then its output weights.
const BIASES: usize = HIDDEN * WIDTH;
const OUTPUTS: usize = BIASES + HIDDEN;
const HEAD_SIZE: usize = OUTPUTS + HIDDEN;

type Units = [f32; WIDTH];

/// Some inputs, and the derivative of a loss by the output for each item.
pub(crate) struct Example {
    pub inputs: Inputs,
    pub derivatives: ArrayVec<f32, { Inputs::MOST_ITEMS }>,
}

/// A wide net in training, with its weights before they are rounded.
///
/// The heads follow Adam. The rows follow RMSProp with one step size for each row, which needs a
/// quarter of the memory traffic.
#[derive(Serialize, Deserialize)]
pub(crate) struct WideOptimizer {
    rows: Vec<f32>,
    /// Of each row's gradients; 0 for a row that was never active.
    mean_squares: Vec<f32>,
    heads: Vec<f32>,
    adam: Adam,
    /// The part of the mean squares that is still their starting value of zero.
    bias: f32,
    #[serde(skip)]
    gradients: Gradients,
}

#[derive(Default)]
struct Gradients {
    rows: Vec<Units>,
    is_active: Vec<bool>,
    heads: Vec<f32>,
}

impl Gradients {
    #[inline(always)]
    fn add_to_rows(&mut self, rows: &[u16], terms: &Units) {
        for row in rows.iter().map(|&row| usize::from(row)) {
            self.is_active[row] = true;
            add_scaled(&mut self.rows[row], terms, 1.0);
        }
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], terms: &[f32], factor: f32) {
    for (sum, term) in sums[..WIDTH].iter_mut().zip(&terms[..WIDTH]) {
        *sum += factor * term;
    }
}

#[inline(always)]
fn rounded(weights: &Units, scale: f32, limit: i16) -> Row {
    let mut row = Row::ZERO;
    for (unit, weight) in row.0.iter_mut().zip(weights) {
        let scaled = (weight * scale).clamp(-f32::from(limit), limit.into());
        // Adding 1.5 * 2^23 leaves the nearest integer in the low bits, faster than a cast.
        *unit = (scaled + 12_582_912.0).to_bits() as i16;
    }
    row
}

impl WideOptimizer {
    /// Goes on from a net. An empty one starts from random weights whose outputs are near 0.
    pub(crate) fn new(start: &WideNet, shape: Shape, rng: &mut BotRng) -> Self {
        let floats = |rows: &[Row], scale: f32| -> Vec<f32> {
            rows.iter().flat_map(|row| row.0).map(|weight| f32::from(weight) / scale).collect()
        };
        let (mut rows, mut heads) = (floats(&start.rows, ROW_SCALE), Vec::new());
        for head in &start.heads {
            heads.extend(floats(&head.weights, HEAD_SCALE));
            heads.extend(head.biases.iter().chain(&head.outputs));
        }
        if start.is_empty() {
            rows = (0..shape.all_rows() * WIDTH).map(|_| rng.around_zero(0.03)).collect();
            let reach = |place| if place % HEAD_SIZE < BIASES { 0.15 } else { 0.1 };
            let places = 0..shape.all_heads() * HEAD_SIZE;
            heads = places.map(|place| rng.around_zero(reach(place))).collect();
        }
        let (mean_squares, adam) = (vec![0.0; shape.all_rows()], Adam::new(heads.len()));
        Self { rows, mean_squares, heads, adam, bias: 1.0, gradients: Gradients::default() }
    }

    /// Whether its parts have the sizes of this shape.
    pub(crate) fn fits(&self, shape: Shape) -> bool {
        let (rows, heads) = (shape.all_rows(), shape.all_heads() * HEAD_SIZE);
        (self.rows.len(), self.mean_squares.len(), self.heads.len()) == (rows * WIDTH, rows, heads)
    }

    /// The net as it stands.
    pub(crate) fn net(&self) -> WideNet {
        let rows = self.rows.as_chunks().0.iter().map(|row| rounded(row, ROW_SCALE, UNIT_LIMIT));
        WideNet { rows: rows.collect(), heads: self.rounded_heads() }
    }

    /// The net, in which a row that was never active is as in `start`. Its random first weights
    /// would not deflate.
    pub(crate) fn finish(&self, start: &WideNet) -> WideNet {
        let mut net = self.net();
        for (place, _) in self.mean_squares.iter().enumerate().filter(|(_, mean)| **mean == 0.0) {
            net.rows[place] = start.rows.get(place).copied().unwrap_or(Row::ZERO);
        }
        net
    }

    #[inline(always)]
    fn rounded_heads(&self) -> Vec<Head> {
        let mut heads = vec![Head::ZERO; self.heads.len() / HEAD_SIZE];
        for (head, weights) in heads.iter_mut().zip(self.heads.chunks(HEAD_SIZE)) {
            for (row, weights) in head.weights.iter_mut().zip(weights.as_chunks().0) {
                *row = rounded(weights, HEAD_SCALE, HEAD_LIMIT);
            }
            head.biases.copy_from_slice(&weights[BIASES..OUTPUTS]);
            head.outputs.copy_from_slice(&weights[OUTPUTS..]);
        }
        heads
    }

    /// One step, at a share of the learning rates. `net` is [`Self::net`], and is kept so.
    pub(crate) fn step(&mut self, net: &mut WideNet, batch: &[Example], share: f32) {
        self.gradients.rows.resize(self.mean_squares.len(), [0.0; WIDTH]);
        self.gradients.is_active.resize(self.mean_squares.len(), false);
        self.gradients.heads = vec![0.0; self.heads.len()];
        cpu::tuned(
            #[inline(always)]
            || {
                for example in batch {
                    self.propagate(net, example);
                }
                self.move_rows(net, ROW_RATE * share);
                self.adam.step(&mut self.heads, &self.gradients.heads, HEAD_RATE * share);
                net.heads = self.rounded_heads();
            },
        );
    }

    /// Backpropagation, through the rounded net's activations.
    #[inline(always)]
    fn propagate(&mut self, net: &WideNet, Example { inputs, derivatives }: &Example) {
        let (situation, mut of_situation) = (net.sum(Row::ZERO, inputs.situation()), [0.0; WIDTH]);
        for ((head, rows), &derivative) in inputs.items().zip(derivatives) {
            if derivative == 0.0 {
                continue;
            }
            let rectified = net.sum(situation, rows).rectified();
            let (mut units, mut of_item) = ([0.0; WIDTH], [0.0; WIDTH]);
            for (unit, &rounded) in units.iter_mut().zip(&rectified.0) {
                *unit = f32::from(rounded) / ROW_SCALE;
            }
            let weights = &self.heads[head * HEAD_SIZE..][..HEAD_SIZE];
            let gradients = &mut self.gradients.heads[head * HEAD_SIZE..][..HEAD_SIZE];
            for (place, hidden) in net.heads[head].hidden(&rectified).into_iter().enumerate() {
                if place == 0 || hidden > 0.0 {
                    let of_hidden = derivative * weights[OUTPUTS + place];
                    gradients[OUTPUTS + place] += derivative * hidden;
                    gradients[BIASES + place] += of_hidden;
                    add_scaled(&mut gradients[place * WIDTH..], &units, of_hidden);
                    add_scaled(&mut of_item, &weights[place * WIDTH..], of_hidden);
                }
            }
            for (gradient, &unit) in of_item.iter_mut().zip(&rectified.0) {
                *gradient = if unit > 0 && unit < UNIT_LIMIT { *gradient } else { 0.0 };
            }
            self.gradients.add_to_rows(rows, &of_item);
            add_scaled(&mut of_situation, &of_item, 1.0);
        }
        self.gradients.add_to_rows(inputs.situation(), &of_situation);
    }

    #[inline(always)]
    fn move_rows(&mut self, net: &mut WideNet, rate: f32) {
        self.bias *= MEMORY;
        let decay = 1.0 - WEIGHT_DECAY * rate;
        let Gradients { rows: gradients, is_active, .. } = &mut self.gradients;
        for (place, weights) in self.rows.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
            let mean = &mut self.mean_squares[place];
            if !std::mem::take(&mut is_active[place]) {
                *mean = if *mean > 1e-20 { *mean * MEMORY } else { *mean };
                continue;
            }
            let (gradient, mut squares) = (&mut gradients[place], [0.0f32; 8]);
            for part in gradient.as_chunks::<8>().0 {
                for (square, term) in squares.iter_mut().zip(part) {
                    *square += term * term;
                }
            }
            let square = squares.iter().sum::<f32>() / WIDTH as f32;
            *mean = MEMORY * *mean + (1.0 - MEMORY) * square;
            let factor = rate / ((*mean / (1.0 - self.bias)).sqrt() + DAMPING);
            for (weight, term) in weights.iter_mut().zip(gradient) {
                *weight = decay * *weight - factor * std::mem::take(term);
            }
            net.rows[place] = rounded(weights, ROW_SCALE, UNIT_LIMIT);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHAPE: Shape = Shape { rows: 8, heads: 2 };

    /// One bit is the situation's, and the other belongs to an item for each head.
    fn inputs(case: u32) -> Inputs {
        let mut inputs = Inputs::new();
        inputs.section(0..2).add([(case % 2, 2)]);
        for head in 0..2 {
            inputs.begin_item(Inputs::OWN_HEADS + head);
            inputs.section(2..4).add([(case / 2, 2)]);
        }
        inputs
    }

    fn errors(net: &WideNet, case: u32) -> ArrayVec<f32, { Inputs::MOST_ITEMS }> {
        let (mut targets, mut errors) =
            ([(case.count_ones() % 2) as f32, -(case as f32) / 4.0].into_iter(), ArrayVec::new());
        net.rate(&inputs(case), |output| errors.push(output - targets.next().unwrap()));
        errors
    }

    #[test]
    fn each_head_learns_its_own_function_and_unused_rows_are_cleared() {
        let start = WideNet::default();
        let mut optimizer = WideOptimizer::new(&start, SHAPE, &mut BotRng::seeded(1));
        let mut net = optimizer.net();
        for step in 0..800 {
            let example = |case: u32| Example {
                inputs: inputs(case % 4),
                derivatives: errors(&net, case % 4),
            };
            let batch: Vec<_> = (0..64).map(example).collect();
            optimizer.step(&mut net, &batch, 1.0 - step as f32 / 800.0);
        }
        let net = optimizer.finish(&start);
        let all: Vec<f32> = (0..4).flat_map(|case| errors(&net, case)).collect();
        assert!(all.iter().all(|error| error.abs() < 0.05), "{all:?}");
        assert_eq!(net.rows[Inputs::OWN_ROWS + 4], Row::ZERO);
        assert_eq!(WideOptimizer::new(&net, SHAPE, &mut BotRng::seeded(2)).net(), net);
    }
}
