//! Measures how far searches of each depth are off from deeper ones, and fits ProbCut's errors.

use std::collections::BTreeMap;

use ggzbot_ai::linear::solve;
use ggzbot_ai::training::{Metric, Schedule, TrainContext, Trainer, generate, job, mean};
use ggzbot_core::{BotRng, MODEL, OptionInfo};

use super::self_play::play;
use crate::Board;
use crate::models::probcut::{Fit, Pair, TERMS, Weights, shallow_depth};
use crate::models::{DISC, Evaluation, FEWEST_EMPTIES, PROBCUT, ProbCut};
use crate::solver::{ENDGAME_EMPTIES, Engine, Limits, Models, NO_SELECTIVITY};

/// The games that the boards are drawn from.
const GAMES: Limits = Limits::to_depth(2, 6);
/// Boards with a larger lead are left out, since a search gives them up early.
const LARGEST_LEAD: f32 = 24.0;
/// Draws the weights toward zero, which settles those that the data say nothing of.
const RIDGE: f64 = 0.1;

const BEYOND: Metric =
    Metric::new("beyond_twice", "beyond two deviations", "share of new searches");

pub(super) const TRAINER: Trainer = Trainer {
    name: "probcut",
    summary: "The errors of shallow searches, by which `search` skips hopeless lines",
    options: &[
        OptionInfo::new("positions", "5000", "positions to search"),
        OptionInfo::new("depth", "12", "the most moves that a search looks ahead"),
        OptionInfo::new("exact", "22", "empty squares from which they are also solved"),
        OptionInfo::new(MODEL, "", "a file from `train othello net` or `patterns`"),
    ],
    configure: |options| {
        let positions = options.within("positions", 100..=1_000_000)?;
        let limits =
            Limits::to_depth(options.within("depth", 4..=20)?, options.within("exact", 14..=30)?);
        let models =
            Models { evaluation: Evaluation::read(options, MODEL)?, probcut: PROBCUT.get()? };
        Ok(job(move |context| train(positions, limits, &models, context)))
    },
};

fn train(due: u64, limits: Limits, models: &Models, context: &mut TrainContext<'_>) -> ProbCut {
    let schedule =
        Schedule { counting: "positions", due, per_step: due.div_ceil(10), measurements: 10 };
    let mut all = Vec::new();
    for step in schedule.steps() {
        let seed = context.seed.derive("positions", step.done);
        let new = generate(seed, step.size, |rng, into| {
            if let Some(board) = draw(models, rng) {
                compare(models, board, limits, into);
            }
        });
        let before = fit(&all);
        let is_beyond = |&(pair, difference): &(Pair, f64)| {
            (difference - before.mean.of(pair)).abs() > 2.0 * before.deviation(pair)
        };
        let share = mean(new.iter().map(|measured| f64::from(u8::from(is_beyond(measured)))));
        step.report(context, |_| if all.is_empty() { Vec::new() } else { vec![(BEYOND, share)] });
        all.extend(new);
    }
    fit(&all).into()
}

fn draw(models: &Models, rng: &mut BotRng) -> Option<Board> {
    let mut examples = Vec::new();
    play(models, GAMES, rng, &mut examples);
    examples.retain(|example| {
        example.target.abs() <= LARGEST_LEAD
            && example.board.empties().count_ones() > ENDGAME_EMPTIES[0]
    });
    rng.pick(&examples).map(|example| example.board)
}

/// Appends the differences between the searches of a board, for the pairs near those in use.
fn compare(models: &Models, board: Board, limits: Limits, into: &mut Vec<(Pair, f64)>) {
    let empties = board.empties().count_ones();
    // With the mildest ProbCut, the result hardly depends on the errors that it had before.
    let search = |depth| Limits { selectivity: NO_SELECTIVITY - 1, ..Limits::to_depth(depth, 0) };
    let value = |depth| Some((depth, Engine::new(models).best(board, search(depth))?.value.into()));
    let depths = (1..=limits.depth.min(empties - FEWEST_EMPTIES))
        .chain((empties <= limits.exact).then_some(empties));
    let mut values = vec![(0, f64::from(models.evaluation.of_board(board)) / f64::from(DISC))];
    values.extend(depths.filter_map(value));
    for (place, &(deep, value)) in values.iter().enumerate() {
        let usual = shallow_depth(empties, deep);
        for &(shallow, guess) in &values[..place] {
            if shallow == 0 || shallow.abs_diff(usual) <= 3 {
                into.push((Pair { empties, shallow, deep }, value - guess));
            }
        }
    }
}

/// The differences of one pair.
#[derive(Default)]
struct Cell {
    count: f64,
    sum: f64,
    squares: f64,
}

/// The most likely weights for normal errors, by Fisher's scoring.
fn fit(differences: &[(Pair, f64)]) -> Fit {
    let mut cells: BTreeMap<Pair, Cell> = BTreeMap::new();
    for &(pair, difference) in differences {
        let cell = cells.entry(pair).or_default();
        cell.count += 1.0;
        cell.sum += difference;
        cell.squares += difference * difference;
    }
    let mut fit = Fit::default();
    for _ in 0..50 {
        let variance = |pair| libm::exp(2.0 * fit.log_deviation.of(pair));
        let mean = improved(fit.mean, &cells, |pair, cell| {
            [cell.sum - cell.count * fit.mean.of(pair), cell.count].map(|sum| sum / variance(pair))
        });
        let log_deviation = improved(fit.log_deviation, &cells, |pair, cell| {
            let mean = mean.of(pair);
            let squares = cell.squares - 2.0 * mean * cell.sum + cell.count * mean * mean;
            // The limit keeps the first steps from overshooting. A good fit hardly meets it.
            [(squares / variance(pair) - cell.count).min(10.0 * cell.count), 2.0 * cell.count]
        });
        fit = Fit { mean, log_deviation };
    }
    fit
}

/// One step of Newton's method. `slopes` gives the slope of a cell's log-likelihood, and how fast
/// that falls.
fn improved(
    mut weights: Weights,
    cells: &BTreeMap<Pair, Cell>,
    slopes: impl Fn(Pair, &Cell) -> [f64; 2],
) -> Weights {
    for (reaches_end, weights) in [false, true].into_iter().zip(&mut weights.0) {
        let mut matrix = vec![vec![0.0; TERMS]; TERMS];
        (0..TERMS).for_each(|term| matrix[term][term] = RIDGE);
        let mut right = weights.map(|weight| -RIDGE * weight).to_vec();
        for (&pair, cell) in cells.iter().filter(|(pair, _)| pair.reaches_end() == reaches_end) {
            let ([slope, fall], terms) = (slopes(pair, cell), pair.terms());
            for (row, term) in terms.into_iter().enumerate() {
                right[row] += term * slope;
                matrix[row]
                    .iter_mut()
                    .zip(terms)
                    .for_each(|(sum, other)| *sum += fall * term * other);
            }
        }
        weights.iter_mut().zip(solve(matrix, right)).for_each(|(weight, step)| *weight += step);
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_finds_the_means_and_deviations_that_made_the_data() {
        let mean =
            |pair: Pair| f64::from(pair.shallow % 2) * if pair.reaches_end() { -2.0 } else { 0.0 };
        let deviation = |pair: Pair| match pair.reaches_end() {
            true => 6.0 / f64::from(1 + pair.shallow).sqrt(),
            false => 5.0 * libm::exp(-f64::from(pair.empties) / 40.0),
        };
        let of_stage = |empties| {
            let of_depth =
                move |deep| (0..deep / 2).map(move |shallow| Pair { empties, shallow, deep });
            (2..10).chain([empties]).flat_map(of_depth)
        };
        let pairs: Vec<_> = (14..50).flat_map(of_stage).collect();
        let both =
            |&pair: &Pair| [-1.0, 1.0].map(|sign| (pair, mean(pair) + sign * deviation(pair)));
        let found = fit(&pairs.iter().flat_map(both).collect::<Vec<_>>().repeat(20));
        for pair in pairs {
            assert!((found.deviation(pair) / deviation(pair) - 1.0).abs() < 0.02, "{pair:?}");
            assert!((found.mean.of(pair) - mean(pair)).abs() < 0.05, "{pair:?}");
        }
    }
}
