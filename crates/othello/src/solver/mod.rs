//! Solves endgames exactly. The same principal variation search is behind the `search` strategy.
//!
//! ```
//! use ggzbot_othello::Position;
//! use ggzbot_othello::solver::{Endgame, Move, SolveError};
//!
//! let mut position = Position::START;
//! assert_eq!(Endgame::new(&position).err(), Some(SolveError::TooManyEmpties(60)));
//!
//! // Both sides take their first legal move, until ten squares are left.
//! for _ in 0..50 {
//!     let ready = position.ready().ok_or("the game is over")?;
//!     position = ready.after(ready.board().moves().next().ok_or("no move")?);
//! }
//! let endgame = Endgame::new(&position.ready().ok_or("the game is over")?)?;
//! let (solution, values) = (endgame.solve(), endgame.move_values());
//! let Some(Move::Place(best)) = solution.best else { return Err("no move".into()) };
//! assert_eq!(values[0].1, solution.value);
//! assert!(values.contains(&(best, solution.value)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod deepening;
mod endgame;
mod endgame_table;
mod engine;
mod exact;
mod limits;
mod midgame;
mod ordering;
mod parallel;
mod probcut;
mod stability;
#[cfg(test)]
mod tests;
mod time_plan;
mod transposition;

use std::time::Instant;

pub(super) use deepening::SearchResult;
use endgame_table::EndgameTable;
pub(super) use engine::{CUTS, Engine, LastingTable, Models};
pub use exact::{Endgame, MOST_EMPTIES, Move, Solution, SolveError};
use ggzbot_core::StopCheck;
use ggzbot_core::clock::is_past;
pub(super) use limits::Limits;
pub(super) use midgame::ENDGAME_EMPTIES;
use parallel::{OpenNode, SharedState};
pub(super) use probcut::NO_SELECTIVITY;
use transposition::TranspositionTable;

use crate::kernel::Kernel;
use crate::kernel::indices::{Digits, PatternIndices};
use crate::models::{Evaluation, ProbCut};
use crate::{Board, Rules, Square};

/// The highest score.
pub(super) const MAX_SCORE: i32 = 64;

/// How many nodes pass between two looks at the clock.
const STOP_CHECK_INTERVAL: u64 = 2048;

/// A board with the indices of its patterns.
struct Node {
    board: Board,
    indices: PatternIndices,
    digits: &'static Digits,
    /// Its evaluation, if ranking the moves has found that already.
    estimate: Option<i32>,
}

impl Node {
    #[inline(always)]
    fn new(board: Board, evaluation: &Evaluation) -> Self {
        let digits = evaluation.digits();
        Self { board, indices: PatternIndices::of(board, digits), digits, estimate: None }
    }

    #[inline(always)]
    fn after(&self, kernel: impl Kernel, square: Square, flips: u64) -> Self {
        let indices = kernel.indices_after(&self.indices, square, flips, self.digits);
        Self {
            board: self.board.with_flips(square, flips),
            indices,
            digits: self.digits,
            estimate: None,
        }
    }

    #[inline(always)]
    fn pass(&self) -> Self {
        Self {
            board: self.board.pass(),
            indices: self.indices.pass(),
            digits: self.digits,
            estimate: None,
        }
    }

    #[inline(always)]
    fn empties(&self) -> u32 {
        self.board.empties().count_ones()
    }
}

struct Search<'a, K> {
    kernel: K,
    evaluation: &'a Evaluation,
    probcut: &'a ProbCut,
    rules: Rules,
    table: &'a TranspositionTable,
    endgame_table: EndgameTable,
    selectivity: u8,
    /// Every board that was reached, whether it was searched, evaluated or scored.
    nodes: u64,
    most_nodes: u64,
    spare_until: Option<Instant>,
    stop_check: &'a StopCheck<'a>,
    next_check: u64,
    /// While it is set, no result means anything.
    is_stopped: bool,
    /// With the nodes that it has been told of.
    shared: &'a SharedState,
    counted: u64,
    open_nodes: Vec<OpenNode>,
    /// The place among those of the one that the stop ends at, and its result.
    settled: Option<(usize, i32)>,
}

impl<'a, K: Kernel> Search<'a, K> {
    fn new(
        kernel: K,
        engine: &Engine<'a>,
        table: &'a TranspositionTable,
        shared: &'a SharedState,
    ) -> Self {
        Self {
            kernel,
            evaluation: &engine.models.evaluation,
            probcut: &engine.models.probcut,
            rules: engine.rules,
            table,
            endgame_table: EndgameTable::new(0),
            selectivity: NO_SELECTIVITY,
            nodes: 0,
            most_nodes: u64::MAX,
            spare_until: None,
            stop_check: engine.stop_check,
            next_check: 0,
            is_stopped: false,
            shared,
            counted: 0,
            open_nodes: Vec::new(),
            settled: None,
        }
    }

    #[inline(always)]
    fn moves(&self, board: Board) -> u64 {
        self.rules.allowed(self.kernel.moves(board))
    }

    #[inline(always)]
    fn must_stop(&mut self) -> bool {
        if self.nodes >= self.next_check && !self.is_stopped {
            self.check();
        }
        self.is_stopped
    }

    /// Whether it has had so many nodes, and has no time to spare.
    fn has_spent(&self, nodes: u64) -> bool {
        self.nodes >= nodes && (self.spare_until.is_none() || is_past(self.spare_until))
    }

    #[cold]
    fn check(&mut self) {
        let left = self.most_nodes.checked_sub(self.nodes).filter(|&left| left > 0);
        self.next_check = self.nodes + left.unwrap_or(u64::MAX).min(STOP_CHECK_INTERVAL);
        let before = std::mem::replace(&mut self.counted, self.nodes);
        self.is_stopped = self.has_spent(self.most_nodes)
            || (self.stop_check)()
            || self.shared.poll(before, self.nodes);
        if !self.is_stopped {
            self.abandon_settled_node();
        }
    }
}
