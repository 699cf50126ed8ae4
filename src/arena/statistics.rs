//! Intervals and the sequential test. Each observation is a whole round, since the games within
//! one share their deals. Sums are whole numbers, so the order of adding does not matter.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::match_file::Sprt;

/// A 95 % interval.
pub(crate) type Interval = [f64; 2];

/// How many standard errors a 95 % interval of a mean of `count` values reaches.
fn reach(count: u64) -> Option<f64> {
    // The distribution is normal to four figures by then, and its inverse grows slow.
    let freedom = count.checked_sub(1)?.min(100_000) as f64;
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975))
}

/// Whole numbers of any size, for their mean.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub count: u64,
    sum: i128,
    squares: i128,
}

impl Moments {
    pub(super) fn record(&mut self, value: i64) {
        let value = i128::from(value);
        self.add(&Self { count: 1, sum: value, squares: value * value });
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.sum = self.sum.saturating_add(other.sum);
        self.squares = self.squares.saturating_add(other.squares);
    }

    /// The mean of the values, each divided by `scale`.
    pub(super) fn mean(&self, scale: f64) -> f64 {
        self.sum as f64 / self.count.max(1) as f64 / scale
    }

    /// Student's interval; none from fewer than two values.
    pub(super) fn interval(&self, scale: f64) -> Option<Interval> {
        let (count, mean) = (self.count as f64, self.mean(1.0));
        let variance = (self.squares as f64 - count * mean * mean).max(0.0) / (count - 1.0);
        let half = reach(self.count)? * (variance / count).sqrt();
        Some([(mean - half) / scale, (mean + half) / scale])
    }
}

/// Shares from 0 to 1 in equal steps, such as the part of a round's games that were won.
#[derive(Clone, Debug)]
pub(super) struct Shares {
    counts: Vec<u64>,
}

impl Shares {
    /// For values from 0 to `most`, which stands for 1.
    pub(super) fn new(most: usize) -> Self {
        Self { counts: vec![0; most.max(1) + 1] }
    }

    pub(super) fn record(&mut self, value: usize) {
        let most = self.counts.len() - 1;
        self.counts[value.min(most)] += 1;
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

    /// One half when nothing has been seen.
    pub(super) fn mean(&self) -> f64 {
        let sum: u128 =
            (0..).zip(&self.counts).map(|(value, &count)| value * u128::from(count)).sum();
        match self.count() {
            0 => 0.5,
            count => sum as f64 / (count as f64 * (self.counts.len() - 1) as f64),
        }
    }

    /// The log-likelihood lost by the best distribution on [0, 1] with this mean, against the best
    /// of all. That one gives a share x the weight 1 / (1 + λ(x - mean)), for the λ found here.
    fn surprise(&self, mean: f64) -> f64 {
        let slope = |tilt: f64| -> f64 {
            self.seen().map(|(x, count)| count * (x - mean) / (1.0 + tilt * (x - mean))).sum()
        };
        let tilt = bisect(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| slope(tilt) > 0.0);
        self.seen().map(|(x, count)| count * (tilt * (x - mean)).ln_1p()).sum()
    }

    /// The means that a likelihood-ratio test does not reject. Unlike mean ± error, it keeps a
    /// width when every round ends alike, as in a whitewash.
    pub(super) fn interval(&self) -> Interval {
        let (Some(reach), mean) = (reach(self.count()), self.mean()) else { return [0.0, 1.0] };
        let fits = |rate| self.surprise(rate) <= reach * reach / 2.0;
        [0.0, 1.0].map(|end| if mean == end { end } else { bisect(mean, end, fits) })
    }
}

/// The point between `inside` and `outside` at which `holds` stops being true.
fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = f64::midpoint(inside, outside);
        *if holds(middle) { &mut inside } else { &mut outside } = middle;
    }
    f64::midpoint(inside, outside)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Finding {
    Stronger,
    NotStronger,
    Undecided,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Trial {
    #[serde(flatten)]
    pub test: Sprt,
    /// The log-likelihood ratio, and the bounds at which it settles the question.
    pub llr: f64,
    pub llr_bounds: [f64; 2],
    pub result: Finding,
}

impl Trial {
    /// The generalised SPRT: each hypothesis gets the distribution that fits it best.
    pub(super) fn new(test: Sprt, scores: &Shares) -> Self {
        let Sprt { low, high, alpha, beta } = test;
        let llr = scores.surprise(low) - scores.surprise(high);
        let llr_bounds = [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()];
        let result = if llr <= llr_bounds[0] {
            Finding::NotStronger
        } else if llr >= llr_bounds[1] {
            Finding::Stronger
        } else {
            Finding::Undecided
        };
        Self { test, llr, llr_bounds, result }
    }
}
