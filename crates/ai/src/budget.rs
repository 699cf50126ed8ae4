//! When a search stops.

use std::time::Instant;

/// A limit on work. Without a time in it, a seed gives one result on every machine, and with any
/// number of threads.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The most rollouts. A search stops earlier once more would hardly improve its choice.
    pub work: usize,
    /// Cuts the work short.
    pub deadline: Option<Instant>,
    /// Until then the search may go on past `work`.
    pub spare_until: Option<Instant>,
    /// The threads that share the work.
    pub threads: usize,
}

impl Budget {
    /// So much work on one thread, however long it takes.
    pub fn work(work: usize) -> Self {
        Self { work, deadline: None, spare_until: None, threads: 1 }
    }
}
