//! GGZ's protocols, with no socket and no clock: bytes go in, and messages come out.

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
