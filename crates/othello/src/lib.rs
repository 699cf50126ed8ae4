//! Othello, which GGZ calls Reversi. Seat 0 is black and moves first.
//!
//! The crate has the rules ([`Othello`], on a bitboard [`Board`]), the [`strategies()`] with their
//! [`trainers`], an exact endgame [`solver`], and readers of other programs' [`records`].
//!
//! ```
//! use ggzbot_othello::Position;
//!
//! let board = Position::START.board();
//! let moves: Vec<String> = board.moves().map(|square| square.to_string()).collect();
//! assert_eq!(moves, ["d3", "c4", "f5", "e6"]);
//!
//! // A board is seen from the side to move, so it can be searched without regard to colour.
//! let reply = board.play("f5".parse()?).ok_or("not legal")?;
//! assert_eq!(reply.moves().count(), 3);
//! assert_eq!(board.play("a1".parse()?), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod board;
mod environment;
mod figures;
mod guide;
mod kernel;
mod models;
mod notation;
mod obf;
mod perft;
mod playout;
mod position;
mod position_files;
mod position_text;
mod presentation;
pub mod records;
mod rules;
pub mod solver;
mod state;
mod strategies;
mod symmetry;
mod training;
mod transcript;
mod typed_position;
mod view;

pub use analysis::ANALYSIS;
pub use board::Board;
pub use environment::ENVIRONMENT;
use ggzbot_core::Seat;
pub use notation::Square;
pub use position::{Position, colour};
pub use position_files::SOLVER;
pub use position_text::read_side;
pub use presentation::PRESENTATION;
pub use records::RECORD_FORMAT;
pub use rules::Rules;
use serde::{Deserialize, Serialize};
pub use state::State;
pub use strategies::{strategies, with_depth};
pub use training::trainers;
pub use transcript::Transcript;
pub use view::View;

/// The number of seats.
pub const SEATS: usize = 2;
const BLACK: Seat = Seat::FIRST;
const WHITE: Seat = Seat::SECOND;

/// What a seat is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// The side to move placed a disc.
    Moved {
        /// Where.
        square: Square,
    },
    /// The side to move has no move. Passing is never a choice.
    Passed,
    /// The side to move has given the game up.
    Resigned {
        /// That side.
        seat: Seat,
    },
    /// The position, for a seat that missed what led to it.
    Snapshot(Position),
}

/// The game of Othello.
#[derive(Clone, Copy, Debug)]
pub struct Othello;
