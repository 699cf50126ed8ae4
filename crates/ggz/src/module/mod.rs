//! What ggzd and the process of a table say to each other, and the files that install a game.
//! `protocols/module.md` describes both.

mod files;
mod link;

pub use files::{game_file, listed_name, room_file};
pub use link::{GgzdMessage, Request, Standing};
