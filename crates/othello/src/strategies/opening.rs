//! Plays from the book while it has a move, and then leaves the game to another strategy.

use std::sync::Arc;

use ggzbot_core::analysis::Appraiser;
use ggzbot_core::{
    Answer, Ask, BotRng, Explanation, Horizon, Options, Outcome, SpecError, Strategy,
};

use super::explained;
use crate::models::{BOOK, Book};
use crate::{Othello, Square, View};

/// The option that names a book.
pub(super) const OPENINGS: &str = "openings";

#[derive(Clone)]
pub(super) struct Opening<S> {
    book: Option<Arc<Book>>,
    /// How many discs a move may lose by the book's values.
    margin: i32,
    /// The moves that the last one was drawn from; none if it was not from the book.
    book_moves: Vec<(Square, i32)>,
    fallback: S,
}

impl<S> Opening<S> {
    /// Unless the options say otherwise, a book is used if one is named or it `is_usual`.
    pub(super) fn read(options: &Options, is_usual: bool, fallback: S) -> Result<Self, SpecError> {
        let is_on = options.optional("book", |name| options.flag(name))?;
        let is_on = is_on.unwrap_or(is_usual || options.path(OPENINGS).is_some());
        options.only_with(OPENINGS, "`book=true`", is_on);
        options.only_with("variety", "`book=true`", is_on);
        let book = is_on.then(|| BOOK.unless(options, OPENINGS)).transpose()?;
        let margin = options.within("variety", 0..=64)?;
        Ok(Self { book, margin, book_moves: Vec::new(), fallback })
    }
}

impl<S: Strategy<Othello>> Strategy<Othello> for Opening<S> {
    fn decide(&mut self, view: &View, ask: &Ask<Othello>, rng: &mut BotRng) -> Answer<Othello> {
        let book_moves =
            |book: &Arc<Book>| book.book_moves(view.position().board(), ask.legal, self.margin);
        self.book_moves = self.book.as_ref().map(book_moves).unwrap_or_default();
        rng.shuffle(&mut self.book_moves);
        match self.book_moves.first() {
            Some(&(square, _)) => Ok(square),
            None => self.fallback.decide(view, ask, rng),
        }
    }

    fn end(&mut self, outcome: &Outcome) {
        self.fallback.end(outcome);
    }

    fn observes(&self) -> bool {
        false
    }

    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Othello>> {
        self.fallback.appraiser()
    }

    fn explain(&self) -> Option<Explanation> {
        if self.book_moves.is_empty() {
            return self.fallback.explain();
        }
        let mut book_moves = self.book_moves.clone();
        book_moves.sort_by_key(|&(_, value)| -value);
        explained("the book, in discs".to_owned(), &book_moves, Horizon::Unknown)
    }
}
