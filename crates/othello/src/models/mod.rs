//! What the Othello strategies learn, and the shipped results.

pub(super) mod book;
pub(super) mod patterns;
mod shapes;
pub(super) mod stored;

pub(super) use book::Book;
use ggzbot_ai::model::Shipped;
pub(super) use patterns::{DISC, Patterns};
pub(super) use shapes::Numbers;
pub(super) use stored::Stored;

pub(super) static PATTERNS: Shipped<Patterns> =
    Shipped::new(include_bytes!("../../models/patterns.model"));
pub(super) static BOOK: Shipped<Book> = Shipped::new(include_bytes!("../../models/book.model"));
pub(super) static STORED: Shipped<Stored> =
    Shipped::new(include_bytes!("../../models/stored.model"));
