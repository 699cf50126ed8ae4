//! The games. None knows of another, of GGZ or of files.

pub mod doppelkopf;
pub mod othello;
pub mod skat;
pub mod spades;
pub mod tichu;
