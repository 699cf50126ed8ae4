//! Headless matches: playing them, adding them up, and reporting them.

mod hangs;
mod merge;
mod recheck;
pub(crate) mod render;
mod report;
mod runner;
mod statistics;
mod stoppage;
mod summary;
mod workers;

pub(crate) use merge::{MergeError, merge};
pub(crate) use report::Report;
pub(crate) use runner::{Match, MatchError, Progress, Run};

#[cfg(test)]
mod tests;
