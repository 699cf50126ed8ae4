//! Skat by the international rules. A game is one deal, scored by Seeger-Fabian.
//!
//! The crate has the rules ([`Skat`]), the [`strategies()`] with their [`trainers`], a double-dummy
//! [`solver`], and a reader of the International Skat Server's [`records`].
//!
//! Seat 0 is forehand, 1 middlehand and 2 rearhand. `docs/skat.md` gives the rules.
//!
//! ```
//! use ggzbot_core::{DealSource, Referee, SeatSet, Seed};
//! use ggzbot_skat::{Event, Kind, Rules, Skat};
//!
//! let (deals, out) = (DealSource::new(Seed::new(1)), &mut |_: SeatSet, _: &Event| {});
//! let mut referee = Referee::<Skat>::start(&Rules::default(), deals, SeatSet::EMPTY, out)?;
//! for action in ["18", "pass", "pass", "grand_hand"] {
//!     referee.apply(referee.state().table().turn(), action.parse()?, out)?;
//! }
//!
//! // Forehand leads, and has seen neither the other hands nor the skat.
//! let view = referee.view(referee.state().table().turn());
//! assert_eq!(view.table().declarer().map(|seat| seat.index()), Some(1));
//! assert_eq!(view.table().contract().map(|game| game.kind()), Some(Kind::Grand));
//! assert_eq!((view.hand().len(), view.unseen().len(), view.skat()), (10, 22, None));
//! assert!(Kind::Grand.beats("JD".parse()?, "AC".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod auction;
mod contract;
mod environment;
mod evaluation;
mod figures;
mod guide;
mod layout;
mod models;
mod notation;
mod planning;
mod play;
mod position_files;
mod presentation;
pub mod records;
mod rules;
mod scoring;
pub mod solver;
mod state;
mod strategies;
mod table;
mod training;
mod transcript;
mod typed_position;
mod view;
pub mod words;

pub use analysis::ANALYSIS;
pub use auction::{Auction, LADDER, rung};
pub use contract::{Announcement, Contract, DECK, Kind, points};
pub use environment::ENVIRONMENT;
use ggzbot_core::Seat;
use ggzbot_core::cards::CardSet;
pub use notation::Action;
pub use position_files::SOLVER;
pub use presentation::PRESENTATION;
pub use records::RECORD_FORMAT;
pub use rules::Rules;
pub use scoring::Settlement;
use serde::{Deserialize, Serialize};
pub use state::State;
pub use strategies::strategies;
pub use table::{Stage, Table};
pub use training::trainers;
pub use transcript::Transcript;
pub use view::{Snapshot, View};

const SEATS: usize = 3;
const TRICKS: u8 = 10;

/// What a seat is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// The cards that a seat holds: its own at the deal, the declarer's at an ouvert and at the
    /// end.
    Cards {
        /// Their holder.
        seat: Seat,
        /// All that it holds now.
        cards: CardSet,
    },
    /// A seat acted.
    Acted {
        /// Who.
        seat: Seat,
        /// What.
        action: Action,
    },
    /// The declarer takes the skat into the hand.
    PickedUp {
        /// Both cards.
        cards: CardSet,
    },
    /// A trick is complete.
    Trick {
        /// Who took it.
        winner: Seat,
    },
    /// The skat is shown, which for a fair seat is at the end.
    Skat {
        /// Both cards.
        cards: CardSet,
    },
    /// The deal is over.
    Scored {
        /// The declarer's score as in [`Settlement::value`]; 0 if all passed.
        value: i32,
    },
    /// The position, for a seat that missed what led to it.
    Snapshot(Box<Snapshot>),
}

/// The game of Skat.
#[derive(Clone, Copy, Debug)]
pub struct Skat;

#[cfg(test)]
mod tests;
