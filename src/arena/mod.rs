//! Matches with no server, and their statistics.
//!
//! [`compare`] plays two strategies of the catalog against each other, and a [`Tournament`] any
//! number. For games that were played
//! elsewhere, [`WinRateSample`] and [`PointsSample`] give the same intervals and sequential test.
//! They count by the round: one deal in all its seatings, whose games are not independent.
//!
//! ```
//! use ggzbot::arena::WinRateSample;
//!
//! // A round of two games has four half wins, so that a draw is one.
//! let mut wins = WinRateSample::new(4);
//! [4, 2, 4, 3, 2, 4, 4, 1].into_iter().for_each(|halves| wins.record(halves));
//! assert_eq!(wins.mean(), Some(0.75));
//! assert!(wins.interval().is_some_and(|[low, high]| low < 0.75 && 0.75 < high));
//! ```
//!
//! `examples/match_statistics.rs` is a whole program.

mod comparison;
mod cross_products;
mod error;
mod fault_report;
mod field;
mod hangs;
mod merge;
mod pool;
mod preparation;
mod ratings;
mod recheck;
pub(crate) mod render;
mod report;
mod round_reader;
mod runner;
mod statistics;
mod summary;
mod tournament;
mod workers;

pub use comparison::{Comparison, ComparisonError, MatchOptions, compare};
pub(crate) use error::MatchError;
pub(crate) use merge::{MergeError, merge};
pub use preparation::TournamentError;
pub(crate) use report::Report;
pub(crate) use runner::{Match, Progress, Run};
pub(crate) use statistics::t_quantile;
pub use statistics::{Interval, PointsSample, Scale, SprtResult, SprtState, WinRateSample};
pub use tournament::Tournament;
pub(crate) use tournament::read_move_time;

pub use crate::match_file::{Measure, Sprt};
pub use crate::matchup::conditions::OnFault;

#[cfg(test)]
mod tests;
