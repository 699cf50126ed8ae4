//! What the Othello strategies learn, and the shipped results.

pub(super) mod book;
pub(super) mod patterns;
mod shapes;
pub(super) mod win_rates;

pub(super) use book::Book;
use ggzbot_ai::model::Shipped;
pub(super) use patterns::{DISC, Patterns};
pub(super) use shapes::PatternIndices;
pub(super) use win_rates::WinRates;

pub(super) static PATTERNS: Shipped<Patterns> =
    Shipped::new(include_bytes!("../../models/patterns.model"));
pub(super) static BOOK: Shipped<Book> = Shipped::new(include_bytes!("../../models/book.model"));
pub(super) static WIN_RATES: Shipped<WinRates> =
    Shipped::new(include_bytes!("../../models/stored.model"));
