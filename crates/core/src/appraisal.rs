//! Asking a strategy what each action is worth.

use crate::{BotRng, Game};

/// A strategy that can value actions which it would not take.
pub trait Appraiser<G: Game> {
    /// `None` if no deal fits the view. Unless the query covers all actions, also `None` if the
    /// choice makes no difference.
    fn appraise(
        &mut self,
        view: &G::View,
        query: &Query<'_, G::Action>,
        rng: &mut BotRng,
    ) -> Option<Appraisal<G::Action>>;
}

/// What an [`Appraiser`] is asked.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a, A> {
    /// The actions on offer.
    pub legal: &'a [A],
    /// The one that was taken. Its loss is measured apart from the search that finds the best.
    pub played: Option<&'a A>,
    /// Whether every action is to be measured so.
    pub covers_all: bool,
    /// A multiple of the usual work.
    pub work: f64,
    /// A choice that may have lost this much gets a longer search.
    pub notable_loss: f64,
}

impl<A: PartialEq> Query<'_, A> {
    /// Whether an action must be valued, however bad it looks.
    pub fn wants(&self, action: &A) -> bool {
        self.covers_all || self.played == Some(action)
    }
}

/// An estimate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measured {
    /// Its value.
    pub mean: f64,
    /// Its standard error, which is 0 if it is exact.
    pub error: f64,
}

impl Measured {
    /// The 95 % confidence interval.
    pub fn interval(self) -> [f64; 2] {
        [-1.96, 1.96].map(|errors| self.mean + errors * self.error)
    }
}

/// What the actions of a turn are worth, in the game's own points.
#[derive(Clone, Debug, PartialEq)]
pub struct Appraisal<A> {
    /// The lead that the seat can expect after the best action.
    pub value: Measured,
    /// What each action loses against the best, which comes first. No loss is negative.
    pub losses: Vec<(A, Measured)>,
}

impl<A: PartialEq> Appraisal<A> {
    /// Puts the actions in order. Of equal ones the `played` comes first, and else the earlier.
    pub fn new(value: Measured, mut losses: Vec<(A, Measured)>, played: Option<&A>) -> Self {
        losses.iter_mut().for_each(|(_, loss)| loss.mean = loss.mean.max(0.0) + 0.0);
        losses.sort_by_key(|(action, _)| Some(action) != played);
        losses.sort_by(|a, b| a.1.mean.total_cmp(&b.1.mean));
        Self { value, losses }
    }

    /// What an action loses, if it was valued.
    pub fn loss(&self, action: &A) -> Option<Measured> {
        self.losses.iter().find(|(valued, _)| valued == action).map(|&(_, loss)| loss)
    }
}
