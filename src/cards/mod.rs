//! What card games share.

mod card;
pub(crate) mod chain;
pub(crate) mod dealer;
mod display;
pub(crate) mod lesson;
pub(crate) mod likelihood;
pub(crate) mod race;
pub(crate) mod sample;
mod set;

pub use card::{Card, Rank, Suit};
pub(crate) use display::{outline_cards, outline_trick};
pub use set::{CardSet, Cards};
