//! Spades for two partnerships, with every table option of GGZ.
//!
//! The crate has the rules ([`Spades`]), the [`strategies()`] with their [`trainers`], and a
//! double-dummy [`solver`]. Seats 0 and 2 are team 0. `docs/spades.md` gives the rules.
//!
//! ```
//! use ggzbot_core::cards::{Suit, partner};
//! use ggzbot_core::{DealSource, Referee, SeatSet, Seed};
//! use ggzbot_spades::{Action, Bid, Event, Rules, Spades};
//!
//! let (deals, out) = (DealSource::new(Seed::new(1)), &mut |_: SeatSet, _: &Event| {});
//! let mut referee = Referee::<Spades>::start(&Rules::default(), deals, SeatSet::EMPTY, out)?;
//! for bid in [3, 4, 2, 3].map(Bid::Tricks) {
//!     referee.apply(referee.state().table().turn(), Action::Bid(bid), out)?;
//! }
//!
//! let leader = referee.state().table().turn();
//! let view = referee.view(leader);
//! assert_eq!(view.table().bid(partner(leader)), Some(Bid::Tricks(2)));
//! assert_eq!(view.unseen().len(), 39);
//!
//! // Spades are not broken, so they may not be led.
//! let playable = view.table().playable(view.hand());
//! assert!(playable.of(Suit::Spades).is_empty());
//! referee.apply(leader, Action::Play(playable.highest().ok_or("no card")?), out)?;
//! assert_eq!(referee.view(leader).table().hand_size(leader), 12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod environment;
mod figures;
mod guide;
mod models;
mod notation;
mod pbn;
mod position_files;
mod presentation;
mod rules;
mod scoring;
mod simulator;
mod snapshot;
pub mod solver;
mod stage;
mod state;
mod strain;
mod strategies;
mod table;
mod training;
mod transcript;
mod typed_position;
mod view;

pub use analysis::ANALYSIS;
pub use environment::ENVIRONMENT;
use ggzbot_core::Seat;
use ggzbot_core::cards::CardSet;
pub use notation::{Action, Bid};
pub use position_files::SOLVER;
pub use presentation::PRESENTATION;
pub use rules::{BidVariant, NilTricks, Rules};
pub use scoring::Score;
use serde::{Deserialize, Serialize};
pub use snapshot::Snapshot;
pub use stage::Stage;
pub use state::State;
pub use strategies::strategies;
pub use table::{Table, Trick};
pub use training::{has_learned, trainers};
pub use transcript::Transcript;
pub use view::View;

/// The number of seats.
pub const SEATS: usize = 4;
/// The tricks of a hand.
pub const TRICKS: u8 = 13;

/// What a seat is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A hand is dealt.
    NewHand {
        /// Counted from 0.
        number: u32,
        /// The seat before the first bidder.
        dealer: Seat,
    },
    /// The cards that a seat was dealt.
    Cards {
        /// Their holder.
        seat: Seat,
        /// All thirteen.
        cards: CardSet,
    },
    /// A seat bid, looked at its cards or played.
    Acted {
        /// Who.
        seat: Seat,
        /// What.
        action: Action,
    },
    /// A trick is complete.
    Trick {
        /// Who took it.
        winner: Seat,
    },
    /// A hand is complete.
    Scored {
        /// The running totals by team.
        scores: [Score; 2],
    },
    /// The position, for a seat that missed what led to it.
    Snapshot(Box<Snapshot>),
}

/// The game of Spades.
#[derive(Clone, Copy, Debug)]
pub struct Spades;

#[cfg(test)]
mod tests;
