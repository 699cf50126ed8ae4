//! When a search or a sampler stops.

use std::time::Instant;

use ggzbot_core::clock::is_past;

/// A limit on work. Without a deadline, a seed gives one result on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The rollouts of a search, or the deals of a sampler.
    pub work: usize,
    /// Cuts the work short.
    pub deadline: Option<Instant>,
}

impl Budget {
    /// So much work, however long it takes.
    pub fn work(work: usize) -> Self {
        Self { work, deadline: None }
    }

    /// Whether it is time to stop after so much work.
    pub fn is_spent(&self, done: usize) -> bool {
        done >= self.work || is_past(self.deadline)
    }
}
