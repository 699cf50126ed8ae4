//! What card games share.
//!
//! ```
//! use ggzbot::cards::{CardSet, Suit};
//!
//! let hand: CardSet = "AS 10h 2S QH".parse()?;
//! assert_eq!(hand.of(Suit::Hearts).to_string(), "TH QH");
//! assert_eq!(hand.above("KS".parse()?).len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod card;
pub(crate) mod chain;
pub(crate) mod columns;
pub(crate) mod dealer;
pub(crate) mod lesson;
pub(crate) mod likelihood;
mod presentation;
pub(crate) mod race;
pub(crate) mod sample;
mod set;
mod spots;
mod teams;

pub use card::{Card, Rank, Suit};
pub(crate) use presentation::{outline_cards, outline_trick};
pub use set::CardSet;
pub(crate) use spots::spots;
pub use teams::{partner, team};
