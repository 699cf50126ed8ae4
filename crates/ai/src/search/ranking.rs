//! The result of a search.

use ggzbot_core::Explanation;

/// What the rollouts say of one candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate<A> {
    /// The candidate's action.
    pub action: A,
    /// The choice's mean value, plus this action's mean gain over it on the deals that both had.
    pub value: f64,
    /// The standard error of the mean of its own rollouts.
    pub standard_error: f64,
    /// The standard error of its gain over the choice, in which the luck of the deals cancels.
    pub gain_error: f64,
}

/// Every candidate's value.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking<A> {
    /// The choice comes first, and the others follow by their value.
    pub estimates: Vec<Estimate<A>>,
    /// On how many deals the choice was tried. With none, the values mean nothing.
    pub deals: usize,
}

impl<A> Default for Ranking<A> {
    fn default() -> Self {
        Self { estimates: Vec::new(), deals: 0 }
    }
}

impl<A: Copy> Ranking<A> {
    /// The choice. There is none only without candidates.
    pub fn best(&self) -> Option<A> {
        self.estimates.first().map(|estimate| estimate.action)
    }

    /// The reason for the choice, where `measure` says what the values are. It admits when the
    /// choice owes its place to its prior.
    pub fn explain<T: ToString>(
        &self,
        measure: &str,
        decimals: u32,
        name: impl Fn(A) -> T,
    ) -> Explanation {
        if self.deals == 0 {
            return Explanation::new("the first guess, with no search", Vec::new());
        }
        let rests_on_prior =
            matches!(&self.estimates[..], [first, second, ..] if second.value > first.value);
        let doubt = if rests_on_prior { ", too few to overrule the policy" } else { "" };
        let values = self.estimates.iter().map(|estimate| (name(estimate.action), estimate.value));
        let reason = format!("{measure}, over {} sampled deals{doubt}", self.deals);
        Explanation::rounded(reason, values, decimals)
    }
}
