//! Recorded games: reading other programs' records, and following them with a strategy's opinion.
//!
//! A game that knows such formats has a [`RecordFormat`](format::RecordFormat). Its method
//! [`games`](format::RecordFormat::games) reads a file into [`RecordedGame`]s.

pub mod format;
mod games;
mod log;
pub mod observers;
pub mod report;

pub use games::{RecordError, RecordedGame};
pub use log::{AnyLog, GameLog, LogEntry, LoggedGame};
pub use observers::Turn;
