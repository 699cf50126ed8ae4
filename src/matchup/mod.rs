//! One game of a match: playing it, its record, what went wrong in it, and playing it again.

pub(crate) mod conditions;
pub(crate) mod fault;
pub(crate) mod play;
mod players;
pub(crate) mod record;
pub(crate) mod rerun;
