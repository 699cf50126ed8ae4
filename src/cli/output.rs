//! Results go to standard output; logs and errors go to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anyhow::Context;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use super::Failure;

pub(super) fn start_logging() {
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into());
    let logger = tracing_subscriber::fmt()
        .with_env_filter(filter.with_env_var("GGZBOT_LOG").from_env_lossy())
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none())
        .log_internal_errors(false)
        .with_target(false);
    // A program that embeds the command line may have a logger of its own.
    let _ = logger.try_init();
}

/// Writes a line of results. A reader that has left, as `head` does, is no failure.
pub(super) fn say(line: impl Display) -> Result<(), Failure> {
    tell(line).map(drop)
}

/// Like [`say`], and returns whether anyone still reads.
pub(super) fn tell(line: impl Display) -> Result<bool, Failure> {
    match writeln!(io::stdout().lock(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write the results").map_err(Failure::Job),
    }
}

pub(super) fn complain(message: impl Display) {
    let _ = writeln!(io::stderr().lock(), "error: {message}");
}
