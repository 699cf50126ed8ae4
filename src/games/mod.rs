//! The games. None knows of another, of GGZ or of files.
//!
//! Each has `Rules`, `Event`, `View`, `State` and `strategies`. A strategy reads the `View`, which
//! in a card game holds the seat's hand and the `Table`, where all that is public stands.

pub mod doppelkopf;
pub mod othello;
pub mod skat;
pub mod spades;
pub mod tichu;
