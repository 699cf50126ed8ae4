//! GGZ's protocols, with no socket and no clock: bytes go in, and messages come out.
//!
//! - [`control`] is the XML protocol of the lobby: logins, rooms, tables and chat.
//! - [`cards`] is GGZCards, which carries card games in the frames of [`packets`].
//! - [`module`] is the link between ggzd and the process of a table.
//! - [`capture`] is ggzbot's recording of such connections, and [`decoding`] shows their messages.
//! - [`fields`] and [`refusal`] serve the protocol of any game.
//!
//! A [`control::Lobby`] follows a server's bytes, wherever they are split:
//!
//! ```
//! use std::time::Instant;
//!
//! use ggzbot_ggz::control::{Lobby, Reply, Request};
//!
//! let mut lobby = Lobby::default();
//! assert_eq!(lobby.receive(b"<SESSION><PI", Instant::now())?, []);
//! assert_eq!(lobby.receive(b"NG/>", Instant::now())?, [Reply::Ping]);
//! assert_eq!(Request::Pong.write().to_xml(), "<PONG/>\n");
//! # Ok::<(), ggzbot_ggz::WireError>(())
//! ```

mod attendee;
pub mod capture;
pub mod cards;
pub mod control;
pub mod decoding;
mod error;
pub mod fields;
mod listing;
pub mod module;
pub mod packets;
pub mod refusal;

pub use attendee::Attendee;
pub use error::WireError;
pub use listing::{Listing, NAMED_BOTS, bots_allowed};
