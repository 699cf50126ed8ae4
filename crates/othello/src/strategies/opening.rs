//! Plays from the book while it has a move, and then leaves the game to another strategy.

use std::sync::Arc;

use ggzbot_core::{Ask, BotRng, Explanation, Fault, Horizon, Options, SpecError, Strategy};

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
    advice: Vec<(Square, i32)>,
    later: S,
}

impl<S> Opening<S> {
    /// Unless the options say otherwise, a book is used if one is named or it `is_usual`.
    pub(super) fn read(options: &Options, is_usual: bool, later: S) -> Result<Self, SpecError> {
        let is_on = options.optional("book", |name| options.flag(name))?;
        let is_on = is_on.unwrap_or(is_usual || options.path(OPENINGS).is_some());
        options.only_with(OPENINGS, "`book=true`", is_on);
        options.only_with("variety", "`book=true`", is_on);
        let book = is_on.then(|| BOOK.unless(options, OPENINGS)).transpose()?;
        Ok(Self { book, margin: options.within("variety", 0..=64)?, advice: Vec::new(), later })
    }
}

impl<S: Strategy<Othello>> Strategy<Othello> for Opening<S> {
    fn decide(
        &mut self,
        view: &View,
        ask: &Ask<Othello>,
        rng: &mut BotRng,
    ) -> Result<Square, Fault> {
        let advice =
            |book: &Arc<Book>| book.advice(view.position().board(), ask.legal, self.margin);
        self.advice = self.book.as_ref().map(advice).unwrap_or_default();
        rng.shuffle(&mut self.advice);
        match self.advice.first() {
            Some(&(square, _)) => Ok(square),
            None => self.later.decide(view, ask, rng),
        }
    }

    fn observes(&self) -> bool {
        false
    }

    fn explain(&self) -> Option<Explanation> {
        if self.advice.is_empty() {
            return self.later.explain();
        }
        let mut advice = self.advice.clone();
        advice.sort_by_key(|&(_, value)| -value);
        explained("the book, in discs".to_owned(), &advice, Horizon::Unknown)
    }
}
