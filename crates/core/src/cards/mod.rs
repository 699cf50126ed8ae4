//! What card games share.
//!
//! ```
//! use ggzbot_core::cards::{CardSet, Suit};
//!
//! let hand: CardSet = "AS 10h 2S QH".parse()?;
//! assert_eq!(hand.of(Suit::Hearts).to_string(), "TH QH");
//! assert_eq!(hand.above("KS".parse()?).len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod card;
pub mod columns;
mod ids;
mod operators;
mod presentation;
mod set;
mod teams;

pub use card::{Card, Rank, Suit};
pub use ids::{EqualCards, card_ids, cards_where, random_id};
pub use presentation::{outline_cards, outline_trick};
pub use set::CardSet;
pub use teams::{partner, team};
