//! The async runtime, and the signals that stop a command.

use anyhow::Context;

use super::Failure;

/// Runs `work` without waiting afterwards for strategies that are still thinking.
pub(super) fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Runtime::new();
    let runtime = runtime.context("cannot start the runtime").map_err(Failure::Job)?;
    let done = runtime.block_on(work);
    runtime.shutdown_background();
    done
}

/// Comes with the first SIGINT or SIGTERM after this call.
#[cfg(unix)]
pub(super) fn interrupt() -> Result<impl Future<Output = ()>, Failure> {
    use tokio::signal::unix::{SignalKind, signal};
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
