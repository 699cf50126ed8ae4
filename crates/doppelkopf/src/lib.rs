//! Doppelkopf by the tournament rules of the Deutscher Doppelkopf-Verband. A game is one deal,
//! or a round of 24.
//!
//! The crate has the rules ([`Doppelkopf`]), the [`strategies()`] with their [`trainers`], and a
//! double-dummy [`solver`]. `docs/doppelkopf.md` gives the rules. Card points are called eyes.
//!
//! ```
//! use ggzbot_core::{DealSource, Referee, SeatSet, Seed};
//! use ggzbot_doppelkopf::{Action, Contract, Doppelkopf, Event, Rules};
//!
//! let (deals, out) = (DealSource::new(Seed::new(1)), &mut |_: SeatSet, _: &Event| {});
//! let mut referee = Referee::<Doppelkopf>::start(&Rules::default(), deals, SeatSet::EMPTY, out)?;
//! for _ in 0..4 {
//!     referee.apply(referee.state().table().turn(), Action::Healthy, out)?;
//! }
//!
//! let view = referee.view(referee.state().table().turn());
//! let table = view.table();
//! assert_eq!(table.contract(), Some(Contract::Normal));
//! assert!(table.is_trump("9D".parse()?) && !table.is_trump("AH".parse()?));
//! assert!(table.beats("TH".parse()?, "QC".parse()?));
//! assert!(!table.beats("AS".parse()?, "9C".parse()?));
//!
//! // A seat knows its own party before the others can tell it.
//! assert!(view.party_of(view.seat()).is_some() && table.party_of(view.seat()).is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod contract;
mod environment;
mod figures;
mod guide;
mod hand;
mod models;
mod notation;
mod order;
mod pile;
mod play;
mod position_files;
mod presentation;
mod public_state;
mod round;
mod rules;
mod scoring;
pub mod solver;
mod standing;
mod state;
mod strategies;
mod table;
mod training;
mod transcript;
mod typed_position;
mod view;
pub mod words;

pub use analysis::ANALYSIS;
pub use contract::{Announcement, Contract, Party};
pub use environment::ENVIRONMENT;
use ggzbot_core::Seat;
pub use hand::Hand;
pub use notation::Action;
pub use order::eyes;
pub use position_files::SOLVER;
pub use presentation::PRESENTATION;
pub use round::ROUND_DEALS;
pub use rules::Rules;
pub use scoring::Settlement;
use serde::{Deserialize, Serialize};
pub use standing::Standing;
pub use state::State;
pub use strategies::strategies;
pub use table::{Deed, Stage, Table};
pub use training::trainers;
pub use transcript::Transcript;
pub use view::{Snapshot, View};

const SEATS: usize = 4;
/// With the nines.
const MOST_TRICKS: u8 = 12;
const ALL_EYES: u8 = 240;

/// What a seat is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A seat's own cards, at the deal.
    Cards {
        /// Their holder.
        seat: Seat,
        /// All that it holds.
        cards: Hand,
    },
    /// A seat did something in public.
    Acted {
        /// Who.
        seat: Seat,
        /// What.
        deed: Deed,
    },
    /// What a reservation is for. Only the seat itself is told.
    Sealed {
        /// Who made it.
        seat: Seat,
        /// The game that it wants.
        contract: Contract,
    },
    /// A seat let its chance to announce go by. Only the seat itself is told.
    Declined {
        /// Who.
        seat: Seat,
    },
    /// All who were asked whether they announce have declined.
    Closed,
    /// A trick is complete.
    Trick {
        /// Who took it.
        winner: Seat,
    },
    /// The deal is over.
    Scored {
        /// The game points of each seat.
        points: [i32; SEATS],
    },
    /// A further deal of a tournament round begins.
    NewDeal {
        /// The deals before it.
        number: u8,
        /// Who deals.
        dealer: Seat,
    },
    /// The position, for a seat that missed what led to it.
    Snapshot(Box<Snapshot>),
}

/// The game of Doppelkopf.
#[derive(Clone, Copy, Debug)]
pub struct Doppelkopf;

#[cfg(test)]
mod tests;
