//! A person at the table: a full screen on a terminal, and plain prompts anywhere else.

mod picker;
mod plain;
mod screen;
mod screen_state;
mod terminal_io;
mod tty;
mod typed;

pub(crate) use plain::in_lines;
use terminal_io::POLL_INTERVAL;
pub(crate) use terminal_io::{ReviewJob, TerminalError, TerminalIo, has_colour};
pub(crate) use tty::on_screen;

#[cfg(test)]
mod tests;
