//! The async runtime, worker threads, and the signals that stop a command.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use signal_hook::consts::{SIGINT, SIGTERM};
use tokio::runtime::Builder;

use super::Failure;
use crate::runtime::pool::processors;

/// Runs `work` without waiting afterwards for strategies that are still thinking.
pub(super) fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    finish(Builder::new_multi_thread(), work)
}

/// The same, for a process of which many run at once.
#[cfg(unix)]
pub(super) fn block_on_this_thread<T>(
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    finish(Builder::new_current_thread(), work)
}

fn finish<T>(
    mut builder: Builder,
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    let runtime = builder.enable_all().build();
    let runtime = runtime.context("cannot start the runtime").map_err(Failure::Job)?;
    let done = runtime.block_on(work);
    runtime.shutdown_background();
    done
}

/// Threads for `--jobs`.
pub(super) fn workers(jobs: Option<u16>) -> Result<rayon::ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(processors(), usize::from));
    pool.build().context("cannot start the threads").map_err(Failure::Job)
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
        registered.context("cannot listen for signals").map_err(Failure::Job)?;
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
            .context("cannot listen for signals")
            .map_err(Failure::Job)?;
    }
    Ok(stop)
}

/// Comes with the first SIGINT or SIGTERM after this call.
#[cfg(unix)]
pub(super) fn interrupt() -> Result<impl Future<Output = ()>, Failure> {
    use tokio::signal::unix::{SignalKind, signal};
    stop_on_signals()?;
    let listen = |kind| signal(kind).context("cannot listen for signals").map_err(Failure::Job);
    let (mut interrupt, mut terminate) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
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
