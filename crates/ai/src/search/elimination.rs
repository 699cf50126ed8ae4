//! Successive elimination: every candidate is tried on the same deals, and those that fall clearly
//! behind drop out, so that the work goes to the close ones.

use super::candidate::Candidate;
use super::ranking::{Estimate, Ranking};
use crate::budget::Budget;

/// The deals that every candidate gets. Fewer would often miss a rare disaster.
const FIRST_ROUND: usize = 40;
/// A candidate drops out when it is this many standard errors behind.
const ELIMINATION_MARGIN: f64 = 2.5;
/// The deals after which candidates that never differed count as equal.
const TIE_DEALS: usize = 200;

struct Mean {
    value: f64,
    error: f64,
}

impl Mean {
    fn of(values: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let count = values.len().max(1) as f64;
        let mean = values.clone().sum::<f64>() / count;
        let squares: f64 = values.map(|value| (value - mean) * (value - mean)).sum();
        Self { value: mean, error: squares.sqrt() / count }
    }
}

pub(super) struct SuccessiveElimination<'a, A> {
    candidates: &'a [Candidate<A>],
    /// Each candidate's value in each deal, until it dropped out.
    values: Vec<Vec<f64>>,
    /// Those that are left, in the order of their priors, which so settle a tie.
    active: Vec<usize>,
}

impl<'a, A: Copy> SuccessiveElimination<'a, A> {
    pub(super) fn new(candidates: &'a [Candidate<A>]) -> Self {
        let mut active: Vec<usize> = (0..candidates.len()).collect();
        active.sort_by(|&a, &b| candidates[b].prior.total_cmp(&candidates[a].prior));
        Self { candidates, values: vec![Vec::new(); candidates.len()], active }
    }

    /// `evaluate` is given the number of a deal, from 0, and an action. Higher is better.
    pub(super) fn run(
        mut self,
        budget: Budget,
        mut evaluate: impl FnMut(usize, A) -> f64,
    ) -> Ranking<A> {
        let (mut deals, mut rollouts, mut round_end) = (0, 0, FIRST_ROUND);
        while self.active.len() > 1 && !budget.is_spent(rollouts) {
            for &index in &self.active {
                self.values[index].push(evaluate(deals, self.candidates[index].action));
            }
            (deals, rollouts) = (deals + 1, rollouts + self.active.len());
            if deals == round_end {
                self.eliminate(deals);
                round_end += round_end / 3;
            }
        }
        let choice =
            if deals < FIRST_ROUND / 4 { self.active.first().copied() } else { self.leader() };
        Ranking { estimates: choice.map(|index| self.estimates(index)).unwrap_or_default(), deals }
    }

    fn eliminate(&mut self, deals: usize) {
        let Some(leader) = self.leader() else { return };
        let stays = |&index: &usize| {
            let Mean { value: margin, error } = self.margin(index, leader);
            let is_level = error == 0.0 && margin == 0.0 && deals < TIE_DEALS;
            index == leader || is_level || margin > -ELIMINATION_MARGIN * error
        };
        self.active = self.active.iter().copied().filter(stays).collect();
    }

    /// How one candidate did against another, on the deals that both had.
    fn gain(&self, index: usize, rival: usize) -> Mean {
        Mean::of(self.values[index].iter().zip(&self.values[rival]).map(|(own, other)| own - other))
    }

    /// The gain with the priors counted in.
    fn margin(&self, index: usize, rival: usize) -> Mean {
        let Mean { value, error } = self.gain(index, rival);
        let prior = self.candidates[index].prior - self.candidates[rival].prior;
        Mean { value: value + prior * error, error }
    }

    fn leader(&self) -> Option<usize> {
        let better =
            |leader, index| if self.margin(index, leader).value > 0.0 { index } else { leader };
        self.active.iter().copied().reduce(better)
    }

    fn estimates(&self, choice: usize) -> Vec<Estimate<A>> {
        let mean = |index: usize| Mean::of(self.values[index].iter().copied());
        let of_choice = mean(choice).value;
        let estimate = |index: usize| {
            let gain = self.gain(index, choice);
            Estimate {
                action: self.candidates[index].action,
                value: of_choice + gain.value,
                standard_error: mean(index).error,
                gain_error: gain.error,
            }
        };
        let others = (0..self.candidates.len()).filter(|&index| index != choice);
        let mut estimates: Vec<_> = [choice].into_iter().chain(others).map(estimate).collect();
        estimates[1..].sort_by(|a, b| b.value.total_cmp(&a.value));
        estimates
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use ggzbot_core::BotRng;

    use super::*;

    /// The result, and each candidate's rollouts, where the luck of a deal dwarfs the differences.
    fn rank(
        values: &[f64],
        priors: &[f64],
        noise: f64,
        deadline: Option<Instant>,
    ) -> (Ranking<usize>, Vec<usize>) {
        let (mut rng, mut rollouts) = (BotRng::seeded(1), vec![0; values.len()]);
        let candidates: Vec<_> =
            (0..).zip(priors).map(|(action, &prior)| Candidate { action, prior }).collect();
        let budget = Budget { work: 3000, deadline };
        let ranking = SuccessiveElimination::new(&candidates).run(budget, |deal, action: usize| {
            rollouts[action] += 1;
            (deal % 7) as f64 * 1e3 + values[action] + noise * rng.fraction()
        });
        assert_eq!(ranking.estimates.len(), values.len());
        (ranking, rollouts)
    }

    #[test]
    fn the_best_wins_and_the_hopeless_get_little_work() {
        let (ranking, rollouts) = rank(&[0.0, 9.0, 10.0, -20.0], &[0.5, 0.0, 0.0, 0.0], 16.0, None);
        assert_eq!((ranking.best(), rollouts[0], rollouts[3]), (Some(2), FIRST_ROUND, FIRST_ROUND));
        assert!(rollouts[1] > FIRST_ROUND && rollouts.iter().sum::<usize>() <= 3001);
    }

    #[test]
    fn the_errors_are_those_of_the_deals_and_of_the_noise() {
        let (ranking, _) = rank(&[0.0, 100.0], &[0.0; 2], 12.0, None);
        let (worse, root) = (ranking.estimates[1], (FIRST_ROUND as f64).sqrt());
        assert!((worse.standard_error * root / 2000.0 - 1.0).abs() < 0.1, "{worse:?}");
        assert!((worse.gain_error * root / 24f64.sqrt() - 1.0).abs() < 0.3, "{worse:?}");
    }

    #[test]
    fn the_prior_decides_without_evidence() {
        assert_eq!(rank(&[0.0; 3], &[0.0, 0.1, 0.0], 0.0, None).0.best(), Some(1));
        assert_eq!(rank(&[0.0; 3], &[0.0, 0.0, 4.0], 9.0, None).0.best(), Some(2));
        let (ranking, rollouts) = rank(&[9.0, 0.0], &[0.0, 0.1], 0.0, Some(Instant::now()));
        assert_eq!((ranking.best(), rollouts), (Some(1), vec![0, 0]));
    }
}
