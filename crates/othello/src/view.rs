//! What one seat knows.

use ggzbot_core::{Contradiction, Seat};
use serde::{Deserialize, Serialize};

use crate::{Event, Position, Rules, Square, colour};

/// A game of Othello as one seat knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub(super) seat: Seat,
    pub(super) rules: Rules,
    #[serde(flatten)]
    pub(super) position: Position,
}

impl View {
    pub(super) fn new(rules: Rules, seat: Seat) -> Self {
        Self { seat, rules, position: Position::START }
    }

    /// Whose view it is.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The table's options.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The board and the side to move.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whether neither side can move.
    pub fn is_over(&self) -> bool {
        self.position.moves(&self.rules) == 0 && self.position.passed().moves(&self.rules) == 0
    }

    #[inline]
    pub(super) fn legal(&self, into: &mut Vec<Square>) {
        if self.position.turn() == self.seat {
            into.extend(Square::each(self.position.moves(&self.rules)));
        }
    }

    #[inline]
    pub(super) fn observe(&mut self, event: &Event) -> Result<(), Contradiction> {
        let (board, turn) = (self.position.board(), self.position.turn());
        let refuse = |what: String| Contradiction(format!("{} {what}", colour(turn)));
        self.position = match *event {
            Event::Moved { square } => {
                let illegal = || refuse(format!("plays {square}, which is taken or turns no disc"));
                self.position.followed_by(board.play(square).ok_or_else(illegal)?)
            }
            Event::Passed => match Square::each(self.position.moves(&self.rules)).next() {
                Some(square) => return Err(refuse(format!("is passed, but could play {square}"))),
                None => self.position.passed(),
            },
            Event::Resigned { .. } => self.position,
            Event::Snapshot(position) => position,
        };
        Ok(())
    }
}
