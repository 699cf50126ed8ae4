//! Tichu, for two teams: seats 0 and 2 against seats 1 and 3. `docs/tichu.md` gives the rules.
//!
//! The crate has the rules ([`Tichu`]), the [`strategies()`] with their [`trainers`], and a reader
//! of Brettspielwelt's [`records`].
//!
//! ```
//! use ggzbot_core::{DealSource, Referee, SeatSet, Seed};
//! use ggzbot_tichu::{Action, Card, Event, Rules, Tichu};
//!
//! let (deals, out) = (DealSource::new(Seed::new(1)), &mut |_: SeatSet, _: &Event| {});
//! let mut referee = Referee::<Tichu>::start(&Rules::default(), deals, SeatSet::EMPTY, out)?;
//! // Each seat takes its first legal action, until one of them has played.
//! while referee.state().table().top().is_none() {
//!     let seat = referee.next().seats().first().ok_or("the game is over")?;
//!     let action: Action = referee.legal(seat)[0];
//!     referee.apply(seat, action, out)?;
//! }
//!
//! let (leader, lead) = referee.state().table().top().ok_or("no lead")?;
//! let view = referee.view(leader);
//! assert_eq!(view.table().played_by(leader), lead.cards());
//! assert!((view.hand() | lead.cards()).contains(Card::MAH_JONG));
//! assert_eq!(view.unseen().len(), 42);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod card;
mod combination;
mod counts;
mod dealing;
mod environment;
mod figures;
mod finder;
mod guide;
mod models;
mod notation;
mod partition;
mod plan;
mod presentation;
pub mod records;
mod round;
mod rules;
mod simulator;
mod state;
mod strategies;
mod table;
mod training;
mod transcript;
mod typed_position;
mod view;

pub use analysis::ANALYSIS;
pub use card::{Card, CardSet};
pub use combination::{Combination, Kind};
pub use environment::ENVIRONMENT;
use ggzbot_core::Seat;
pub use notation::Action;
pub use presentation::PRESENTATION;
pub use records::RECORD_FORMAT;
pub use round::{Call, Stage};
pub use rules::Rules;
use serde::{Deserialize, Serialize};
pub use state::State;
pub use strategies::strategies;
pub use table::Table;
pub use training::trainers;
pub use transcript::Transcript;
pub use view::{Snapshot, View};

const SEATS: usize = 4;
const HAND: usize = 14;
/// The cards on which grand Tichu is called.
const FIRST_CARDS: usize = 8;

/// What a seat is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A seat's own cards: the first eight, and later all fourteen.
    Cards {
        /// Their holder.
        seat: Seat,
        /// All that it holds now.
        cards: CardSet,
    },
    /// A seat acted. Only the seat itself is told that it declined, or what it gave.
    Acted {
        /// Who.
        seat: Seat,
        /// What.
        action: Action,
    },
    /// All who were asked whether they call or bomb have declined.
    Closed,
    /// What a seat got in the exchange.
    Received {
        /// Who.
        seat: Seat,
        /// From the next seat, the partner and the seat before.
        cards: [Card; 3],
    },
    /// The exchange is done.
    Opens {
        /// The holder of the Mah Jong.
        leader: Seat,
    },
    /// A trick is over.
    Trick {
        /// Who gets its cards.
        owner: Seat,
        /// What they count.
        points: i32,
    },
    /// The round is over.
    Scored {
        /// Of seats 0 and 2, and of seats 1 and 3, with their calls.
        points: [i32; 2],
    },
    /// A round after the first begins.
    Round {
        /// Its number.
        number: u16,
    },
    /// The position, for a seat that missed what led to it.
    Snapshot(Box<Snapshot>),
}

/// The game of Tichu.
#[derive(Clone, Copy, Debug)]
pub struct Tichu;

#[cfg(test)]
mod tests;
