//! What one deal of expert iteration teaches a wide net.

use arrayvec::ArrayVec;
use ggzbot_core::{BotRng, Seat, cpu};

use crate::agent::{Agent, Features};
use crate::decision::{Decision, MOVE_LOGITS, VALUE_LOGITS};
use crate::determinization::{Clues, Placement};
use crate::net::{Example, Inputs, WideNet, logistic};
use crate::simulator::Simulator;

/// In training, players draw their moves at this temperature in logits. They then stray from the
/// nets about as often as a searching player does.
pub const PLAY_TEMPERATURE: f32 = 2.0;
/// The usual logits by which a move is behind when it has 1/e of the favourite's weight.
const SPREAD: f32 = 4.0;
/// A move with lower odds against the favourite is tried only now and then, and counts as these.
const LEAST_ODDS: f32 = 0.25;
/// The value is learned at one decision in so many.
const VALUE_DECISIONS: usize = 8;
/// The swaps that are learned from in one situation, and the weight of their loss.
const SWAPS: usize = 3;
const LOCATION_WEIGHT: f32 = 8.0;

/// One deal of self-play, which adds examples to the batch.
pub struct Lesson<'a> {
    /// The source of its deal and of all its chance.
    pub rng: &'a mut BotRng,
    net: &'a WideNet,
    utility_a_logit: f32,
    batch: &'a mut Vec<Example>,
}

impl<'a> Lesson<'a> {
    pub(super) fn new(
        net: &'a WideNet,
        utility_a_logit: f32,
        rng: &'a mut BotRng,
        batch: &'a mut Vec<Example>,
    ) -> Self {
        Self { rng, net, utility_a_logit, batch }
    }

    /// [`Lesson::learn_choice`] for the seat that is to move, with a rollout after each move.
    pub fn learn_turn<S: Simulator, P: Features<S>>(
        &mut self,
        agent: &Agent<P>,
        state: &S,
        seat: Seat,
    ) {
        self.learn_choice(agent.decision(&state.info_set(seat)), |action, rollout_seed| {
            let mut state = state.clone();
            agent.policy.play(&mut state, seat, action, rollout_seed);
            agent.policy.rollout(state, rollout_seed).utility(seat)
        });
    }

    /// Searches the likely moves in the true deal, and teaches the net their differences and the
    /// value. `utility` is given a move and a rollout seed.
    ///
    /// The true deal is an exact draw from what the seat should believe. All moves share it and
    /// the seed, so most of its luck cancels.
    pub fn learn_choice<M: Copy>(
        &mut self,
        decision: Decision<M>,
        utility: impl FnMut(M, u64) -> f32,
    ) {
        self.learn_choice_within(decision, SPREAD, utility);
    }

    /// The same, where a move that is `spread` logits behind has 1/e of the favourite's weight.
    pub fn learn_choice_within<M: Copy>(
        &mut self,
        decision: Decision<M>,
        spread: f32,
        mut utility: impl FnMut(M, u64) -> f32,
    ) {
        let logits = decision.logits(self.net);
        let top = logits.iter().fold(f32::MIN, |top, &(_, logit)| top.max(logit));
        let mut weight = |&(_, logit): &(M, f32)| {
            let odds = libm::expf((logit - top) / spread);
            if (self.rng.fraction() as f32) < odds / LEAST_ODDS {
                odds.max(LEAST_ODDS)
            } else {
                0.0
            }
        };
        let weights: ArrayVec<f32, { Inputs::MOST_ITEMS }> =
            logits.iter().map(&mut weight).collect();
        if weights.iter().filter(|&&weight| weight > 0.0).count() < 2 {
            return;
        }
        let learns_value = self.rng.below(VALUE_DECISIONS) == 0;
        let value = learns_value.then(|| decision.value(self.net)).flatten();
        let Some(mut inputs) = decision.inputs else { return };
        let (rollout_seed, all) = (self.rng.bits(), weights.iter().sum::<f32>());
        let error = |(&(action, logit), &weight): (&(M, f32), &f32)| match weight > 0.0 {
            true => logit - top - utility(action, rollout_seed) / self.utility_a_logit,
            false => 0.0,
        };
        let mut derivatives: ArrayVec<f32, _> = logits.iter().zip(&weights).map(error).collect();
        let mean: f32 =
            derivatives.iter().zip(&weights).map(|(error, weight)| error * weight / all).sum();
        for (derivative, weight) in derivatives.iter_mut().zip(&weights) {
            *derivative = weight / all * (*derivative - mean) / MOVE_LOGITS;
        }
        if let Some(value) = value {
            inputs.begin_item(Inputs::VALUE_HEAD);
            derivatives.push((value + mean) / VALUE_LOGITS);
        }
        self.batch.push(Example { inputs, derivatives });
    }

    /// Teaches the net to rate the true places of two hidden cards above the places swapped. As a
    /// swap is as likely as its reverse, the ratings come to be log odds.
    pub fn learn_locations(&mut self, clues: &impl Clues, truth: &[Placement]) {
        for _ in 0..SWAPS {
            let (Some(&a), Some(&b)) = (self.rng.pick(truth), self.rng.pick(truth)) else { return };
            let swapped = [Placement { card: b.card, ..a }, Placement { card: a.card, ..b }];
            if a.pile == b.pile
                || a.card == b.card
                || !swapped.iter().all(|&placement| clues.allows(placement))
            {
                continue;
            }
            let mut inputs = Inputs::new();
            for placement in [a, b].into_iter().chain(swapped) {
                inputs.begin_item(Inputs::LOCATION_HEAD);
                clues.describe(placement, &mut inputs);
            }
            let (mut signs, mut gain) = ([-1.0, -1.0, 1.0, 1.0].into_iter(), 0.0);
            cpu::tuned(
                #[inline(always)]
                || self.net.rate(&inputs, |output| gain += signs.next().unwrap_or(0.0) * output),
            );
            let error = LOCATION_WEIGHT * logistic(gain);
            let derivatives = [-error, -error, error, error].into_iter().collect();
            self.batch.push(Example { inputs, derivatives });
        }
    }
}
