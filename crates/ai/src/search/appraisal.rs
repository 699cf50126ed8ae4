//! Measuring what a choice loses.
//!
//! The search that finds the best action has picked it from noisy values, so it overrates the gap.
//! The loss is therefore measured afterwards, on fresh deals and with no prior.

use ggzbot_core::BotRng;
use ggzbot_core::analysis::{Appraisal, Measured, Query};

use super::candidate::Candidate;
use super::line::Line;
use super::pimc::Pimc;
use super::ranking::Estimate;
use crate::determinization::Determinizer;

/// A choice that looks like a mistake is searched again with this multiple of the work, among so
/// many of the best plans, and so many of those that begin as played.
const LONGER_SEARCH: f64 = 2.0;
const FINALISTS: usize = 4;
const PLAYED_FINALISTS: usize = 2;
/// The fresh deals, as a share of the search's work: for a notable loss, for a small one, and for
/// the value of a choice that loses nothing.
const FRESH_DEALS: [f64; 3] = [0.5, 0.08, 0.04];
/// Of more actions than this, the worse keep the search's estimate.
const MOST_MEASURED: usize = 24;

impl Pimc {
    /// Values the actions of a query. A plan is what the seat does now and in the steps that belong
    /// with it, such as two discards and a game. An action is worth as much as the best plan that
    /// `begins_with` it. The other arguments are those of [`Pimc::rank_with`].
    pub fn appraise<P: Copy + Sync, A: Clone + PartialEq, D: Determinizer + Send, E>(
        &self,
        query: &Query<'_, A>,
        plans: &[Candidate<P>],
        begins_with: impl Fn(P, &A) -> bool,
        belief: impl Fn() -> Option<D>,
        evaluator: impl Fn() -> E,
        rng: &mut BotRng,
    ) -> Option<Appraisal<A>>
    where
        E: FnMut(&D::Deal, P, &Line<'_>) -> f64 + Send,
    {
        let fits = |plan: usize, action: &A| begins_with(plans[plan].action, action);
        let is_played = |plan: usize| query.played.is_some_and(|played| fits(plan, played));
        if !query.covers_all && (0..plans.len()).all(is_played) {
            return None;
        }
        let by_number = || {
            let mut evaluate = evaluator();
            move |deal: &D::Deal, plan: usize, line: &Line<'_>| {
                evaluate(deal, plans[plan].action, line)
            }
        };
        let candidates = |numbers: &[usize]| {
            Candidate::from_logits(numbers.iter().map(|&number| (number, plans[number].prior)))
        };
        let mut rank = |numbers: &[usize], times| {
            self.with_work_times(times).rank_with(&candidates(numbers), &belief, by_number, rng)
        };
        let mut gaps = gaps_of(&rank(&Vec::from_iter(0..plans.len()), 1.0).estimates);
        let played = |gaps: &[Gap]| gaps.iter().position(|gap| is_played(gap.plan));
        let is_notable = played(&gaps)
            .is_some_and(|place| place > 0 && gaps[place].loss.interval()[1] >= query.notable_loss);
        if is_notable {
            let order = gaps.iter().map(|gap| gap.plan);
            let own = order.clone().filter(|&plan| is_played(plan)).take(PLAYED_FINALISTS);
            let others = order.filter(|&plan| !is_played(plan)).take(FINALISTS);
            let finalists: Vec<usize> = others.chain(own).collect();
            gaps.retain(|gap| !finalists.contains(&gap.plan));
            gaps.splice(..0, gaps_of(&rank(&finalists, LONGER_SEARCH).estimates));
        }

        let place_of = |action: &A| gaps.iter().position(|gap| fits(gap.plan, action));
        let mut actions: Vec<(usize, &A)> =
            query.legal.iter().filter_map(|action| Some((place_of(action)?, action))).collect();
        actions.sort_by_key(|&(place, _)| place);
        let mut measured: Vec<usize> = actions.iter().map(|&(place, _)| place).collect();
        measured.dedup();
        measured.truncate(if query.covers_all { MOST_MEASURED } else { 1 });
        measured.extend(played(&gaps).filter(|place| !measured.contains(place)));
        let share = match () {
            () if is_notable || query.covers_all => FRESH_DEALS[0],
            () if measured.len() > 1 => FRESH_DEALS[1],
            () => FRESH_DEALS[2],
        };
        let numbers: Vec<usize> = measured.iter().map(|&place| gaps[place].plan).collect();
        let (value, fresh) =
            self.with_work_times(share).measure(&candidates(&numbers), belief, by_number, rng)?;
        let loss = |place: usize| match measured.iter().position(|&other| other == place) {
            Some(index) => fresh[index],
            None => gaps[place].loss,
        };
        let losses = actions.into_iter().map(|(place, action)| (action.clone(), loss(place)));
        Some(Appraisal::new(value, losses.collect(), query.played))
    }
}

/// How far a search has a plan behind its choice.
struct Gap {
    plan: usize,
    loss: Measured,
}

fn gaps_of(estimates: &[Estimate<usize>]) -> Vec<Gap> {
    let gap = |estimate: &Estimate<usize>| Gap {
        plan: estimate.action,
        loss: Measured { mean: estimates[0].value - estimate.value, error: estimate.gain_error },
    };
    estimates.iter().map(gap).collect()
}
