//! The search of one decision.

use ggzbot_core::BotRng;
use ggzbot_core::analysis::Measured;

use super::candidate::Candidate;
use super::evidence::{Evidence, Gain, Mean};
use super::line::Line;
use super::ranking::{Estimate, Ranking};
use super::run::Run;
use crate::budget::Budget;
use crate::determinization::Determinizer;

/// Samples deals of the hidden cards, and tries the candidates on them.
///
/// It works in rounds. Each goes to the leader and to those that may yet prove better, so one that
/// has fallen behind can come back. The [front page](crate) has an example.
#[derive(Clone, Copy, Debug)]
pub struct Pimc {
    budget: Budget,
    value_a_logit: f64,
    trust: f64,
    misjudgement: f32,
}

impl Pimc {
    /// A search in which one logit of a prior is worth `value_a_logit`. For a policy from
    /// self-play, that is its last temperature.
    pub fn new(budget: Budget, value_a_logit: f64) -> Self {
        Self { budget, value_a_logit, trust: 1.0, misjudgement: 0.0 }
    }

    /// With a multiple of the work.
    #[must_use]
    pub fn with_work_times(mut self, factor: f64) -> Self {
        self.budget.work = (self.budget.work as f64 * factor).ceil() as usize;
        self
    }

    /// With a multiple of the usual trust in the priors. With none, they only break ties.
    #[must_use]
    pub fn with_trust_times(self, factor: f64) -> Self {
        Self { trust: self.trust * factor, ..self }
    }

    /// Each prior is off by up to so many logits, so a move that is further behind stays behind.
    #[must_use]
    pub fn misjudging(self, misjudgement: f32) -> Self {
        Self { misjudgement, ..self }
    }

    /// Ranks the candidates. With a single one, or if `belief` finds that no deal fits, nothing is
    /// sampled.
    ///
    /// `evaluate` gives the value of an action in a deal, by a rollout, a solver or a net.
    pub fn rank<A: Copy + Sync, D: Determinizer + Send>(
        &self,
        candidates: &[Candidate<A>],
        belief: impl Fn() -> Option<D>,
        evaluate: impl Fn(&D::Deal, A, &Line<'_>) -> f64 + Sync,
        rng: &mut BotRng,
    ) -> Ranking<A> {
        self.rank_with(candidates, belief, || &evaluate, rng)
    }

    /// The same, where each thread makes an evaluator of its own, such as one with a solver.
    pub fn rank_with<A: Copy + Sync, D: Determinizer + Send, E>(
        &self,
        candidates: &[Candidate<A>],
        belief: impl Fn() -> Option<D>,
        evaluator: impl Fn() -> E,
        rng: &mut BotRng,
    ) -> Ranking<A>
    where
        E: FnMut(&D::Deal, A, &Line<'_>) -> f64 + Send,
    {
        let error = |rng: &mut BotRng| {
            if self.misjudgement > 0.0 { rng.around_zero(self.misjudgement / 2.0) } else { 0.0 }
        };
        let priors = candidates.iter().map(|candidate| f64::from(candidate.prior + error(rng)));
        let mut evidence = Evidence::new(priors.collect(), self.trust);
        if candidates.len() > 1 && self.budget.work > 0 {
            let workers = (0..self.budget.threads).map_while(|_| Some((belief()?, evaluator())));
            Run::new(candidates, workers.collect(), &mut evidence, self.value_a_logit, rng.bits())
                .search(self.budget, rng);
        }
        self.ranking(candidates, evidence)
    }

    /// Tries every candidate on as many deals as the work allows rollouts, and heeds no prior. Gives
    /// the highest mean, and each candidate's loss against it. `None` if no deal fits.
    pub(super) fn measure<A: Copy + Sync, D: Determinizer + Send, E>(
        &self,
        candidates: &[Candidate<A>],
        belief: impl Fn() -> Option<D>,
        evaluator: impl Fn() -> E,
        rng: &mut BotRng,
    ) -> Option<(Measured, Vec<Measured>)>
    where
        E: FnMut(&D::Deal, A, &Line<'_>) -> f64 + Send,
    {
        let mut evidence = Evidence::new(vec![0.0; candidates.len()], 0.0);
        let workers = (0..self.budget.threads).map(|_| Some((belief()?, evaluator())));
        let workers = workers.collect::<Option<_>>()?;
        Run::new(candidates, workers, &mut evidence, self.value_a_logit, rng.bits())
            .try_all(self.budget.work, rng);
        let (all, value) = (0..candidates.len(), |index: usize| evidence.mean(index).value);
        let best = all.clone().rev().max_by(|&a, &b| value(a).total_cmp(&value(b)))?;
        let scaled = |mean: Mean| Measured {
            mean: mean.value * self.value_a_logit,
            error: mean.error() * self.value_a_logit,
        };
        let losses = all.map(|index| scaled(evidence.difference(best, index))).collect();
        (!evidence.weights.is_empty()).then(|| (scaled(evidence.mean(best)), losses))
    }

    fn ranking<A: Copy>(&self, candidates: &[Candidate<A>], mut evidence: Evidence) -> Ranking<A> {
        let (gains, leader) = (evidence.judge(), evidence.leader);
        if gains.is_empty() {
            return Ranking::default();
        }
        let of_leader = evidence.mean(leader);
        let estimate = |(index, gain): (usize, &Gain)| Estimate {
            action: candidates[index].action,
            value: (of_leader.value + gain.value.min(0.0)) * self.value_a_logit,
            standard_error: of_leader.error().hypot(gain.error) * self.value_a_logit,
            gain_error: gain.error * self.value_a_logit,
        };
        let mut estimates: Vec<_> = gains.iter().enumerate().map(estimate).collect();
        estimates[..=leader].rotate_right(1);
        estimates[1..].sort_by(|a, b| b.value.total_cmp(&a.value));
        Ranking { estimates, deals: evidence.values[leader].len() }
    }
}
