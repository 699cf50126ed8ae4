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
mod exact;
mod midgame;
mod ordering;
mod parallel;
mod stability;
#[cfg(test)]
mod tests;
mod transposition;

pub(super) use deepening::{Limits, SearchResult};
use endgame_table::EndgameTable;
pub use exact::{Endgame, MOST_EMPTIES, Move, Solution, SolveError};
use ggzbot_core::StopCheck;
use parallel::{OpenNode, SharedState};
use transposition::{Bucket, TranspositionTable};

use crate::kernel::{Kernel, with_kernel};
use crate::models::{PatternIndices, Patterns};
use crate::{Board, Rules, Square};

/// The highest score.
pub(super) const MAX_SCORE: i32 = 64;

/// How far from the window a shallow search must land for ProbCut to trust it, in hundredths of
/// the usual error.
const PROBCUT_THRESHOLDS: [i32; 3] = [100, 160, 240];
/// The selectivity of a search without ProbCut. As in Edax, a higher one prunes less.
pub(super) const NO_SELECTIVITY: u8 = PROBCUT_THRESHOLDS.len() as u8;

/// The table of the last moves has at most 2 to this power of slots: 768 KiB.
const ENDGAME_TABLE_BITS: u32 = 15;

/// How many nodes pass between two looks at the clock.
const STOP_CHECK_INTERVAL: u64 = 8192;

/// A board with the indices of its patterns.
#[derive(Clone, Copy)]
struct Node {
    board: Board,
    indices: PatternIndices,
}

impl Node {
    #[inline(always)]
    fn new(board: Board) -> Self {
        Self { board, indices: PatternIndices::of(board) }
    }

    #[inline(always)]
    fn after(&self, square: Square, flips: u64) -> Self {
        let board = self.board.with_flips(square, flips);
        Self { board, indices: self.indices.after(square, flips) }
    }

    #[inline(always)]
    fn pass(&self) -> Self {
        Self { board: self.board.pass(), indices: self.indices.pass() }
    }

    #[inline(always)]
    fn empties(&self) -> u32 {
        self.board.empties().count_ones()
    }
}

struct Search<'a, K> {
    kernel: K,
    patterns: &'a Patterns,
    rules: Rules,
    table: &'a TranspositionTable,
    endgame_table: EndgameTable,
    selectivity: u8,
    /// Every board that was reached, whether it was searched, evaluated or scored.
    nodes: u64,
    most_nodes: u64,
    stop_check: &'a StopCheck<'a>,
    next_check: u64,
    /// While it is set, no result means anything.
    is_stopped: bool,
    /// In a solve, with the nodes that it has been told of.
    shared: Option<&'a SharedState>,
    counted: u64,
    open_nodes: Vec<OpenNode>,
    /// The place among those of the one that the stop ends at, and its result.
    settled: Option<(usize, i32)>,
}

impl<'a, K: Kernel> Search<'a, K> {
    fn new(kernel: K, engine: &Engine<'a>, table: &'a TranspositionTable) -> Self {
        Self {
            kernel,
            patterns: engine.patterns,
            rules: engine.rules,
            table,
            endgame_table: EndgameTable::new((table.bits() + 1).min(ENDGAME_TABLE_BITS)),
            selectivity: NO_SELECTIVITY,
            nodes: 0,
            most_nodes: u64::MAX,
            stop_check: engine.stop_check,
            next_check: 0,
            is_stopped: false,
            shared: None,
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

    #[cold]
    fn check(&mut self) {
        self.next_check = (self.nodes + STOP_CHECK_INTERVAL).min(self.most_nodes);
        let before = std::mem::replace(&mut self.counted, self.nodes);
        self.is_stopped = self.nodes >= self.most_nodes
            || (self.stop_check)()
            || self.shared.is_some_and(|shared| shared.poll(before, self.nodes));
        if !self.is_stopped {
            self.abandon_settled_node();
        }
    }
}

/// Searches boards. Nothing carries over from one to the next.
#[derive(Clone, Copy)]
pub(super) struct Engine<'a> {
    pub patterns: &'a Patterns,
    pub rules: Rules,
    pub stop_check: &'a StopCheck<'a>,
    /// The limit of its table.
    pub most_bytes: usize,
}

impl<'a> Engine<'a> {
    /// An engine for the usual rules, which is never interrupted.
    pub(super) fn new(patterns: &'a Patterns) -> Self {
        Self { patterns, rules: Rules::default(), stop_check: &|| false, most_bytes: usize::MAX }
    }

    /// The best of `moves`, which must be legal. Of equal ones it tends to take the earlier.
    pub(super) fn choose(
        &self,
        board: Board,
        moves: &[Square],
        limits: Limits,
    ) -> Option<SearchResult> {
        let most_bits = (self.most_bytes / size_of::<Bucket>()).max(1).ilog2();
        let bits = limits.table_bits(board.empties().count_ones()).min(most_bits);
        let table = TranspositionTable::new(bits);
        with_kernel!(|kernel| Search::new(kernel, self, &table).deepen(board, moves, limits))
    }

    /// The best of `moves` with its exact value. A watcher of the caller's thread is told the
    /// progress, and can stop it.
    fn solve(&self, board: Board, moves: &[Square], threads: usize) -> Option<SearchResult> {
        let table = TranspositionTable::new(Limits::SOLVE.table_bits(board.empties().count_ones()));
        let results = SharedState::run(board, threads, |shared| {
            with_kernel!(|kernel| Search::new(kernel, self, &table).among(shared).deepen(
                board,
                moves,
                Limits::SOLVE
            ))
        });
        let nodes = results.iter().flatten().map(|found| found.nodes).sum();
        let deepest = results.into_iter().flatten().max_by_key(|found| found.level);
        deepest.map(|found| SearchResult { nodes, ..found })
    }

    /// The best of all moves; `None` if there is none.
    #[cfg(test)]
    pub(super) fn best(&self, board: Board, limits: Limits) -> Option<SearchResult> {
        self.choose(board, &Square::each(self.rules.moves(board)).collect::<Vec<_>>(), limits)
    }
}
