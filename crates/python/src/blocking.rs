//! Long calls. They release the interpreter lock, and end at Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ggzbot::game::StopCheck;
use pyo3::prelude::*;

use crate::convert::failed;

const TICK: Duration = Duration::from_millis(50);

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for the next value; `None` once the sender is gone.
pub(crate) fn receive<T: Send>(py: Python<'_>, receiver: &mut Receiver<T>) -> PyResult<Option<T>> {
    loop {
        let waiting = &mut *receiver;
        match py.detach(move || waiting.recv_timeout(TICK)) {
            Ok(value) => return Ok(Some(value)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
        }
    }
}

/// Does the work on another thread. At Ctrl-C the caller goes on at once, and the work is told to stop.
pub(crate) fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&StopCheck<'_>) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    with_stop_flag(py, move |flag| work(&|| flag.load(Ordering::Relaxed)))
}

/// [`interruptible`], for work that must own its means to learn of a stop.
pub(crate) fn with_stop_flag<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Arc<AtomicBool>) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let ((sender, mut receiver), stop) = (mpsc::channel(), Arc::<AtomicBool>::default());
    let flag = stop.clone();
    std::thread::Builder::new().spawn(move || sender.send(work(flag)))?;
    let result = receive(py, &mut receiver).inspect_err(|_| stop.store(true, Ordering::Relaxed));
    result?.ok_or_else(|| failed("ggzbot has panicked"))?
}

/// Does work that often asks whether to stop. It stays on this thread, which is quicker for a short
/// call, and looks for Ctrl-C when it asks.
pub(crate) fn polling<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&StopCheck<'_>) -> PyResult<T> + Send,
) -> PyResult<T> {
    let looked = Mutex::new((Instant::now(), None));
    let stop = || {
        let (time, signal) = &mut *lock(&looked);
        if signal.is_none() && time.elapsed() >= TICK {
            (*signal, *time) = (Python::attach(|py| py.check_signals()).err(), Instant::now());
        }
        signal.is_some()
    };
    let result = py.detach(|| work(&stop));
    lock(&looked).1.take().map_or(result, Err)
}
