//! Recorded games: reading other programs' records, and following them with a strategy's opinion.

pub mod format;
pub mod observers;
pub mod report;
