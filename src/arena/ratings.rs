//! One rating for each player, from all games at once.
//!
//! Elo is the Bradley-Terry fit, and points are the least-squares fit of the leads. Both make each
//! player's expected results add up to its real ones. Their covariance is the sandwich estimate,
//! with each round as one observation.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use ggzbot_ai::linear::solve;

use super::statistics::{Interval, Scale, t_quantile};
use super::summary::{PairTotals, Summary};
use crate::match_file::Measure;

const ELO_A_LOGIT: f64 = 400.0 / LN_10;
const MOST_STEPS: usize = 200;

type Matrix = Vec<Vec<f64>>;

/// The ratings have a mean of 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rating {
    pub value: f64,
    pub interval: Option<Interval>,
}

struct Field<'a> {
    pairs: &'a BTreeMap<[usize; 2], PairTotals>,
    count: usize,
    measure: Measure,
    scale: Scale,
    /// In rounds. Elo adds one drawn game to each pair, so that a player who wins all has a rating.
    drawn: f64,
}

/// `pairs` are the sums over all `summaries`. `None` unless games link every player with every other.
pub(super) fn ratings(
    summaries: &[&Summary],
    pairs: &BTreeMap<[usize; 2], PairTotals>,
) -> Option<Vec<Rating>> {
    let largest = summaries.iter().max_by_key(|summary| summary.games)?;
    let (count, measure) = (largest.players.len(), largest.settings.measure());
    let (drawn, unit) = match measure {
        Measure::WinRate => (1.0 / largest.schedule.seatings.len() as f64, ELO_A_LOGIT),
        Measure::Points => (0.0, 1.0),
    };
    let field = Field { pairs, count, measure, scale: largest.net_scale(), drawn };
    let values = field.is_linked().then(|| field.fit())?;
    let (slopes, spread) = (field.equations(&values).0, field.spread(summaries));
    let rating = |player: usize| {
        let own = (0..count).map(|other| f64::from(other == player)).collect();
        let influence = solve(slopes.clone(), own);
        let variance =
            dot(&influence, spread.iter().map(|row| dot(&influence, row.iter().copied())));
        let played = summaries.iter().filter(|summary| summary.opponents[player] > 0);
        let quantile = t_quantile(played.map(|summary| summary.rounds()).sum());
        let half = quantile.filter(|_| variance > 0.0).map(|quantile| quantile * variance.sqrt());
        let interval = half.map(|half| [-half, half].map(|end| unit * (values[player] + end)));
        Rating { value: unit * values[player] + 0.0, interval }
    };
    Some((0..count).map(rating).collect())
}

fn dot(first: &[f64], second: impl Iterator<Item = f64>) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// Adds what a pair's result gives to both players, with opposite signs.
fn add_pair(matrix: &mut Matrix, [a, b]: [usize; 2], weight: f64) {
    for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
        matrix[row][column] += sign * weight;
    }
}

impl Field<'_> {
    /// Each pair that has met, with its rounds and its mean net result.
    fn results(&self) -> impl Iterator<Item = ([usize; 2], f64, f64)> {
        self.pairs.iter().filter_map(|(&pair, PairTotals { net, .. })| {
            Some((pair, net.count as f64, net.mean(self.scale)?))
        })
    }

    fn is_linked(&self) -> bool {
        let mut is_reached: Vec<bool> = (0..self.count).map(|player| player == 0).collect();
        while let Some(([a, b], ..)) =
            self.results().find(|([a, b], ..)| is_reached[*a] != is_reached[*b])
        {
            (is_reached[a], is_reached[b]) = (true, true);
        }
        !is_reached.contains(&false)
    }

    /// How the players' expected results change with the ratings, and what they fall short by. The
    /// ones in the matrix keep the sum of the ratings as it is.
    fn equations(&self, ratings: &[f64]) -> (Matrix, Vec<f64>) {
        let (mut slopes, mut rests) =
            (vec![vec![1.0; self.count]; self.count], vec![0.0; self.count]);
        for ([a, b], rounds, mean) in self.results() {
            let (gap, weight) = (ratings[a] - ratings[b], rounds + self.drawn);
            let (expected, slope) = match self.measure {
                Measure::Points => (gap, 1.0),
                Measure::WinRate => ((gap / 2.0).tanh(), 0.5 / (gap / 2.0).cosh().powi(2)),
            };
            add_pair(&mut slopes, [a, b], weight * slope);
            let rest = rounds * mean - weight * expected;
            (rests[a], rests[b]) = (rests[a] + rest, rests[b] - rest);
        }
        (slopes, rests)
    }

    /// Newton's method.
    fn fit(&self) -> Vec<f64> {
        let mut ratings = vec![0.0; self.count];
        for _ in 0..MOST_STEPS {
            let (slopes, rests) = self.equations(&ratings);
            let step = solve(slopes, rests);
            let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
            // The logistic curve flattens, so a long step could overshoot.
            let damping = if self.measure == Measure::WinRate { longest.max(1.0) } else { 1.0 };
            ratings.iter_mut().zip(step).for_each(|(rating, step)| *rating += step / damping);
            if longest < 1e-10 {
                break;
            }
        }
        ratings
    }

    /// The covariance of the players' summed net results.
    fn spread(&self, summaries: &[&Summary]) -> Matrix {
        let mut spread = vec![vec![0.0; self.count]; self.count];
        let for_lost_degree = |rounds: u64| rounds.max(2) as f64 / (rounds.max(2) - 1) as f64;
        for (&pair, PairTotals { net, .. }) in self.pairs {
            add_pair(&mut spread, pair, net.padding(self.scale) * for_lost_degree(net.count));
        }
        for Summary { schedule, products, .. } in summaries {
            let (mut means, mut fewest) = (vec![0.0; self.count], u64::MAX);
            for pair @ &[a, b] in &schedule.pairs {
                let net = &self.pairs[pair].net;
                let mean = net.mean(self.scale).unwrap_or(0.0) * self.scale.seats;
                (means[a], means[b], fewest) =
                    (means[a] + mean, means[b] - mean, fewest.min(net.count));
            }
            let players = || products.players.iter().copied().enumerate();
            for ((first, a), (second, b)) in players().flat_map(|a| players().map(move |b| (a, b)))
            {
                let squares = products.centred([first, second], [means[a], means[b]]);
                spread[a][b] += squares / self.scale.seats.powi(2) * for_lost_degree(fewest);
            }
        }
        spread
    }
}
