//! The clock by which our searches keep their deadlines.
//!
//! It is the wall clock, except in a match. There it stands still while the thread waits for a
//! processor, so that a busy machine gives a search as much work as an idle one.

use std::cell::Cell;
use std::time::{Duration, Instant};

thread_local! {
    /// When the count of processor time began, by both clocks.
    static START: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
}

#[cfg(any(target_os = "linux", target_os = "macos", target_os = "freebsd"))]
fn thread_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos", target_os = "freebsd")))]
fn thread_time() -> Option<Duration> {
    None
}

/// Makes this thread's clock count only its processor time, until it is dropped.
pub struct ProcessorTime(());

impl ProcessorTime {
    /// Starts the count.
    pub fn from(now: Instant) -> Self {
        START.set(thread_time().map(|used| (now, used)));
        Self(())
    }
}

impl Drop for ProcessorTime {
    fn drop(&mut self) {
        START.set(None);
    }
}

/// The time by this clock.
pub fn now() -> Instant {
    let counted = |(start, used)| Some(start + thread_time()?.saturating_sub(used));
    START.get().and_then(counted).unwrap_or_else(Instant::now)
}

/// Whether there is a deadline, and it has come.
pub fn is_past(deadline: Option<Instant>) -> bool {
    // The wall clock is never behind, and is much quicker to read.
    deadline.is_some_and(|deadline| Instant::now() >= deadline && now() >= deadline)
}

/// The time halfway to a deadline.
pub fn halfway(deadline: Option<Instant>) -> Option<Instant> {
    deadline.map(|end| end - end.saturating_duration_since(now()) / 2)
}

/// The largest table that a search should clear before it starts. Clearing cannot be interrupted,
/// and a short search would not fill a larger one.
pub fn most_table_bytes(deadline: Option<Instant>) -> usize {
    const BYTES_A_SECOND: f64 = 32e6;
    const LEAST_BYTES: usize = 64 << 10;
    let left = deadline.map(|end| end.saturating_duration_since(now()).as_secs_f64());
    left.map_or(usize::MAX, |seconds| LEAST_BYTES.max((seconds * BYTES_A_SECOND) as usize))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_in_processor_time_does_not_pass_while_the_thread_waits() {
        let start = Instant::now();
        let deadline = Some(start + Duration::from_millis(200));
        let clock = ProcessorTime::from(start);
        std::thread::sleep(Duration::from_millis(250));
        assert!(!is_past(deadline));
        drop(clock);
        assert!(is_past(deadline));
    }
}
