//! Each game over GGZ, with no socket and no clock: bytes go in, and bytes and news come out.
//!
//! Each game's [`Protocol`] has a client side and a host side. The daemon and `replay` drive the
//! same client side. `protocols/` describes every format.

mod carrier;
pub(crate) mod client;
pub(crate) mod doppelkopf;
pub(crate) mod follower;
pub(crate) mod host;
mod host_state;
pub(crate) mod human_player;
mod levels;
pub(crate) mod player;
mod protocol;
mod relay;
pub(crate) mod reversi;
pub(crate) mod skat;
pub(crate) mod spades;
pub(crate) mod tichu;

pub(crate) use levels::{BotSeats, Level};
pub(crate) use protocol::{OfferedRule, Protocol, Wire};

#[cfg(test)]
mod tests;
