//! The bounded pool on which strategies run, off the async runtime.

use std::num::NonZero;
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use crate::game::Fault;
use crate::game::mind::{Question, Thought};

/// How long after its deadline a search may take to stop and answer.
const GRACE: Duration = Duration::from_millis(250);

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
pub(crate) struct Pool(Arc<Semaphore>);

impl Pool {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Semaphore::new(processors())))
    }

    /// Always gives a legal answer, and at once if there is only one.
    pub(crate) async fn answer(self, question: Question, limit: Duration) -> Answer {
        if question.choices == 1 {
            return Answer { choice: 0, fault: None };
        }
        match self.run(question.think, limit).await {
            Ok(choice) => Answer { choice, fault: None },
            Err(fault) => Answer { choice: question.fallback, fault: Some(fault) },
        }
    }

    /// The time starts when the thought has a place. A late one gives its place up, so that a
    /// strategy which hangs cannot starve the others.
    pub(crate) async fn run<T: Send + 'static>(
        self,
        thought: Thought<T>,
        limit: Duration,
    ) -> Result<T, Fault> {
        let _place = self.0.acquire().await;
        let deadline = Instant::now().checked_add(limit);
        let thinking = tokio::task::spawn_blocking(move || thought(deadline));
        match tokio::time::timeout(limit.saturating_add(GRACE), thinking).await {
            Ok(Ok(result)) => result,
            Ok(Err(error)) => Err(Fault::Failed(error.to_string())),
            Err(_) => Err(Fault::Late),
        }
    }
}
