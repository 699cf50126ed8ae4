//! One game of a match: playing it, its record, what went wrong in it, and playing it again.

pub(crate) mod conditions;
mod contestants;
pub(crate) mod incident;
pub(crate) mod play;
pub(crate) mod record;
pub(crate) mod rerun;
