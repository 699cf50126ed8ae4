//! Limits on how often something happens, and deadlines that may be absent.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

/// Never comes without a time.
pub(crate) async fn until(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => std::future::pending().await,
    }
}

/// So many at once, and then one for each interval.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub interval: Duration,
    pub burst: u32,
}

impl Rate {
    pub(crate) const fn per_second(count: u64, burst: u32) -> Self {
        Self { interval: Duration::from_nanos(1_000_000_000 / count), burst }
    }
}

/// What is left of a rate.
pub(crate) struct TokenBucket {
    rate: Rate,
    /// When it will be whole again.
    full_at: Instant,
}

impl TokenBucket {
    pub(crate) fn new(rate: Rate) -> Self {
        Self { rate, full_at: Instant::now() }
    }

    /// Whether there is this much. Only then is it taken.
    pub(crate) fn try_take(&mut self, count: usize) -> bool {
        let (now, Rate { interval, burst }) = (Instant::now(), self.rate);
        let cost = interval.saturating_mul(count.try_into().unwrap_or(u32::MAX));
        let debt = self.full_at.saturating_duration_since(now).saturating_add(cost);
        let is_there = debt <= interval * burst;
        if is_there {
            self.full_at = now + debt;
        }
        is_there
    }

    pub(crate) fn is_full(&self) -> bool {
        self.full_at <= Instant::now()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_burst_is_followed_by_the_rate_and_idling_saves_up_no_more() {
        let mut bucket = TokenBucket::new(Rate::per_second(2, 3));
        for (seconds, expected) in [(0, 3), (1, 2), (100, 3)] {
            tokio::time::advance(Duration::from_secs(seconds)).await;
            assert_eq!((0..9).filter(|_| bucket.try_take(1)).count(), expected);
        }
    }
}
