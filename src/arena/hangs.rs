//! Finds a strategy in our own process that does not return. Nothing can cut it off, so the match
//! stops without it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::matchup::fault::{Activity, Step};
use crate::runtime::pool::processors;

/// How long a move may take when there is no deadline.
const HANG_TIMEOUT: Duration = Duration::from_secs(120);
/// With a deadline it may take so many times as long, and this much more.
const OVERRUN: (u32, Duration) = (10, Duration::from_secs(5));

/// How long a strategy may keep a thread before it is taken to hang.
pub(super) fn hang_timeout(move_time: Option<Duration>, jobs: usize) -> Duration {
    let crowding = jobs.div_ceil(processors()) as u32;
    move_time.map_or(HANG_TIMEOUT * crowding, |time| time * OVERRUN.0 + OVERRUN.1)
}

/// What one thread of a match is doing.
#[derive(Default)]
pub(super) struct Worker {
    /// The index of its game in the shard.
    pub game: AtomicU64,
    pub activity: Activity,
}

/// Where a worker was last seen, and for how long it has stood there.
#[derive(Clone, Default)]
pub(super) struct Stall {
    place: Option<(u64, Step)>,
    time: Duration,
}

impl Stall {
    /// Gives the game's index and the step once the worker has stood for longer than
    /// `hang_timeout`. Time is added up from the looks, so that a machine which was suspended
    /// raises no alarm.
    pub(super) fn look(
        &mut self,
        worker: &Worker,
        interval: Duration,
        hang_timeout: Duration,
    ) -> Option<(u64, Step)> {
        let place = worker.activity.step().map(|step| (worker.game.load(Ordering::Relaxed), step));
        self.time = if place == self.place { self.time + interval } else { Duration::ZERO };
        self.place = place;
        place.filter(|_| self.time > hang_timeout)
    }
}
