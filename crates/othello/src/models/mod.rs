//! What the Othello strategies learn, and the shipped results.

pub(super) mod book;
mod evaluation;
pub(super) mod net;
pub(super) mod net_inputs;
pub(super) mod patterns;
pub(super) mod probcut;
mod shapes;
pub(super) mod win_rates;

pub(super) use book::Book;
pub(super) use evaluation::Evaluation;
use ggzbot_ai::model::Shipped;
pub(super) use patterns::Patterns;
pub(super) use probcut::ProbCut;
pub(super) use win_rates::WinRates;

pub(super) static BOOK: Shipped<Book> = Shipped::new(include_bytes!("../../models/book.model"));
pub(super) static PROBCUT: Shipped<ProbCut> =
    Shipped::new(include_bytes!("../../models/probcut.model"));
pub(super) static WIN_RATES: Shipped<WinRates> =
    Shipped::new(include_bytes!("../../models/stored.model"));

/// A disc in the unit of an evaluation.
pub(super) const DISC: i32 = 128;
/// A stage is a number of empty squares.
pub(super) const STAGES: usize = 65;
/// Only the weakest levels evaluate a board with fewer empty squares, so none is learned from.
pub(super) const FEWEST_EMPTIES: u32 = 4;
const MOBILITIES: usize = 32;

#[inline(always)]
fn mobility(moves: u64) -> usize {
    (moves.count_ones() as usize).min(MOBILITIES - 1)
}
