//! A double-dummy solver: the eyes that Re takes in perfect play with all hands open.
//!
//! An [`OpenDeal`] comes from a game's [`State`](crate::State), or from a [`Setup`]:
//!
//! ```
//! use ggzbot_core::Seat;
//! use ggzbot_doppelkopf::Contract;
//! use ggzbot_doppelkopf::solver::{OpenDeal, Setup};
//!
//! let deal = OpenDeal::new(&Setup {
//!     hands: ["CJ SA".parse()?, "DJ H9".parse()?, "ST SK".parse()?, "S9 C9".parse()?],
//!     trick: Vec::new(),
//!     contract: Contract::JacksSolo,
//!     declarer: Some(Seat::FIRST),
//!     re: None,
//!     leader: Seat::FIRST,
//!     second_ten_wins: false,
//!     taken: 100,
//! })?;
//!
//! // The soloist must draw the last trump before the ace is safe.
//! let solution = deal.solve();
//! assert_eq!((solution.best, solution.value), ("JC".parse()?, 129));
//! assert_eq!(deal.card_values()[1], ("AS".parse()?, 106));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod eyes;
mod open_deal;
mod ordering;
mod points;
mod setup;
mod transposition;

pub(super) use eyes::EyesSolver;
pub use open_deal::{OpenDeal, Solution};
pub(super) use points::solve_points;
pub use setup::{Setup, SolveError};

#[cfg(test)]
mod tests;
