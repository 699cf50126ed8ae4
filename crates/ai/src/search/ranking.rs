//! The result of a search.

use ggzbot_core::Explanation;

/// What the rollouts say of one candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate<A> {
    /// The candidate's action.
    pub action: A,
    /// The choice's mean value, plus what this action's prior and rollouts say that it gains.
    pub value: f64,
    /// The standard error of that value.
    pub standard_error: f64,
    /// The standard error of its gain over the choice, in which the luck of the deals cancels.
    pub gain_error: f64,
}

/// Every candidate's value.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking<A> {
    /// The choice comes first, and the others follow by their value.
    pub estimates: Vec<Estimate<A>>,
    /// On how many deals the choice was tried. With none, the values are the priors.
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

    /// Without a search only the differences of the values are known. This then gives the choice
    /// the value that the nets expect of the position, if they have one.
    #[must_use]
    pub fn or_expecting(mut self, value: impl FnOnce() -> Option<f64>) -> Self {
        if let Some(value) = (self.deals == 0).then(value).flatten() {
            self.estimates.iter_mut().for_each(|estimate| estimate.value += value);
        }
        self
    }

    /// The reason for the choice, where `measure` says what the values are.
    pub fn explain<T: ToString>(
        &self,
        measure: &str,
        decimals: u32,
        name: impl Fn(A) -> T,
    ) -> Explanation {
        let values = self.estimates.iter().map(|estimate| (name(estimate.action), estimate.value));
        match (self.estimates.len(), self.deals) {
            (..=1, _) => Explanation::new("no other choice is worth trying", Vec::new()),
            (_, 0) => {
                Explanation::rounded(format!("{measure}, by the nets alone"), values, decimals)
            }
            (_, deals) => {
                let error = |estimate: &Estimate<A>| match estimate.gain_error > 0.0 {
                    true => estimate.gain_error,
                    false => estimate.standard_error,
                };
                Explanation::rounded(
                    format!("{measure}, over {deals} sampled deals"),
                    values,
                    decimals,
                )
                .with_errors(self.estimates.iter().map(error), decimals)
            }
        }
    }
}
