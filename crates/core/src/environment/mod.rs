//! What a game supplies for learning and search from outside: observations and actions as numbers,
//! given deals, and whole states that are sampled from a view.
//!
//! `protocols/environments.md` lists each game's observation and actions.

mod check;
mod encoding;
mod partial_action;
mod states;

pub use check::check;
pub use encoding::{ActionIds, Encoding, Section, by_seat, clamped, mark, spread};
pub use partial_action::PartialAction;
pub use states::{BadDeal, Deck, Knowledge, Piles, Sample, States, answered};

use crate::Game;

/// A game as an environment.
pub struct Environment<G: Game> {
    /// Its views and actions as numbers.
    pub encoding: Encoding<G>,
    /// Its states and their hidden cards.
    pub states: States<G>,
}
