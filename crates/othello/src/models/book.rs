//! The opening book. It keeps boards and not lines, so it knows every transposition and symmetry.

use std::collections::BTreeMap;

use ggzbot_ai::model::Model;
use serde::{Deserialize, Serialize};

use crate::symmetry::{Key, key};
use crate::{Board, Square};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct BookEntry {
    /// In discs, for the side to move.
    pub value: i8,
    /// Whether its best move leads to a board of the book.
    pub is_inner: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Book(pub BTreeMap<Key, BookEntry>);

impl Model for Book {
    const KIND: &'static str = "othello/book";
}

impl Book {
    /// Those of the legal `moves` that lose at most `margin` discs, with their values.
    pub(crate) fn book_moves(
        &self,
        board: Board,
        moves: &[Square],
        margin: i32,
    ) -> Vec<(Square, i32)> {
        let Some(entry) = self.0.get(&key(board)).filter(|entry| entry.is_inner) else {
            return Vec::new();
        };
        let value = |square| Some(-i32::from(self.0.get(&key(board.play(square)?))?.value));
        let known = moves.iter().filter_map(|&square| Some((square, value(square)?)));
        known.filter(|&(_, value)| value >= i32::from(entry.value) - margin).collect()
    }
}
