//! A position that is checked once, and then solved to the end of the game.

use std::fmt;
use std::num::NonZero;

use ggzbot_core::SpecError;

use super::{Engine, Limits, Models, SearchResult};
use crate::{Board, Position, Rules, Square, State};

/// The most empty squares that the solver takes. Each further one takes nearly three times as long,
/// and this many take hours.
pub const MOST_EMPTIES: u32 = 36;

/// Why a position cannot be solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// It has so many empty squares, which is more than [`MOST_EMPTIES`].
    #[error("it has {0} empty squares, and the solver takes {MOST_EMPTIES}")]
    TooManyEmpties(u32),
    /// [`Position::after`] was given a square that is taken.
    #[error("a square has two discs")]
    Impossible,
    /// The built-in evaluation, which orders the moves, cannot be read.
    #[error(transparent)]
    Model(#[from] SpecError),
}

/// What the side to move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// It places a disc.
    Place(Square),
    /// It has no square, but the other side has.
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(square) => square.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

/// The result of perfect play by both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The final lead in discs of the side to move, with the empty squares given to the winner.
    pub value: i32,
    /// A move that achieves it; `None` if the game is over.
    pub best: Option<Move>,
    /// The boards that the search visited.
    pub nodes: u64,
}

/// A position that is near enough to the end to be solved.
#[derive(Clone)]
pub struct Endgame {
    board: Board,
    rules: Rules,
    models: Models,
    threads: usize,
}

impl Endgame {
    /// A position under the usual rules.
    pub fn new(position: &Position) -> Result<Self, SolveError> {
        let board = position.board();
        match board.empties().count_ones() {
            _ if board.own & board.other != 0 => Err(SolveError::Impossible),
            empties if empties > MOST_EMPTIES && position.ready().is_some() => {
                Err(SolveError::TooManyEmpties(empties))
            }
            _ => {
                Ok(Self { board, rules: Rules::default(), models: Models::shipped()?, threads: 1 })
            }
        }
    }

    /// The position of a game, under the rules of its table.
    pub fn of(state: &State) -> Result<Self, SolveError> {
        Ok(Self { rules: *state.rules(), ..Self::new(state.position())? })
    }

    /// The same, to be solved on so many threads. They leave the value as it is, but may find
    /// another of several best moves.
    #[must_use]
    pub fn with_threads(self, threads: NonZero<usize>) -> Self {
        Self { threads: threads.get(), ..self }
    }

    /// Finds the value and one best move. It takes up to 128 MiB, which its threads share.
    pub fn solve(&self) -> Solution {
        let best = |board| self.engine().best(board, Limits::SOLVE);
        if let Some(SearchResult { value, square, nodes, .. }) = best(self.board) {
            Solution { value, best: Some(Move::Place(square)), nodes }
        } else if let Some(found) = best(self.board.pass()) {
            Solution { value: -found.value, best: Some(Move::Pass), nodes: found.nodes }
        } else {
            Solution { value: self.board.score(), best: None, nodes: 0 }
        }
    }

    /// Each legal square with its value, the best first. Each takes a search of its own.
    pub fn move_values(&self) -> Vec<(Square, i32)> {
        let solve = |square| self.engine().choose(self.board, &[square], Limits::SOLVE);
        let results = Square::each(self.rules.moves(self.board)).filter_map(solve);
        let mut values: Vec<_> = results.map(|found| (found.square, found.value)).collect();
        values.sort_by_key(|&(_, value)| -value);
        values
    }

    fn engine(&self) -> Engine<'_> {
        Engine { rules: self.rules, threads: self.threads, ..Engine::new(&self.models) }
    }
}
