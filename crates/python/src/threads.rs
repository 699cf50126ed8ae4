//! A pool of threads that outlasts a fork.

use pyo3::PyResult;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::convert::failed;

pub(crate) struct Threads {
    count: usize,
    /// With the process that has its threads.
    pool: Option<(u32, ThreadPool)>,
}

impl Threads {
    pub(crate) fn new(count: usize) -> Self {
        Self { count, pool: None }
    }

    /// `None` if the caller's own thread is to do the work.
    pub(crate) fn pool(&mut self) -> PyResult<Option<&ThreadPool>> {
        self.forget_after_fork();
        if self.count > 1 && self.pool.is_none() {
            let pool = ThreadPoolBuilder::new().num_threads(self.count).build();
            self.pool = Some((std::process::id(), pool.map_err(failed)?));
        }
        Ok(self.pool.as_ref().map(|(_, pool)| pool))
    }

    /// A forked process has none of the threads, and one of them may have held a lock.
    fn forget_after_fork(&mut self) {
        std::mem::forget(self.pool.take_if(|(owner, _)| *owner != std::process::id()));
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.forget_after_fork();
    }
}
