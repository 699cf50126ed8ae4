//! Headless matches: playing them, adding them up, and reporting them.

mod merge;
pub(crate) mod render;
mod report;
mod runner;
mod statistics;
mod summary;
mod workers;

pub(crate) use merge::{MergeError, merge};
pub(crate) use report::Report;
pub(crate) use runner::{Match, MatchError, Progress};

#[cfg(test)]
mod tests;
