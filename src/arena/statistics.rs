//! Intervals and the sequential test. Each observation is a whole round, since the games within
//! one share their deals. Sums are whole numbers, so the order of adding does not matter.

use std::f64::consts::FRAC_PI_2;

use serde::Serialize;

use crate::match_file::Sprt;

/// A 95 % confidence interval, from its lower end to its upper one.
pub type Interval = [f64; 2];

/// How many standard errors a 95 % interval of a mean of `count` values reaches: the 0.975 quantile
/// of Student's t distribution. The formulas are 26.7.3 to 26.7.5 of Abramowitz and Stegun.
pub(crate) fn t_quantile(count: u64) -> Option<f64> {
    // Beyond the cap the distribution is normal to four figures.
    let degrees = count.checked_sub(1).filter(|&degrees| degrees > 0)?.min(100_000);
    let n = degrees as f64;
    if degrees >= 1000 {
        let z: f64 = 1.959_963_984_540_054;
        let first = (z.powi(3) + z) / 4.0;
        let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0;
        let third = (3.0 * z.powi(7) + 19.0 * z.powi(5) + 17.0 * z.powi(3) - 15.0 * z) / 384.0;
        return Some(z + (first + (second + third / n) / n) / n);
    }
    // The chance that |t| is below √n tan(angle).
    let coverage = |angle: f64| {
        let ((sin, cos), is_odd) = (angle.sin_cos(), degrees % 2 == 1);
        let (mut term, mut sum) = (if is_odd { sin * cos } else { sin }, 0.0);
        for power in (degrees % 2..degrees - 1).step_by(2) {
            sum += term;
            term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
        }
        if is_odd { (angle + sum) / FRAC_PI_2 } else { sum }
    };
    Some(n.sqrt() * bisect(0.0, FRAC_PI_2, |angle| coverage(angle) < 0.95).tan())
}

/// How many outlying rounds an interval allows for, which the match may not have met yet.
const UNSEEN_IN_INTERVAL: f64 = 2.0;
/// A sequential test looks after every round, so a short calm run would mislead it more often.
const UNSEEN_IN_TEST: f64 = 6.0;
/// For how many observed rounds the swing counts in the size of those unseen ones.
const SWING_WEIGHT: f64 = 0.25;

/// How the sums of a round become points for a seat and game.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// The seats that a sum covers.
    pub seats: f64,
    /// By how much a sum changes when one of its games goes the other way.
    pub swing: f64,
}

/// The points, or the leads in points, of the rounds so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct PointsSample {
    pub(super) count: u64,
    /// Of the values, their squares, their cubes and their fourth powers.
    sums: [i128; 4],
}

impl PointsSample {
    /// Adds a round, by the sum over its seats and games.
    pub fn record(&mut self, value: i64) {
        // No product of four such factors overflows.
        let small = i128::from(value.clamp(i32::MIN.into(), i32::MAX.into()));
        let (value, square) = (i128::from(value), small * small);
        let sums = [value, value * value, square * small, square * square];
        self.add(&Self { count: 1, sums });
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.sums = std::array::from_fn(|power| self.sums[power].saturating_add(other.sums[power]));
    }

    /// The mean for a seat and game; `None` before the first round.
    pub fn mean(&self, scale: Scale) -> Option<f64> {
        (self.count > 0).then(|| self.sums[0] as f64 / self.count as f64 / scale.seats)
    }

    /// The sum of squared distances from the mean.
    fn squares(&self) -> f64 {
        let (count, [sum, squares, ..]) = (self.count as f64, self.sums);
        let exact = squares.checked_mul(self.count.into()).zip(sum.checked_mul(sum));
        let rough = || squares as f64 - (sum as f64).powi(2) / count;
        exact.map_or_else(rough, |(a, b)| (a - b) as f64 / count).max(0.0)
    }

    /// What an interval adds to those squares for the rounds that it may not have met.
    pub(super) fn padding(&self, scale: Scale) -> f64 {
        let padded = self.padded_squares(scale, UNSEEN_IN_INTERVAL);
        padded.map_or(0.0, |padded| padded - self.squares() / scale.seats.powi(2))
    }

    /// The sum of squared distances from the mean, with `unseen` further outlying values.
    ///
    /// Where most rounds end level, a few carry all the variance, and a short match may have met
    /// none of them. The kurtosis tells how many carry it, and so how large one of them is. The
    /// swing stands in where there are few or none. `None` if even that is 0.
    fn padded_squares(&self, scale: Scale, unseen: f64) -> Option<f64> {
        let (count, squares) = (self.count as f64, self.squares());
        let [first, second, third, fourth] = self.sums.map(|sum| sum as f64);
        let mean = first / count;
        let fourths = fourth - mean * (4.0 * third - mean * (6.0 * second - 3.0 * mean * first));
        let effective_count = match squares > 0.0 {
            true => (squares * squares / fourths).max(1.0).min(count),
            false => 0.0,
        };
        let outlier =
            (squares + SWING_WEIGHT * scale.swing.powi(2)) / (effective_count + SWING_WEIGHT);
        Some((squares + unseen * outlier) / scale.seats.powi(2)).filter(|&padded| padded > 0.0)
    }

    /// Student's interval over the padded squares; none from fewer than two values.
    pub fn interval(&self, scale: Scale) -> Option<Interval> {
        let (count, mean) = (self.count as f64, self.mean(scale)?);
        let variance = self.padded_squares(scale, UNSEEN_IN_INTERVAL)? / (count - 1.0);
        let half = t_quantile(self.count)? * (variance / count).sqrt();
        Some([mean - half, mean + half])
    }

    /// Tests a mean of `test.low` points against one of `test.high`.
    pub fn sequential_test(&self, test: Sprt, scale: Scale) -> SprtState {
        SprtState::new(test, |mean| self.log_likelihood_loss(scale, mean))
    }

    /// The log-likelihood lost by the best normal distribution with this mean, against the best of
    /// all.
    fn log_likelihood_loss(&self, scale: Scale, mean: f64) -> f64 {
        let count = self.count as f64;
        let known = self.mean(scale).zip(self.padded_squares(scale, UNSEEN_IN_TEST));
        known.map_or(0.0, |(own, squares)| {
            count / 2.0 * (count * (own - mean).powi(2) / squares).ln_1p()
        })
    }
}

/// The part of each round so far that was won, in equal steps from 0 to 1.
#[derive(Clone, Debug)]
pub struct WinRateSample {
    counts: Vec<u64>,
}

impl WinRateSample {
    /// For values from 0 to `most`, which stands for 1.
    pub fn new(most: usize) -> Self {
        Self { counts: vec![0; most.max(1) + 1] }
    }

    /// Adds a round. A value above the most counts as the most.
    pub fn record(&mut self, value: usize) {
        let most = self.counts.len() - 1;
        self.counts[value.min(most)] += 1;
    }

    /// `other` must have the same steps.
    pub(super) fn add(&mut self, other: &Self) {
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, other)| *count += other);
    }

    fn count(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// Each share that occurred, and how often.
    fn seen(&self) -> impl Iterator<Item = (f64, f64)> {
        let most = (self.counts.len() - 1) as f64;
        let counts = self.counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        counts.map(move |(value, &count)| (value as f64 / most, count as f64))
    }

    /// The win rate; `None` before the first round.
    pub fn mean(&self) -> Option<f64> {
        let sum: u128 =
            (0..).zip(&self.counts).map(|(value, &count)| value * u128::from(count)).sum();
        let most = self.count() as f64 * (self.counts.len() - 1) as f64;
        (most > 0.0).then(|| sum as f64 / most)
    }

    /// Tests a win rate of `test.low` against one of `test.high`.
    pub fn sequential_test(&self, test: Sprt) -> SprtState {
        SprtState::new(test, |mean| self.log_likelihood_loss(mean))
    }

    /// The log-likelihood lost by the best distribution on [0, 1] with this mean, against the best
    /// of all. That one gives a share x the weight 1 / (1 + λ(x - mean)), for the λ found here.
    fn log_likelihood_loss(&self, mean: f64) -> f64 {
        let derivative = |lambda: f64| -> f64 {
            self.seen().map(|(x, count)| count * (x - mean) / (1.0 + lambda * (x - mean))).sum()
        };
        let lambda = bisect(-1.0 / (1.0 - mean), 1.0 / mean, |lambda| derivative(lambda) > 0.0);
        self.seen().map(|(x, count)| count * (lambda * (x - mean)).ln_1p()).sum()
    }

    /// The means that a likelihood-ratio test does not reject. Unlike mean ± error, it keeps a
    /// width when every round ends alike, as in a whitewash.
    pub fn interval(&self) -> Option<Interval> {
        let mean = self.mean()?;
        let Some(quantile) = t_quantile(self.count()) else { return Some([0.0, 1.0]) };
        let fits = |rate| self.log_likelihood_loss(rate) <= quantile * quantile / 2.0;
        Some([0.0, 1.0].map(|end| if mean == end { end } else { bisect(mean, end, fits) }))
    }
}

/// The weighted mean of independent means, with its interval by the method of variance estimates
/// recovery (Zou and Donner 2008). Each part has its weight, its mean and its interval.
pub(super) fn combined(parts: &[(f64, f64, Option<Interval>)]) -> (Option<f64>, Option<Interval>) {
    if let [(_, mean, interval)] = *parts {
        return (Some(mean), interval);
    }
    let all: f64 = parts.iter().map(|(weight, ..)| weight).sum();
    let mean: f64 = parts.iter().map(|(weight, mean, _)| weight * mean / all).sum();
    let reach = |end: usize| {
        let square = |&(weight, own, interval): &(f64, f64, Option<Interval>)| {
            Some((weight / all * (interval?[end] - own)).powi(2))
        };
        parts.iter().map(square).sum::<Option<f64>>().map(f64::sqrt)
    };
    let interval = reach(0).zip(reach(1)).map(|(below, above)| [mean - below, mean + above]);
    if parts.is_empty() { (None, None) } else { (Some(mean), interval) }
}

/// The point between `inside` and `outside` at which `holds` stops being true.
fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = f64::midpoint(inside, outside);
        *if holds(middle) { &mut inside } else { &mut outside } = middle;
    }
    f64::midpoint(inside, outside)
}

/// What a sequential test has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SprtResult {
    /// A mean of `low` or less is rejected.
    Stronger,
    /// A mean of `high` or more is rejected.
    NotStronger,
    /// More rounds are needed.
    Undecided,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SprtState {
    /// What is tested.
    #[serde(flatten)]
    pub test: Sprt,
    /// The log-likelihood ratio of `high` against `low`.
    pub llr: f64,
    /// The ratios at which the question is settled.
    pub llr_bounds: [f64; 2],
    /// Whether it is settled, and how.
    pub result: SprtResult,
}

impl SprtState {
    /// The generalised SPRT: each hypothesis gets the distribution that fits it best.
    /// `log_likelihood_loss` gives the log-likelihood that is lost by assuming a mean.
    fn new(test: Sprt, log_likelihood_loss: impl Fn(f64) -> f64) -> Self {
        let Sprt { low, high, alpha, beta, .. } = test;
        let llr = log_likelihood_loss(low) - log_likelihood_loss(high);
        let llr_bounds = [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()];
        let result = if llr <= llr_bounds[0] {
            SprtResult::NotStronger
        } else if llr >= llr_bounds[1] {
            SprtResult::Stronger
        } else {
            SprtResult::Undecided
        };
        Self { test, llr, llr_bounds, result }
    }
}
