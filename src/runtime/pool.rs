//! The bounded pool on which strategies run, off the async runtime.

use std::num::NonZero;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use ggzbot_core::Fault;
use ggzbot_core::runner::{Job, Question, TimeLimit};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::external::START_TIME;

/// How long after its deadline a search may take to stop and answer.
const GRACE: Duration = Duration::from_millis(250);
/// How long after its deadline a job may still get a slot, to answer at once.
const LAST_WAIT: Duration = Duration::from_secs(5);

/// The share of the pace that a search may take. The rest is left for a job that comes meanwhile.
const SPARE_SHARE: f32 = 0.6;

/// A decision. With a fault it is the fallback.
pub(crate) struct Answer {
    pub choice: usize,
    pub fault: Option<Fault>,
}

/// Work that a table has started, and awaits beside its connections.
pub(crate) type Running<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// The result of the work, if there is any. Can be cancelled without loss.
pub(crate) async fn or_never<T>(running: &mut Option<Running<T>>) -> T {
    match running {
        Some(work) => work.await,
        None => std::future::pending().await,
    }
}

pub(crate) fn processors() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// Lets one strategy think for each processor.
#[derive(Clone)]
pub(crate) struct Pool(Arc<Slots>);

struct Slots {
    free: Semaphore,
    count: u32,
    waiting: AtomicU32,
    /// Jobs run at once and on the caller's thread, so that a simulation repeats.
    is_inline: bool,
}

/// Counts a job as waiting, however its wait ends.
struct Waiting<'a>(&'a AtomicU32);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Pool {
    fn with_slots(count: usize, is_inline: bool) -> Self {
        let (free, count) = (Semaphore::new(count), count.try_into().unwrap_or(1));
        Self(Arc::new(Slots { free, count, waiting: AtomicU32::new(0), is_inline }))
    }
    pub(crate) fn new() -> Self {
        Self::with_slots(processors(), false)
    }

    #[cfg(test)]
    pub(crate) fn inline() -> Self {
        Self::with_slots(1, true)
    }

    /// How many jobs wait for a slot.
    pub(crate) fn waiting(&self) -> u32 {
        self.0.waiting.load(Ordering::Relaxed)
    }

    /// Always gives a legal answer, and at once if there is only one. The players wait for `pace`
    /// in any case.
    pub(crate) async fn answer(
        self,
        question: Question,
        limit: Duration,
        pace: Duration,
    ) -> Answer {
        if question.choices == 1 {
            return Answer { choice: 0, fault: None };
        }
        if let Some(start) = question.start {
            // If it fails, the decision says why.
            _ = self.clone().run(start, START_TIME).await;
        }
        match self.run_at_pace(question.think, limit, pace).await {
            Ok(choice) => Answer { choice, fault: None },
            Err(fault) => Answer { choice: (question.fallback)(), fault: Some(fault) },
        }
    }

    pub(crate) async fn run<T: Send + 'static>(
        self,
        job: Job<T>,
        limit: Duration,
    ) -> Result<T, Fault> {
        self.run_at_pace(job, limit, Duration::ZERO).await
    }

    /// The part of the pace in which a job that has just got its slot may do more than its usual
    /// work. It shrinks as the other slots fill, and is nothing while a job waits.
    fn spare_time(&self, pace: Duration) -> Duration {
        let idle = u32::try_from(self.0.free.available_permits()).unwrap_or(0);
        let share = if self.waiting() > 0 { 0 } else { idle + 1 };
        pace.mul_f32(SPARE_SHARE) * share / self.0.count.max(1)
    }

    /// The wait for a slot counts against `limit`, and what is left is shared with the jobs
    /// that still wait. So a long queue makes each think less, and drains within about `limit`.
    ///
    /// A job is late only if it takes more than the whole `limit`. It then gives its slot up,
    /// so that a strategy which hangs cannot starve the others.
    async fn run_at_pace<T: Send + 'static>(
        self,
        job: Job<T>,
        limit: Duration,
        pace: Duration,
    ) -> Result<T, Fault> {
        if self.0.is_inline {
            return job(None);
        }
        let (slots, asked) = (&self.0, Instant::now());
        slots.waiting.fetch_add(1, Ordering::Relaxed);
        let waiting = Waiting(&slots.waiting);
        let slot = timeout(limit + LAST_WAIT, slots.free.acquire()).await;
        let _slot = slot.map_err(|_| Fault::Failed("no processor was free".to_owned()))?;
        drop(waiting);
        let left = limit.saturating_sub(asked.elapsed());
        let deadline = Instant::now() + left * slots.count / (slots.count + self.waiting());
        let spare_until = Some(asked + self.spare_time(pace));
        let running =
            tokio::task::spawn_blocking(move || job(Some(TimeLimit { deadline, spare_until })));
        match timeout(limit + GRACE, running).await {
            Ok(Ok(result)) => result,
            Ok(Err(error)) => Err(Fault::Failed(error.to_string())),
            Err(_) => Err(Fault::Late),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_queue_shortens_each_job() {
        let (pool, limit) = (Pool::with_slots(1, false), Duration::from_secs(1000));
        let time_given =
            || -> Job<_> { Box::new(|end| Ok(end.unwrap().deadline - Instant::now())) };
        let held = pool.0.free.acquire().await.unwrap();
        let queue: Vec<_> =
            (0..10).map(|_| tokio::spawn(pool.clone().run(time_given(), limit))).collect();
        while pool.waiting() < 10 {
            tokio::task::yield_now().await;
        }
        drop(held);
        for (behind, job) in (0..10).rev().zip(queue) {
            let (given, share) = (job.await.unwrap().unwrap(), limit / (behind + 1));
            assert!(given <= share && given > share / 2, "{given:?} with {behind} behind");
        }
    }

    #[tokio::test]
    async fn a_search_gets_most_of_the_pace_when_idle_less_beside_others_and_none_before_a_queue() {
        let (pool, pace) = (Pool::with_slots(2, false), Duration::from_secs(1000));
        let spare = || {
            let job: Job<_> = Box::new(|limit| {
                Ok(limit.unwrap().spare_until.unwrap().saturating_duration_since(Instant::now()))
            });
            async {
                pool.clone().run_at_pace(job, pace, pace).await.unwrap().div_duration_f32(pace)
            }
        };
        assert!((0.55..=0.61).contains(&spare().await));
        let _held = pool.0.free.acquire().await.unwrap();
        assert!((0.25..=0.31).contains(&spare().await));
        pool.0.waiting.fetch_add(1, Ordering::Relaxed);
        assert_eq!(spare().await, 0.0);
    }

    #[tokio::test(start_paused = true)]
    async fn no_job_waits_without_end() {
        let pool = Pool::with_slots(1, false);
        let _held = pool.0.free.acquire().await.unwrap();
        assert!(pool.clone().run(Box::new(|_| Ok(())), Duration::from_secs(1)).await.is_err());
        assert_eq!(pool.waiting(), 0);
    }
}
