//! A person's seat, at a server's table or at a local one.

pub(crate) mod local_table;
pub(crate) mod seat;
