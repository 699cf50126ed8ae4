//! One game of a match: playing it, its record, and what went wrong in it.

mod contestants;
pub(crate) mod incident;
pub(crate) mod play;
pub(crate) mod record;
