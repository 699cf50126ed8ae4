//! The second ply: the searching seat's next choice within a rollout.
//!
//! The seat cannot see the sampled deal, so it must choose alike wherever it knows alike. Such
//! turns are grouped by the policy's two first choices. Some rollouts try both, and where the second
//! has done clearly better, later rollouts make it.

use std::cell::Cell;

use foldhash::HashMap;
use ggzbot_core::{Seat, cpu};

use crate::net::LOGIT;
use crate::policy::Policy;
use crate::simulator::Simulator;

/// A second choice further behind than so many logits is not tried.
const MARGIN: f32 = 12.0;
/// It replaces the first after so many trials, if it leads by so many standard errors.
const LEAST_TRIALS: f64 = 24.0;
const LEAST_LEAD: f64 = 1.5;

/// For each group of turns, the number of trials and the sums of the gains and of their squares.
#[derive(Default)]
pub(super) struct SecondPly(HashMap<u64, [f64; 3]>);

impl SecondPly {
    pub(super) fn note(&mut self, Trial { group, gain }: Trial) {
        let [trials, sum, squares] = self.0.entry(group).or_default();
        (*trials, *sum, *squares) = (*trials + 1.0, *sum + gain, *squares + gain * gain);
    }

    fn deviates(&self, group: u64) -> bool {
        self.0.get(&group).is_some_and(|&[trials, sum, squares]| {
            trials >= LEAST_TRIALS
                && sum > LEAST_LEAD * (squares - sum * sum / trials).max(0.0).sqrt()
        })
    }
}

/// What the second choice gained over the first in one deal.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    group: u64,
    gain: f64,
}

/// One rollout of a search.
pub struct Line<'a> {
    /// The same for all candidates in a deal.
    pub seed: u64,
    second_ply: Option<&'a SecondPly>,
    /// Whether it makes the choice that is held to be worse.
    explores: bool,
    /// The group of the turn that it met.
    met: Cell<Option<u64>>,
}

impl<'a> Line<'a> {
    /// A rollout in which the policy makes every choice.
    pub fn plain(seed: u64) -> Self {
        Self::new(seed, None)
    }

    pub(super) fn new(seed: u64, second_ply: Option<&'a SecondPly>) -> Self {
        Self { seed, second_ply, explores: false, met: Cell::new(None) }
    }

    /// Plays the line again with the other choice, if it met one. It had the value `value`.
    pub(super) fn explore(&self, value: f64, evaluate: impl FnOnce(&Self) -> f64) -> Option<Trial> {
        let (group, second_ply) = self.met.get().zip(self.second_ply)?;
        let gain =
            evaluate(&Self { explores: true, ..Self::new(self.seed, self.second_ply) }) - value;
        Some(Trial { group, gain: if second_ply.deviates(group) { -gain } else { gain } })
    }

    /// Plays up to and including the seat's next choice, if the search has reached the second ply.
    /// The caller's rollout goes on from there.
    #[inline]
    pub fn second_ply<S: Simulator, P: Policy<S>>(&self, policy: &P, mut state: S, own: Seat) -> S {
        if let Some(second_ply) = self.second_ply {
            self.play_to_choice(second_ply, policy, &mut state, own);
        }
        state
    }

    #[inline(never)]
    fn play_to_choice<S: Simulator, P: Policy<S>>(
        &self,
        second_ply: &SecondPly,
        policy: &P,
        state: &mut S,
        own: Seat,
    ) {
        cpu::tuned(
            #[inline(always)]
            || {
                while self.met.get().is_none()
                    && let Some(seat) = state.next_to_move()
                {
                    if policy.side_step(state, seat, self.seed) {
                        continue;
                    }
                    let Some(chosen) = self.choose(second_ply, policy, state, seat, seat == own)
                    else {
                        break;
                    };
                    policy.play(state, seat, chosen, self.seed);
                }
            },
        );
    }

    #[inline(always)]
    fn choose<S: Simulator, P: Policy<S>>(
        &self,
        second_ply: &SecondPly,
        policy: &P,
        state: &S,
        seat: Seat,
        is_own: bool,
    ) -> Option<S::Move> {
        let (info, mut best) = (state.info_set(seat), [(i32::MIN, None); 2]);
        let forced = policy.rate(
            &info,
            #[inline(always)]
            |candidate, rated| {
                let noise = crate::gumbel_noise(P::noise_key(&info, candidate, self.seed));
                let entry = (rated.rating() + noise, Some(candidate));
                best = match (entry.0 > best[0].0, entry.0 > best[1].0) {
                    (true, _) => [entry, best[0]],
                    (_, true) => [best[0], entry],
                    _ => best,
                };
            },
        );
        let [(top, Some(first)), (next, Some(second))] = best else { return forced.or(best[0].1) };
        if !is_own || (top - next) as f32 > MARGIN * LOGIT {
            return Some(first);
        }
        let key = |candidate| P::noise_key(&info, candidate, 0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let group = key(first).rotate_left(31) ^ key(second);
        self.met.set(Some(group));
        Some(if second_ply.deviates(group) == self.explores { first } else { second })
    }
}
