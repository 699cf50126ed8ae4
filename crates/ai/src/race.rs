//! The search over drawn deals: every candidate is tried on the same deals, and those that fall
//! clearly behind drop out, so that the work goes to the close ones.

use std::time::Instant;

use ggzbot_core::BotRng;
use ggzbot_core::clock::{halfway, is_past};

/// The reason for a choice that no deal was played for.
pub const UNSEARCHED: &str = "the first guess, with no search";

/// The deals that every candidate gets. Fewer would often miss a rare disaster.
const FIRST_HEAT: usize = 40;
/// A candidate drops out when it is this many standard errors behind.
const HOPELESS: f64 = 2.5;
/// The deals after which candidates that never differed count as equal.
const DEAD_HEAT: usize = 200;

/// The head start for a logit of a policy, and the most that a card can lack.
const PRIOR_OF_A_LOGIT: f64 = 0.3;
const WORST_PRIOR: f64 = -2.0;

/// The priors of cards that a policy gives these logits. The limit is soft, to keep the order,
/// which decides when there is no time to search.
pub fn head_starts(logits: impl Iterator<Item = f32> + Clone) -> Vec<f64> {
    let top = logits.clone().fold(f32::MIN, f32::max);
    let lacks = logits.map(|logit| f64::from(top - logit) * PRIOR_OF_A_LOGIT);
    lacks.map(|lack| WORST_PRIOR * lack / (lack - WORST_PRIOR)).collect()
}

pub struct Race<'a> {
    /// Each candidate's head start, in standard errors. So a prior opinion stands until the deals
    /// give evidence against it, whatever the scale of the values.
    pub priors: &'a [f64],
    /// About how many values may be asked for.
    pub trials: usize,
    pub deadline: Option<Instant>,
}

pub struct Finish {
    /// Each candidate by its place in the priors, with its mean value. The choice comes first, and
    /// the others follow by their value.
    pub order: Vec<(usize, f64)>,
    /// How many deals were played.
    pub deals: usize,
}

impl Finish {
    /// The reason for the choice, where `measure` says what the values are. It admits when the
    /// choice owes its place to its head start.
    pub fn reason(&self, measure: &str) -> String {
        let rests_on_prior =
            matches!(self.order[..], [(_, first), (_, second), ..] if second > first);
        let doubt = if rests_on_prior { ", too few to overrule the policy" } else { "" };
        format!("{measure}, over {} drawn deals{doubt}", self.deals)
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
    /// Draws deals in up to half of the time, unless there is nothing to decide, and runs on them.
    /// `try_out` is given a deal, a candidate and the luck of the playout, which is the same for
    /// all candidates.
    pub fn draw_and_run<D>(
        &self,
        rng: &mut BotRng,
        draw: impl FnOnce(Option<Instant>, &mut BotRng) -> Vec<D>,
        mut try_out: impl FnMut(&D, usize, u64) -> f64,
    ) -> Finish {
        let is_open = self.priors.len() > 1 && self.trials > 0;
        let drawn = if is_open { draw(halfway(self.deadline), rng) } else { Vec::new() };
        let luck = rng.bits();
        self.run(&drawn, |deal, candidate, number| {
            try_out(deal, candidate, luck.wrapping_add(number << 32))
        })
    }

    /// Goes through the deals, again and again. `value` is given a deal, a candidate and the number
    /// of deals before; higher is better.
    pub fn run<D>(&self, drawn: &[D], mut value: impl FnMut(&D, usize, u64) -> f64) -> Finish {
        let mut values = vec![Vec::new(); self.priors.len()];
        let mut running: Vec<usize> = (0..self.priors.len()).collect();
        running.sort_by(|&a, &b| self.priors[b].total_cmp(&self.priors[a]));
        let (mut deals, mut trials, mut heat) = (0, 0, FIRST_HEAT);
        let most = if drawn.is_empty() { 0 } else { self.trials };
        while running.len() > 1 && trials < most && !is_past(self.deadline) {
            let deal = &drawn[deals % drawn.len()];
            running.iter().for_each(|&it| values[it].push(value(deal, it, deals as u64)));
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
    use ggzbot_core::Seed;

    use super::*;

    /// The choice, and each candidate's trials, where the luck of a deal dwarfs the differences.
    fn race(
        worth: &[f64],
        priors: &[f64],
        noise: f64,
        deadline: Option<Instant>,
    ) -> (usize, Vec<usize>) {
        let (mut rng, mut trials) = (BotRng::new(Seed::new(1)), vec![0; worth.len()]);
        let deals = [0.0, 1e3, 2e3, 3e3, 4e3, 5e3, 6e3];
        let finish = Race { priors, trials: 3000, deadline }.run(&deals, |deal, candidate, _| {
            trials[candidate] += 1;
            deal + worth[candidate] + noise * rng.fraction()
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
