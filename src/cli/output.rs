//! Results go to standard output; logs and errors go to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ggzbot_formats::text::Escaped;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use super::Failure;
use super::failure::JobContext;
use super::spool::Spool;
use crate::terminal;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

static LOGS_JSON: AtomicBool = AtomicBool::new(false);

pub(super) fn logs_json() -> bool {
    LOGS_JSON.load(Ordering::Relaxed)
}

/// How long a command that has been told to stop waits for a reader.
pub(super) const DRAIN_TIMEOUT: Duration = Duration::from_secs(3);

static LOG_SPOOL: OnceLock<Spool> = OnceLock::new();

static IS_MUTED: AtomicBool = AtomicBool::new(false);

/// Keeps logs and the panics of strategies off a terminal while `work` draws on it.
pub(super) fn with_logs_muted<T>(work: impl FnOnce() -> T) -> T {
    let (usual, own) = (std::panic::take_hook(), std::thread::current().id());
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_MUTED.load(Ordering::Relaxed) || std::thread::current().id() == own {
            usual(panic);
        }
    }));
    IS_MUTED.store(io::stderr().is_terminal(), Ordering::Relaxed);
    let result = work();
    IS_MUTED.store(false, Ordering::Relaxed);
    result
}

fn log_writer() -> Box<dyn Write> {
    if IS_MUTED.load(Ordering::Relaxed) {
        return Box::new(io::sink());
    }
    let Some(spool) = LOG_SPOOL.get() else { return Box::new(io::stderr()) };
    Box::new(spool)
}

/// From now on a log that nobody reads loses lines, and holds nothing up.
pub(super) fn spool_log() {
    LOG_SPOOL.get_or_init(|| Spool::start(io::stderr(), || {}));
}

pub(super) fn end_logging() {
    LOG_SPOOL.get().map(|spool| spool.drain(Some(DRAIN_TIMEOUT)));
}

/// Whether a terminal would obey escape sequences.
pub(super) fn is_capable_terminal() -> bool {
    std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub(super) fn start_logging(format: LogFormat) {
    LOGS_JSON.store(format == LogFormat::Json, Ordering::Relaxed);
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into());
    // It logs errors that we either overrule or explain ourselves.
    let quiet = "rustls_platform_verifier=off".parse().into_iter();
    let filter = filter.with_env_var("GGZBOT_LOG").from_env_lossy();
    let logger = tracing_subscriber::fmt()
        .with_env_filter(quiet.fold(filter, EnvFilter::add_directive))
        .with_writer(log_writer)
        .with_ansi(io::stderr().is_terminal() && is_capable_terminal() && terminal::has_colour())
        .log_internal_errors(false)
        .with_target(false);
    // A program that embeds the command line may have a logger of its own.
    let _ = match format {
        LogFormat::Text => logger.try_init(),
        LogFormat::Json => logger.json().flatten_event(true).try_init(),
    };
}

/// Writes a line of results. A reader that has left, as `head` does, is no failure.
pub(super) fn print_line(line: impl Display) -> Result<(), Failure> {
    try_print_line(line).map(drop)
}

/// Like [`print_line`], and returns whether anyone still reads.
pub(super) fn try_print_line(line: impl Display) -> Result<bool, Failure> {
    match writeln!(io::stdout().lock(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).or_fail("cannot write the results"),
    }
}

pub(super) fn print_error(message: impl Display) {
    if logs_json() {
        tracing::error!("{message}");
    } else {
        let _ = log_writer().write_all(format!("error: {message}\n").as_bytes());
    }
}

/// Shows the failure of one file among several, and gives its exit status.
pub(super) fn print_failure(file: &Path, failure: impl Into<Failure>) -> u8 {
    let (status, error) = match failure.into() {
        Failure::Shown(status) => return status,
        Failure::Job(error) => (1, error),
        Failure::Call(error) => (2, error),
    };
    print_error(format_args!("{}: {error:#}", Escaped(file.display())));
    status
}
