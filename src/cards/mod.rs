//! What card games share.

mod card;
mod set;

pub use card::{Card, Rank, Suit};
pub use set::{CardSet, Cards};
