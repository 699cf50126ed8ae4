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
//! assert_eq!(deal.solve_outcome().value, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod horizon;
mod layout;
mod open_deal;
mod ordering;
mod ordering_net;
mod points;
mod position;
mod proof;
mod root;
mod search;
mod setup;
mod shapes;
mod sure_eyes;
mod transposition;
mod watch;

pub(super) use horizon::EyesSolver;
pub(super) use layout::Layout;
pub use open_deal::{Goal, OpenDeal, Solution};
pub(super) use ordering_net::{ORDERING_NET, OrderingNet};
pub(super) use points::solve_points;
pub(super) use position::Position;
pub(super) use search::{Cutoff, NET_ORDERED_TRICKS, Search};
pub use setup::{Setup, SolveError};
pub use transposition::MOST_BYTES;
pub(super) use watch::Watch;

#[cfg(test)]
mod tests;
