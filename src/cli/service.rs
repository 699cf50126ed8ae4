//! What a service manager sends and expects: signals, readiness and a watchdog.

use std::time::Duration;

use super::Failure;

pub(super) enum Signal {
    Stop,
    Reload,
}

/// What systemd is told. Without it, this does nothing.
pub(super) enum Notice<'a> {
    Ready,
    Reloading,
    Stopping,
    /// With a line for `systemctl status`.
    Alive(&'a str),
}

#[cfg(unix)]
pub(super) use unix::{Signals, allow_many_connections, heartbeat, notify};

#[cfg(unix)]
mod unix {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    use sd_notify::NotifyState;
    use tokio::signal::unix;
    use tokio::signal::unix::SignalKind;

    use super::*;
    use crate::cli::failure::JobContext;

    pub(in crate::cli) struct Signals([unix::Signal; 3]);

    impl Signals {
        pub(in crate::cli) fn listen() -> Result<Self, Failure> {
            let listen = |kind| unix::signal(kind).or_fail("cannot listen for signals");
            let [interrupt, terminate, hangup] =
                [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()]
                    .map(listen);
            // A recording that outgrows a limit on file size must not end the process.
            drop(listen(SignalKind::from_raw(signal_hook::consts::SIGXFSZ))?);
            Ok(Self([interrupt?, terminate?, hangup?]))
        }

        pub(in crate::cli) async fn next(&mut self) -> Signal {
            let [interrupt, terminate, hangup] = &mut self.0;
            tokio::select! {
                _ = interrupt.recv() => Signal::Stop,
                _ = terminate.recv() => Signal::Stop,
                _ = hangup.recv() => Signal::Reload,
            }
        }
    }

    pub(in crate::cli) fn notify(notice: &Notice<'_>) {
        let states = match *notice {
            Notice::Ready => vec![NotifyState::Ready],
            Notice::Reloading => {
                let time = NotifyState::monotonic_usec_now();
                [NotifyState::Reloading].into_iter().chain(time).collect()
            }
            Notice::Stopping => vec![NotifyState::Stopping],
            Notice::Alive(status) => vec![NotifyState::Watchdog, NotifyState::Status(status)],
        };
        sd_notify::notify(&states).unwrap_or_else(|error| tracing::debug!("sd_notify: {error}"));
    }

    /// How often [`Notice::Alive`] is due.
    pub(in crate::cli) fn heartbeat() -> Duration {
        sd_notify::watchdog_enabled().map_or(HEARTBEAT, |limit| (limit / 3).min(HEARTBEAT))
    }

    /// A bot has two connections, and the usual soft limit is 1,024 descriptors.
    pub(in crate::cli) fn allow_many_connections() {
        const ENOUGH: u64 = 1 << 16;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let wanted = maximum.map_or(ENOUGH, |most| most.min(ENOUGH));
        if current.is_some_and(|current| current < wanted) {
            let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
        }
    }
}

const HEARTBEAT: Duration = Duration::from_secs(5);

#[cfg(not(unix))]
pub(super) use other::{Signals, allow_many_connections, heartbeat, notify};

#[cfg(not(unix))]
mod other {
    use super::*;

    pub(in crate::cli) struct Signals;

    impl Signals {
        pub(in crate::cli) fn listen() -> Result<Self, Failure> {
            Ok(Self)
        }

        pub(in crate::cli) async fn next(&mut self) -> Signal {
            let _ = tokio::signal::ctrl_c().await;
            Signal::Stop
        }
    }

    pub(in crate::cli) fn notify(_: &Notice<'_>) {}

    pub(in crate::cli) fn heartbeat() -> Duration {
        HEARTBEAT
    }

    pub(in crate::cli) fn allow_many_connections() {}
}
