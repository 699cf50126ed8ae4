//! The actions that a search tries.

/// An action for a search to try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate<A> {
    /// Whatever the caller's rollouts start from.
    pub action: A,
    /// What the nets expect of it, in logits. Only the differences among the candidates count.
    pub prior: f32,
}

impl<A> Candidate<A> {
    /// Every action, with its logit as the prior.
    pub fn from_logits(logits: impl IntoIterator<Item = (A, f32)>) -> Vec<Self> {
        logits.into_iter().map(|(action, prior)| Self { action, prior }).collect()
    }
}
