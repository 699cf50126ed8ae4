//! The search of one decision.

use ggzbot_core::BotRng;
use ggzbot_core::clock::halfway;

use super::candidate::Candidate;
use super::elimination::SuccessiveElimination;
use super::ranking::Ranking;
use crate::budget::Budget;
use crate::determinization::Determinizer;

/// Samples deals of the hidden cards, and tries each candidate on them. It serves one decision.
///
/// The [front page](crate) has an example.
pub struct Pimc<Deal> {
    budget: Budget,
    sample_size: usize,
    seed_step: u64,
    deals: Vec<Deal>,
}

impl<Deal> Pimc<Deal> {
    /// A search with so many rollouts, which go round a sample of so many deals.
    pub fn new(budget: Budget, sample_size: usize) -> Self {
        Self { budget, sample_size, seed_step: 1 << 32, deals: Vec::new() }
    }

    /// Sets how far one deal's rollout seed is from the next. The default leaves the low 32 bits
    /// to [`Policy::noise_key`](crate::Policy::noise_key). Longer keys need a step that changes
    /// all bits.
    #[must_use]
    pub fn with_seed_step(self, seed_step: u64) -> Self {
        Self { seed_step, ..self }
    }

    /// The sample, which the first call takes in up to half of the time. It is empty if there are
    /// no rollouts to be made, or if `belief` finds that no deal fits.
    pub fn deals<D: Determinizer<Deal = Deal>>(
        &mut self,
        belief: impl FnOnce() -> Option<D>,
        rng: &mut BotRng,
    ) -> &[Deal] {
        if self.deals.is_empty() && self.budget.work > 0 {
            let budget = Budget { work: self.sample_size, deadline: halfway(self.budget.deadline) };
            self.deals = belief().map(|mut belief| belief.sample(budget, rng)).unwrap_or_default();
        }
        &self.deals
    }

    /// Ranks the candidates by successive elimination. With a single one, nothing is sampled.
    ///
    /// `evaluate` gives the value of an action in a deal, by a rollout, a solver or a net. Its
    /// third argument is the rollout seed, which is the same for all candidates in a deal.
    pub fn rank<A: Copy, D: Determinizer<Deal = Deal>>(
        &mut self,
        candidates: &[Candidate<A>],
        belief: impl FnOnce() -> Option<D>,
        mut evaluate: impl FnMut(&Deal, A, u64) -> f64,
        rng: &mut BotRng,
    ) -> Ranking<A> {
        let has_deals = candidates.len() > 1 && !self.deals(belief, rng).is_empty();
        let budget = if has_deals { self.budget } else { Budget::work(0) };
        let first_seed = rng.bits();
        SuccessiveElimination::new(candidates).run(budget, |number, action| {
            let rollout_seed = first_seed.wrapping_add(self.seed_step.wrapping_mul(number as u64));
            evaluate(&self.deals[number % self.deals.len()], action, rollout_seed)
        })
    }
}
