//! The search over drawn deals: every candidate is tried on the same deals, and those that fall
//! clearly behind drop out, so that the work goes to the close ones.

use std::time::Instant;

use super::sample::is_past;

/// The deals that every candidate gets. Fewer would often miss a rare disaster.
const FIRST_HEAT: usize = 40;
/// A candidate drops out when it is this many standard errors behind.
const HOPELESS: f64 = 2.5;
/// The deals after which candidates that never differed count as equal.
const DEAD_HEAT: usize = 200;

/// The head start for a logit of a policy, and the most that a card can lack.
const PRIOR_OF_A_LOGIT: f64 = 0.3;
const WORST_PRIOR: f64 = -2.0;

/// The prior of a card that a policy rates so many logits under its best. The limit is soft, to
/// keep the order, which decides when there is no time to search.
pub(crate) fn head_start(logits_behind: f64) -> f64 {
    let lack = logits_behind * PRIOR_OF_A_LOGIT;
    WORST_PRIOR * lack / (lack - WORST_PRIOR)
}

pub(crate) struct Race<'a> {
    /// Each candidate's head start, in standard errors. So a prior opinion stands until the deals
    /// give evidence against it, whatever the scale of the values.
    pub priors: &'a [f64],
    /// About how many values may be asked for.
    pub trials: usize,
    pub deadline: Option<Instant>,
}

pub(crate) struct Finish {
    /// Each candidate by its place in the priors, with its mean value. The choice comes first, and
    /// the others follow by their value.
    pub order: Vec<(usize, f64)>,
    /// How many deals were played.
    pub deals: usize,
}

impl Finish {
    /// Whether the choice owes its place to its head start.
    pub(crate) fn rests_on_prior(&self) -> bool {
        matches!(self.order[..], [(_, first), (_, second), ..] if second > first)
    }
}

/// How one candidate did against another, on the deals that both had.
struct Gap {
    mean: f64,
    error: f64,
}

impl Gap {
    fn between(values: &[f64], others: &[f64]) -> Self {
        let gaps = || values.iter().zip(others).map(|(value, other)| value - other);
        let count = gaps().len().max(1) as f64;
        let mean = gaps().sum::<f64>() / count;
        Self {
            mean,
            error: gaps().map(|gap| (gap - mean) * (gap - mean)).sum::<f64>().sqrt() / count,
        }
    }
}

impl Race<'_> {
    /// `value` is given a deal's number and a candidate; higher is better.
    pub(crate) fn run(&self, mut value: impl FnMut(usize, usize) -> f64) -> Finish {
        let mut values = vec![Vec::new(); self.priors.len()];
        let mut running: Vec<usize> = (0..self.priors.len()).collect();
        running.sort_by(|&a, &b| self.priors[b].total_cmp(&self.priors[a]));
        let (mut deals, mut trials, mut heat) = (0, 0, FIRST_HEAT);
        while running.len() > 1 && trials < self.trials && !is_past(self.deadline) {
            running.iter().for_each(|&it| values[it].push(value(deals, it)));
            (deals, trials) = (deals + 1, trials + running.len());
            if deals == heat {
                let leader = self.leader(&running, &values);
                running.retain(|&it| {
                    let (margin, error) = self.margin(it, leader, &values);
                    let is_level = error == 0.0 && margin == 0.0 && deals < DEAD_HEAT;
                    it == leader || is_level || margin > -HOPELESS * error
                });
                heat += heat / 3;
            }
        }
        if running.is_empty() {
            return Finish { order: Vec::new(), deals };
        }
        let choice =
            if deals < FIRST_HEAT / 4 { running[0] } else { self.leader(&running, &values) };
        let mean = values[choice].iter().sum::<f64>() / deals.max(1) as f64;
        let means = values.iter().map(|own| mean + Gap::between(own, &values[choice]).mean);
        let mut order: Vec<_> = means.enumerate().collect();
        order.sort_by(|a, b| (b.0 == choice).cmp(&(a.0 == choice)).then(b.1.total_cmp(&a.1)));
        Finish { order, deals }
    }

    /// By how much `candidate` leads `rival`, head starts included, and the standard error.
    fn margin(&self, candidate: usize, rival: usize, values: &[Vec<f64>]) -> (f64, f64) {
        let Gap { mean, error } = Gap::between(&values[candidate], &values[rival]);
        (mean + (self.priors[candidate] - self.priors[rival]) * error, error)
    }

    /// `running` is in the order of the priors, which so settle a tie.
    fn leader(&self, running: &[usize], values: &[Vec<f64>]) -> usize {
        let duel = |leader, it| if self.margin(it, leader, values).0 > 0.0 { it } else { leader };
        running.iter().copied().reduce(duel).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{BotRng, Seed};

    /// The choice, and each candidate's trials, where the luck of a deal dwarfs the differences.
    fn race(
        worth: &[f64],
        priors: &[f64],
        noise: f64,
        deadline: Option<Instant>,
    ) -> (usize, Vec<usize>) {
        let (mut rng, mut trials) = (BotRng::new(Seed::new(1)), vec![0; worth.len()]);
        let finish = Race { priors, trials: 3000, deadline }.run(|deal, candidate| {
            trials[candidate] += 1;
            (deal % 7 * 1000) as f64 + worth[candidate] + noise * rng.fraction()
        });
        assert_eq!(finish.order.len(), worth.len());
        (finish.order[0].0, trials)
    }

    #[test]
    fn the_best_wins_and_the_hopeless_get_little_work() {
        let (choice, trials) = race(&[0.0, 9.0, 10.0, -20.0], &[0.5, 0.0, 0.0, 0.0], 16.0, None);
        assert_eq!((choice, trials[0], trials[3]), (2, FIRST_HEAT, FIRST_HEAT));
        assert!(trials[1] > FIRST_HEAT && trials.iter().sum::<usize>() <= 3001);
    }

    #[test]
    fn the_prior_decides_without_evidence() {
        assert_eq!(race(&[0.0; 3], &[0.0, 0.1, 0.0], 0.0, None).0, 1);
        assert_eq!(race(&[0.0; 3], &[0.0, 0.0, 4.0], 9.0, None).0, 2);
        assert_eq!(race(&[9.0, 0.0], &[0.0, 0.1], 0.0, Some(Instant::now())), (1, vec![0, 0]));
    }
}
