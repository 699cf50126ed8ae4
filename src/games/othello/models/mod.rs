//! What the Othello strategies learn, and the shipped results.

pub(super) mod book;
pub(super) mod patterns;
mod shapes;
pub(super) mod stored;

pub(super) use book::Book;
pub(super) use patterns::{DISC, Patterns};
pub(super) use shapes::Numbers;
pub(super) use stored::Stored;

use crate::game::model::Shipped;

pub(super) static PATTERNS: Shipped<Patterns> =
    Shipped::new(include_bytes!("../../../../models/othello-patterns.model"));
pub(super) static BOOK: Shipped<Book> =
    Shipped::new(include_bytes!("../../../../models/othello-book.model"));
pub(super) static STORED: Shipped<Stored> =
    Shipped::new(include_bytes!("../../../../models/othello-stored.model"));
