//! What both seats know: the discs and the side to move.

use std::fmt;

use ggzbot_core::{NotationError, Outcome, Seat, Verdict};
use ggzbot_formats::text::join;
use serde::{Deserialize, Serialize};

use crate::{Board, Rules, SEATS, Square};

/// The discs and the side to move.
///
/// Its text form is 64 characters from a1 to h8 (`X` black, `O` white, `-` empty), a space, and the
/// letter of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Position {
    board: Board,
    turn: Seat,
}

#[derive(Serialize, Deserialize)]
struct Written {
    position: String,
}

impl Position {
    /// The opening position.
    pub const START: Self = Self { board: Board::START, turn: Seat::FIRST };

    /// The position in which `owner` names the seat of the disc on each square.
    pub fn new(turn: Seat, owner: impl Fn(Square) -> Option<Seat>) -> Self {
        let discs = |seat| {
            Square::each(!0).filter(|&at| owner(at) == Some(seat)).fold(0, |all, at| all | at.bit())
        };
        Self { board: Board { own: discs(turn), other: discs(turn.after(1, SEATS)) }, turn }
    }

    /// The discs, as the side to move sees them.
    #[inline]
    pub fn board(&self) -> Board {
        self.board
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Seat {
        self.turn
    }

    /// The seat whose disc lies on a square.
    pub fn owner(&self, square: Square) -> Option<Seat> {
        Seat::all(SEATS).find(|&seat| self.discs(seat) & square.bit() != 0)
    }

    /// How many discs a seat has.
    pub fn count(&self, seat: Seat) -> u32 {
        self.discs(seat).count_ones()
    }

    pub(super) fn discs(&self, seat: Seat) -> u64 {
        if seat == self.turn { self.board.own } else { self.board.other }
    }

    #[inline]
    pub(super) fn moves(&self, rules: &Rules) -> u64 {
        rules.moves(self.board)
    }

    /// The position after a move that is known to be legal.
    #[inline]
    pub fn after(&self, square: Square) -> Self {
        self.followed_by(self.board.after(square))
    }

    /// The same discs, with the other side to move.
    #[inline]
    pub fn passed(&self) -> Self {
        self.followed_by(self.board.pass())
    }

    /// The other side to move on this board.
    #[inline(always)]
    pub(super) fn followed_by(&self, board: Board) -> Self {
        Self { board, turn: self.turn.after(1, SEATS) }
    }

    /// The position after a pass, if one is due; `None` if the game is over.
    pub fn ready(&self) -> Option<Self> {
        [*self, self.passed()].into_iter().find(|position| position.board.move_bits() != 0)
    }

    /// The result if the game ended here. Empty squares count for nobody.
    pub fn outcome(&self) -> Outcome {
        Outcome::new(SEATS, |seat| {
            let (ours, theirs) = (self.count(seat), self.count(seat.after(1, SEATS)));
            (ours as i32, ours.cmp(&theirs).into())
        })
    }

    /// The seat with more discs.
    pub fn leader(&self) -> Option<Seat> {
        let outcome = self.outcome();
        Seat::all(SEATS).find(|&seat| outcome.verdict(seat) == Verdict::Win)
    }

    /// The board as people draw it, in nine lines.
    pub fn diagram(&self) -> String {
        let row =
            |(number, discs): (u8, String)| format!("\n{number} {}", join(discs.chars(), " "));
        format!("  a b c d e f g h{}", join((1..).zip(self.rows('.')).map(row), ""))
    }

    /// The eight rows from the top, with `empty` for an empty square.
    pub(super) fn rows(&self, empty: char) -> Vec<String> {
        let row = |row: u32| Square::each(0xff << (8 * row));
        (0..8).map(|n| row(n).map(|at| self.owner(at).map_or(empty, letter)).collect()).collect()
    }
}

fn letter(seat: Seat) -> char {
    if seat == Seat::FIRST { 'X' } else { 'O' }
}

/// A seat's colour: `black` or `white`.
pub fn colour(seat: Seat) -> &'static str {
    if seat == Seat::FIRST { "black" } else { "white" }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.rows('-').concat(), letter(self.turn))
    }
}

impl From<Position> for Written {
    fn from(position: Position) -> Self {
        Self { position: position.to_string() }
    }
}

impl TryFrom<Written> for Position {
    type Error = NotationError;

    fn try_from(written: Written) -> Result<Self, NotationError> {
        written.position.parse()
    }
}
