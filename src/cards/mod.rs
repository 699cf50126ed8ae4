//! What card games share.

mod card;
pub(crate) mod chain;
pub(crate) mod dealer;
pub(crate) mod lesson;
pub(crate) mod likelihood;
mod portrayal;
pub(crate) mod race;
pub(crate) mod sample;
mod set;
mod teams;

pub use card::{Card, Rank, Suit};
pub(crate) use portrayal::{outline_cards, outline_trick};
pub use set::CardSet;
pub use teams::{partner, team};
