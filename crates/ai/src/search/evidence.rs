//! What the priors and the rollouts together say of the candidates.
//!
//! All candidates are tried on the same deals, so each is judged by its gain over the leader, in
//! which the luck of the deals cancels. Bayes's rule joins the prior of that gain and the rollouts.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

/// The standard deviation of a gain in one deal, in logits, that is usual in all four games.
pub(super) const USUAL_NOISE: f64 = 60.0;
/// Rollouts may have missed a rare disaster, so their variance counts so many of the usual noise.
const UNSEEN_DEALS: f64 = 2.0;
/// The parts of a prior's usual error: a fixed one in logits, and shares of the noise of a deal and
/// of the prior's gain. They were measured against long searches.
const PRIOR_ERROR: [f64; 3] = [3.0, 0.03, 0.3];
/// Now and then the nets overlook something. These are the chance of each case, and its multiple of
/// the usual error.
const PRIOR_CASES: [(f64, f64); 2] = [(0.8, 1.0), (0.2, 5.0)];

/// A weighted mean.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mean {
    pub value: f64,
    /// That of one value.
    variance: f64,
    /// The number of values of equal weight that would be as precise.
    count: f64,
}

impl Mean {
    fn of(values: impl Iterator<Item = f64>, weights: &[f32]) -> Self {
        let (mut all, mut sum) = (0.0, 0.0);
        // The sums of each weight's square times the value's powers.
        let mut moments = [0.0; 3];
        for (value, &weight) in values.zip(weights) {
            let (weight, square) = (f64::from(weight), f64::from(weight * weight));
            (all, sum) = (all + weight, sum + weight * value);
            moments = [
                moments[0] + square,
                moments[1] + square * value,
                moments[2] + square * value * value,
            ];
        }
        if all == 0.0 {
            return Self::default();
        }
        let value = sum / all;
        let variance = (moments[2] - 2.0 * value * moments[1]) / moments[0] + value * value;
        Self { value, variance: variance.max(0.0), count: all * all / moments[0] }
    }

    pub(super) fn error(&self) -> f64 {
        (self.variance / self.count.max(1.0)).sqrt()
    }
}

/// A candidate's gain over the leader, in logits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gain {
    pub value: f64,
    pub error: f64,
    /// About what one more deal is worth: the expected loss from taking the leader, spread over as
    /// many deals as it would take to learn much more.
    pub worth_of_a_deal: f64,
}

impl Gain {
    fn posterior(prior: f64, trust: f64, Mean { value, variance, count }: Mean) -> Self {
        let variance = variance + UNSEEN_DEALS * USUAL_NOISE * USUAL_NOISE / (count + UNSEEN_DEALS);
        let [fixed, of_noise, of_gain] = PRIOR_ERROR.map(|part| part * part);
        let usual = (fixed + of_noise * variance) / trust.max(1e-6) + of_gain * prior * prior;
        let cases = PRIOR_CASES.map(|(chance, times)| {
            let prior_deals = variance / (usual * times * times);
            let (deals, spread) =
                (count + prior_deals, usual * times * times + variance / count.max(1e-9));
            let log_weight = libm::log(chance / spread.sqrt())
                - (value - prior) * (value - prior) / (2.0 * spread);
            (
                log_weight,
                (count * value + prior_deals * prior) / deals,
                (variance / deals).sqrt(),
                deals,
            )
        });
        let first = 1.0 / (1.0 + libm::exp(cases[1].0 - cases[0].0));
        let (mut gain, mut square) = (Self::default(), 0.0);
        for ((_, value, error, deals), weight) in cases.into_iter().zip([first, 1.0 - first]) {
            gain.value += weight * value;
            square += weight * (value * value + error * error);
            gain.worth_of_a_deal += weight * expected_excess(value, error) / deals.max(1.0);
        }
        Self { error: (square - gain.value * gain.value).max(0.0).sqrt(), ..gain }
    }
}

/// The mean of a normal variable where it is over 0, and of 0 elsewhere.
fn expected_excess(mean: f64, deviation: f64) -> f64 {
    let lead = -mean / deviation.max(1e-9);
    let density = libm::exp(-lead * lead / 2.0) / (2.0 * PI).sqrt();
    deviation * (density - lead * libm::erfc(lead * FRAC_1_SQRT_2) / 2.0)
}

/// All values are in logits.
pub(super) struct Evidence {
    priors: Vec<f64>,
    /// How many times as precise as usual the priors are.
    trust: f64,
    /// Of each deal.
    pub weights: Vec<f32>,
    /// Each candidate's value in the first so many deals.
    pub values: Vec<Vec<f32>>,
    pub leader: usize,
}

impl Evidence {
    pub(super) fn new(priors: Vec<f64>, trust: f64) -> Self {
        let better = |leader: usize, other: usize| {
            if priors[other] > priors[leader] { other } else { leader }
        };
        let (leader, values) = ((0..priors.len()).fold(0, better), vec![Vec::new(); priors.len()]);
        Self { priors, trust, weights: Vec::new(), values, leader }
    }

    pub(super) fn mean(&self, candidate: usize) -> Mean {
        Mean::of(self.values[candidate].iter().map(|&value| value.into()), &self.weights)
    }

    fn gain(&self, candidate: usize) -> Gain {
        if candidate == self.leader {
            return Gain::default();
        }
        let prior = self.priors[candidate] - self.priors[self.leader];
        Gain::posterior(prior, self.trust, self.difference(candidate, self.leader))
    }

    /// What one candidate gains over another in the deals that both have had.
    pub(super) fn difference(&self, candidate: usize, other: usize) -> Mean {
        let pairs = self.values[candidate].iter().zip(&self.values[other]);
        Mean::of(pairs.map(|(own, other)| f64::from(own - other)), &self.weights)
    }

    /// Finds the leader, and gives each candidate's gain over it.
    pub(super) fn judge(&mut self) -> Vec<Gain> {
        // Gains over different deals can form a circle.
        for changes in (0..self.priors.len()).rev() {
            let gains: Vec<Gain> =
                (0..self.priors.len()).map(|candidate| self.gain(candidate)).collect();
            let better = |best: usize, other: usize| {
                if gains[other].value > gains[best].value { other } else { best }
            };
            let best = (0..gains.len()).fold(self.leader, better);
            if best == self.leader || changes == 0 {
                return gains;
            }
            self.leader = best;
        }
        Vec::new()
    }
}
