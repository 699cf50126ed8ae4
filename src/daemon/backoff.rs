//! Pauses between tries.

use std::time::Duration;

use ggzbot_core::{BotRng, Seed};

const FIRST: Duration = Duration::from_secs(1);
const LONGEST: Duration = Duration::from_secs(16);

/// Pauses double up to a cap, and vary so that many bots do not knock at once.
pub(super) struct Backoff {
    failures: u32,
    rng: BotRng,
}

impl Backoff {
    pub(super) fn new(seed: Seed) -> Self {
        Self { failures: 0, rng: BotRng::new(seed) }
    }

    pub(super) fn next(&mut self) -> Duration {
        let pause = FIRST.saturating_mul(2u32.saturating_pow(self.failures)).min(LONGEST);
        self.failures = self.failures.saturating_add(1);
        pause.mul_f64(0.75 + self.rng.fraction() / 2.0)
    }

    pub(super) fn reset(&mut self) {
        self.failures = 0;
    }
}
