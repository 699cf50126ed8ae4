//! A person's seat, at a server's table or at a local one, as the terminal and the browser share it.

pub(crate) mod hint;
pub(crate) mod local_table;
pub(crate) mod seat;
pub(crate) mod table_display;
