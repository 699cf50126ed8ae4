//! A quick player: it plays rollouts, proposes candidates, and explains other seats' moves.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use ggzbot_core::{Seat, cpu};

use crate::net::{Activation, LOGIT};
use crate::simulator::Simulator;

/// The share of other seats' moves that are taken to be random, and the temperature of the rest.
/// With these, players of another style mislead a search only a little.
const RANDOM_MOVES: f32 = 0.15;
const LIKELIHOOD_TEMPERATURE: f32 = 2.5;

static GUMBEL_QUANTILES: LazyLock<[i32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        (-libm::logf(-libm::logf((index as f32 + 0.5) / 256.0)) * LOGIT) as i32
    })
});

/// A sample of the Gumbel distribution that depends on `key` alone, in units of [`LOGIT`]. The
/// highest of several ratings, each with its own noise added, is a draw from their softmax.
#[inline(always)]
pub fn gumbel_noise(key: u64) -> i32 {
    let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    GUMBEL_QUANTILES[(hash >> 56) as usize]
}

/// A softmax over a net's ratings of the moves.
pub trait Policy<S: Simulator> {
    /// Whether a tie goes to the move that was rated last, and not first.
    const PREFERS_LAST: bool = false;

    /// Calls `visit` with the net's rating of each move. Of moves that come to the same, one is
    /// enough. If that leaves a single move, it is returned in place of being rated.
    fn rate(
        &self,
        info: &S::InfoSet<'_>,
        visit: impl FnMut(S::Move, Activation<'_>),
    ) -> Option<S::Move>;

    /// The key of a move's [noise](gumbel_noise). A key that ignores how the position arose gives
    /// the rollouts of one deal common random numbers, so that fewer of them rank the candidates.
    fn noise_key(info: &S::InfoSet<'_>, candidate: S::Move, rollout_seed: u64) -> u64;

    /// Makes a move, with whatever the policy adds to it, such as a call.
    #[inline(always)]
    fn play(&self, state: &mut S, seat: Seat, chosen: S::Move, _rollout_seed: u64) {
        state.apply(seat, chosen);
    }

    /// Takes the seat's turn if it is no choice among rated moves, such as an announcement, and says
    /// whether it did.
    #[inline(always)]
    fn side_step(&self, _state: &mut S, _seat: Seat, _rollout_seed: u64) -> bool {
        false
    }

    /// Takes one turn of a rollout. `None` if the seat has no move.
    #[inline(always)]
    fn step(&self, state: &mut S, seat: Seat, rollout_seed: u64) -> Option<()> {
        if !self.side_step(state, seat, rollout_seed) {
            let chosen = self.sample(&state.info_set(seat), rollout_seed)?;
            self.play(state, seat, chosen, rollout_seed);
        }
        Some(())
    }

    /// Draws a move.
    #[inline(always)]
    fn sample(&self, info: &S::InfoSet<'_>, rollout_seed: u64) -> Option<S::Move> {
        let mut best = (i32::MIN, None);
        let forced = self.rate(
            info,
            #[inline(always)]
            |candidate, activation| {
                let noise = gumbel_noise(Self::noise_key(info, candidate, rollout_seed));
                let score = activation.rating() + noise;
                let wins = if Self::PREFERS_LAST { score >= best.0 } else { score > best.0 };
                best = select_unpredictable(wins, (score, Some(candidate)), best);
            },
        );
        forced.or(best.1)
    }

    /// Plays for all seats to the end.
    fn rollout(&self, state: S, rollout_seed: u64) -> S {
        self.rollout_until(state, rollout_seed, |_| false)
    }

    /// Plays for all seats, until the end or until `stops` says so.
    #[inline(always)]
    fn rollout_until(&self, mut state: S, rollout_seed: u64, stops: impl Fn(&S) -> bool) -> S {
        cpu::tuned(
            #[inline(always)]
            move || {
                while !stops(&state)
                    && let Some(seat) = state.next_to_move()
                    && self.step(&mut state, seat, rollout_seed).is_some()
                {}
                state
            },
        )
    }

    /// Each distinct move with its logit.
    fn logits(&self, info: &S::InfoSet<'_>) -> Vec<(S::Move, f32)> {
        let mut logits = Vec::new();
        let forced = self.rate(info, |candidate, rated| logits.push((candidate, rated.logit())));
        logits.extend(forced.map(|only| (only, 0.0)));
        logits
    }

    /// The chance that a player with this information set makes the move that was observed.
    ///
    /// `is_observed` picks out the rated move that is equal to it. `equals` is the number of
    /// moves that this one stands for, and `legal` the number of all, if they are not all rated.
    #[inline(always)]
    fn likelihood(
        &self,
        info: &S::InfoSet<'_>,
        is_observed: impl Fn(S::Move) -> bool,
        equals: u32,
        legal: Option<u32>,
    ) -> f32 {
        let (mut observed, mut all, mut rated) = (0.0, f32::MIN_POSITIVE, 0);
        self.rate(
            info,
            #[inline(always)]
            |candidate, activation| {
                let logit = activation.rating() as f32 / (LOGIT * LIKELIHOOD_TEMPERATURE);
                let odds = libm::expf(logit.clamp(-60.0, 60.0));
                observed += if is_observed(candidate) { odds / equals.max(1) as f32 } else { 0.0 };
                (all, rated) = (all + odds, rated + 1);
            },
        );
        let at_random = 1.0 / legal.unwrap_or(rated).max(1) as f32;
        if rated == 0 {
            return at_random;
        }
        (1.0 - RANDOM_MOVES) * observed / all + RANDOM_MOVES * at_random
    }
}
