//! The actions that a search tries, and the policy's prior opinion of them.

/// The prior that one logit of a policy is worth, and the lowest prior of a move.
const PRIOR_OF_A_LOGIT: f64 = 0.3;
const WORST_PRIOR: f64 = -2.0;

/// An action for a search to try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate<A> {
    /// Whatever the caller's rollouts start from.
    pub action: A,
    /// A bonus in standard errors. So a prior opinion stands until the rollouts give evidence
    /// against it, whatever the scale of their values.
    pub prior: f64,
}

impl<A: Copy> Candidate<A> {
    /// Every action, with a prior from its logit. The lower limit is soft, to keep the order,
    /// which decides when there is no time to search.
    pub fn from_logits(logits: &[(A, f32)]) -> Vec<Self> {
        let top = logits.iter().fold(f32::MIN, |top, &(_, logit)| top.max(logit));
        let candidate = |&(action, logit): &(A, f32)| {
            let deficit = f64::from(top - logit) * PRIOR_OF_A_LOGIT;
            Self { action, prior: WORST_PRIOR * deficit / (deficit - WORST_PRIOR) }
        };
        logits.iter().map(candidate).collect()
    }
}

/// Forward pruning, for a choice with too many actions to try them all.
#[derive(Clone, Copy, Debug)]
pub struct Pruning {
    /// How many of the best are kept.
    pub width: usize,
    /// An action whose score is further behind the best is dropped.
    pub margin: f32,
    /// The prior that a score of 1 is worth.
    pub prior_scale: f32,
}

impl Pruning {
    /// Sorts and prunes the scored actions, and gives those that are left with their priors.
    pub fn apply<A: Copy>(&self, scored: &mut Vec<(A, f32)>) -> Vec<Candidate<A>> {
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.truncate(self.width);
        let top = scored.first().map_or(0.0, |&(_, score)| score);
        scored.retain(|(_, score)| top - score <= self.margin);
        let prior = |score: f32| (self.prior_scale * (score - top)).into();
        scored.iter().map(|&(action, score)| Candidate { action, prior: prior(score) }).collect()
    }
}
