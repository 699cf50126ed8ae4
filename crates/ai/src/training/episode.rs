//! What one deal of self-play teaches.

use ggzbot_core::{BotRng, Seat, cpu};

use crate::net::{Activation, Gradient};
use crate::policy::Policy;
use crate::simulator::Simulator;

/// A move with lower odds against the favourite is tried only now and then, and counts as these.
const LEAST_ODDS: f32 = 0.1;

/// A move with the net's output for it.
pub struct RatedMove<M> {
    /// The move.
    pub action: M,
    /// The output.
    pub logit: f32,
    gradient: Gradient,
}

impl<M> RatedMove<M> {
    /// Keeps what training needs of an activation.
    #[inline(always)]
    pub fn new(action: M, activation: Activation<'_>) -> Self {
        Self { action, logit: activation.logit(), gradient: activation.gradient() }
    }
}

/// One deal of self-play, which adds gradients to the batch.
pub struct Episode<'a> {
    /// The source of its deal and of all its chance.
    pub rng: &'a mut BotRng,
    /// The utility that one logit is worth.
    pub temperature: f32,
    /// The episodes of earlier batches.
    pub done: u64,
    pub(super) batch: &'a mut Vec<Gradient>,
}

impl Episode<'_> {
    /// Adds the gradient of a loss.
    pub fn learn(&mut self, gradient: Gradient) {
        self.batch.push(gradient);
    }

    /// Plays a deal to its end, and learns from one turn in so many. The turns of one deal teach
    /// much the same, so learning from all would waste time.
    pub fn play<S: Simulator>(
        &mut self,
        policy: &impl Policy<S>,
        mut state: S,
        one_in: usize,
    ) -> S {
        let rollout_seed = self.rng.bits();
        while let Some(seat) = state.next_to_move() {
            if self.rng.below(one_in) == 0 {
                self.learn_turn(policy, &state, seat);
            }
            if policy.step(&mut state, seat, rollout_seed).is_none() {
                break;
            }
        }
        state
    }

    /// [`Episode::learn_choice`] for the seat that is to move, with a rollout after each move.
    pub fn learn_turn<S: Simulator>(&mut self, policy: &impl Policy<S>, state: &S, seat: Seat) {
        let mut moves = Vec::new();
        cpu::tuned(
            #[inline(always)]
            || {
                policy.rate(
                    &state.info_set(seat),
                    #[inline(always)]
                    |action, activation| moves.push(RatedMove::new(action, activation)),
                )
            },
        );
        self.learn_choice(moves, |action, rollout_seed| {
            let mut state = state.clone();
            policy.play(&mut state, seat, action, rollout_seed);
            policy.rollout(state, rollout_seed).utility(seat)
        });
    }

    /// The all-actions policy gradient: each move is tried, and the weights follow the gradient of
    /// the expected utility plus a bonus for entropy. `utility` is given a move and a rollout seed.
    pub fn learn_choice<M: Copy>(
        &mut self,
        mut moves: Vec<RatedMove<M>>,
        mut utility: impl FnMut(M, u64) -> f32,
    ) {
        let top = moves.iter().fold(f32::MIN, |top, rated| top.max(rated.logit));
        let odds = |rated: &RatedMove<M>| libm::expf(rated.logit - top);
        moves.retain(|rated| (self.rng.fraction() as f32) < odds(rated) / LEAST_ODDS);
        if moves.len() < 2 {
            return;
        }
        let rollout_seed = self.rng.bits();
        let result = |rated: &RatedMove<M>| {
            let value = utility(rated.action, rollout_seed) - self.temperature * rated.logit;
            (odds(rated).max(LEAST_ODDS), value)
        };
        let results: Vec<(f32, f32)> = moves.iter().map(result).collect();
        let all: f32 = results.iter().map(|(odds, _)| odds).sum();
        let expected: f32 = results.iter().map(|(odds, value)| odds / all * value).sum();
        for (rated, (odds, value)) in moves.into_iter().zip(results) {
            self.learn(rated.gradient.times(odds / all * (expected - value)));
        }
    }
}
