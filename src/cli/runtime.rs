//! The async runtime, worker threads, and the signals that stop a command.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use tokio::runtime::Builder;

use super::Failure;
use super::failure::JobContext;
use crate::runtime::pool::processors;

type Done<T> = Result<T, Failure>;

/// Runs `work` without waiting afterwards for strategies that are still thinking.
pub(super) fn block_on<T>(work: impl Future<Output = Done<T>>) -> Done<T> {
    finish(Builder::new_multi_thread(), work)
}

/// The same, for a process of which many run at once.
#[cfg(unix)]
pub(super) fn block_on_this_thread<T>(work: impl Future<Output = Done<T>>) -> Done<T> {
    finish(Builder::new_current_thread(), work)
}

fn finish<T>(mut builder: Builder, work: impl Future<Output = Done<T>>) -> Done<T> {
    let runtime = builder.enable_all().build();
    let runtime = runtime.or_fail("cannot start the runtime")?;
    let done = runtime.block_on(work);
    runtime.shutdown_background();
    done
}

/// Threads for `--jobs`.
pub(super) fn workers(jobs: Option<u16>) -> Result<rayon::ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(processors(), usize::from));
    pool.build().or_fail("cannot start the threads")
}

/// The first SIGINT or SIGTERM sets the flag, and a second ends the process at once.
pub(super) fn stop_on_signals() -> Result<Arc<AtomicBool>, Failure> {
    count_signals(false)
}

/// Every signal that asks the process to end sets the flag and no more, so that it can tidy up.
pub(super) fn stop_on_any_signal() -> Result<Arc<AtomicBool>, Failure> {
    let stop = Arc::<AtomicBool>::default();
    #[cfg(unix)]
    let hangup = [signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let hangup = [];
    for &signal in signal_hook::consts::TERM_SIGNALS.iter().chain(&hangup) {
        let registered = signal_hook::flag::register(signal, stop.clone());
        registered.or_fail("cannot listen for signals")?;
    }
    Ok(stop)
}

/// The next SIGINT or SIGTERM ends the process at once.
pub(super) fn die_at_next_signal() -> Result<(), Failure> {
    count_signals(true).map(drop)
}

fn count_signals(has_had_one: bool) -> Result<Arc<AtomicBool>, Failure> {
    let stop = Arc::new(AtomicBool::new(has_had_one));
    for signal in [SIGINT, SIGTERM] {
        (signal_hook::flag::register_conditional_shutdown(signal, 1, stop.clone()))
            .and_then(|_| signal_hook::flag::register(signal, stop.clone()))
            .or_fail("cannot listen for signals")?;
    }
    Ok(stop)
}

/// Comes with the first SIGINT or SIGTERM after this call.
#[cfg(unix)]
pub(super) fn interrupt() -> Result<impl Future<Output = ()>, Failure> {
    use tokio::signal::unix::{SignalKind, signal};
    stop_on_signals()?;
    let listen = |kind| signal(kind).or_fail("cannot listen for signals");
    let mut interrupt = listen(SignalKind::interrupt())?;
    let mut terminate = listen(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub(super) fn interrupt() -> Result<impl Future<Output = ()>, Failure> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
