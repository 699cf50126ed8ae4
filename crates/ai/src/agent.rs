//! The two nets of a game together.

use ggzbot_core::cpu;
use serde::{Deserialize, Serialize};

use crate::decision::Decision;
use crate::net::{LOGIT, Shape, WideNet};
use crate::policy::{Policy, gumbel_noise};
use crate::simulator::Simulator;

/// Moves further behind the small net's best than so many logits are not shown to the wide one.
pub(crate) const WIDE_MARGIN: f32 = 30.0;
/// The same where a move is only drawn, at a temperature of 1.
const DRAWN_MARGIN: f32 = 8.0;

/// The size of a game's wide net, and the scale of its outputs.
pub trait WideLayout {
    /// Its rows and heads.
    const SHAPE: Shape;
    /// The utility that one logit is worth.
    const UTILITY_A_LOGIT: f32;
}

/// What a game's wide net is shown of a turn.
pub trait Features<S: Simulator>: Policy<S> + WideLayout {
    /// Calls [`Decision::describe`].
    fn describe(info: &S::InfoSet<'_>, decision: &mut Decision<S::Move>);
}

/// A small policy, and a wide net that has learned to correct its logits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agent<P> {
    /// Quick enough for every turn of a rollout.
    pub policy: P,
    /// If it is empty, the agent plays as the policy does.
    pub net: WideNet,
}

impl<P> Agent<P> {
    #[inline(always)]
    fn shortlist<S: Simulator>(&self, info: &S::InfoSet<'_>, margin: f32) -> Decision<S::Move>
    where
        P: Features<S>,
    {
        let mut decision = Decision::default();
        let forced = self.policy.rate(
            info,
            #[inline(always)]
            |candidate, rated| decision.offer(candidate, rated.logit()),
        );
        if let Some(only) = forced {
            decision.offer(only, 0.0);
        }
        if decision.prune(margin) > 1 && !self.net.is_empty() {
            P::describe(info, &mut decision);
        }
        decision
    }

    /// The moves of a turn that are worth a look.
    pub fn decision<S: Simulator>(&self, info: &S::InfoSet<'_>) -> Decision<S::Move>
    where
        P: Features<S>,
    {
        self.decision_within(info, WIDE_MARGIN)
    }

    /// The moves that the small policy puts within so many logits of its best.
    #[inline(never)]
    pub fn decision_within<S: Simulator>(
        &self,
        info: &S::InfoSet<'_>,
        margin: f32,
    ) -> Decision<S::Move>
    where
        P: Features<S>,
    {
        cpu::tuned(
            #[inline(always)]
            || self.shortlist(info, margin),
        )
    }

    /// Draws a move at a temperature in logits.
    pub fn sample<S: Simulator>(
        &self,
        info: &S::InfoSet<'_>,
        temperature: f32,
        rollout_seed: u64,
    ) -> Option<S::Move>
    where
        P: Features<S>,
    {
        let decision = self.decision_within(info, DRAWN_MARGIN * temperature.max(1.0));
        if let [(only, _)] = decision.guesses[..] {
            return Some(only);
        }
        let mut best = (f32::MIN, None);
        for (candidate, logit) in decision.logits(&self.net) {
            let noise = gumbel_noise(P::noise_key(info, candidate, rollout_seed)) as f32 / LOGIT;
            let score = logit + temperature * noise;
            best = if score > best.0 { (score, Some(candidate)) } else { best };
        }
        best.1
    }
}
