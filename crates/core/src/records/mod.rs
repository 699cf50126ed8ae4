//! Recorded games: reading other programs' records, and following them with a strategy's opinion.

pub mod account;
pub mod archive;
pub mod witnesses;
