//! The way into the search: its models, its table and its threads.

use std::sync::Arc;

use ggzbot_core::{MODEL, Options, SpecError, StopCheck};

use super::limits::MOST_TABLE_BITS;
use super::parallel::SharedState;
use super::transposition::{Bucket, TranspositionTable};
use super::{Limits, Search, SearchResult};
use crate::kernel::with_kernel;
use crate::models::{Evaluation, PROBCUT, ProbCut};
use crate::{Board, Rules, Square};

/// The option that names a fit of ProbCut's errors.
pub(crate) const CUTS: &str = "cuts";

/// What a search has learned.
#[derive(Clone)]
pub(crate) struct Models {
    pub evaluation: Arc<Evaluation>,
    pub probcut: Arc<ProbCut>,
}

impl Models {
    pub(crate) fn shipped() -> Result<Self, SpecError> {
        Ok(Self { evaluation: Evaluation::shipped()?, probcut: PROBCUT.get()? })
    }

    /// The files that the options name, or else the shipped models.
    pub(crate) fn read(options: &Options) -> Result<Self, SpecError> {
        let evaluation = Evaluation::read(options, MODEL)?;
        Ok(Self { evaluation, probcut: PROBCUT.unless(options, CUTS)? })
    }
}

/// A table that lasts from one search to the next. All must have the same models and rules.
#[derive(Default)]
pub(crate) struct LastingTable(Option<TranspositionTable>);

/// A copy is for another game, so it starts empty.
impl Clone for LastingTable {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// Searches boards.
#[derive(Clone, Copy)]
pub(crate) struct Engine<'a> {
    pub models: &'a Models,
    pub rules: Rules,
    pub stop_check: &'a StopCheck<'a>,
    pub threads: usize,
    /// The size of a new table lies between these. The limit comes first.
    pub least_bytes: usize,
    pub most_bytes: usize,
}

impl<'a> Engine<'a> {
    /// An engine for the usual rules and one thread, which is never interrupted.
    pub(crate) fn new(models: &'a Models) -> Self {
        let (rules, stop_check) = (Rules::default(), &|| false);
        Self { models, rules, stop_check, threads: 1, least_bytes: 0, most_bytes: usize::MAX }
    }

    /// The best of `moves`, which must be legal. Of equal ones it tends to take the earlier. A
    /// watcher of the caller's thread is told the progress, and can stop it.
    pub(crate) fn choose(
        &self,
        board: Board,
        moves: &[Square],
        limits: Limits,
    ) -> Option<SearchResult> {
        self.choose_with(&mut LastingTable::default(), board, moves, limits)
    }

    /// The same, with what earlier searches have left in the table.
    pub(crate) fn choose_with(
        &self,
        table: &mut LastingTable,
        board: Board,
        moves: &[Square],
        limits: Limits,
    ) -> Option<SearchResult> {
        let bits = |bytes: usize| (bytes / size_of::<Bucket>()).max(1).ilog2().min(MOST_TABLE_BITS);
        let wanted = limits.table_bits(board.empties().count_ones()).max(bits(self.least_bytes));
        let wanted = wanted.min(bits(self.most_bytes));
        // Twice the room is worth less than what the table holds.
        table.0.take_if(|table| table.bits() + 1 < wanted);
        let table = table.0.get_or_insert_with(|| TranspositionTable::new(wanted));
        table.set_root(board);
        let table = &*table;
        let results = SharedState::run(board, self.threads, |shared, is_caller| {
            // The others stop when the caller's thread does, which alone has the right clock.
            let engine = if is_caller { *self } else { Self { stop_check: &|| false, ..*self } };
            let limits = if is_caller { limits } else { limits.for_helper() };
            with_kernel!(
                |kernel| Search::new(kernel, &engine, table, shared).deepen(board, moves, limits)
            )
        });
        let nodes = results.iter().flatten().map(|found| found.nodes).sum();
        let deepest = results.into_iter().flatten().rev().max_by_key(|found| found.level);
        deepest.map(|found| SearchResult { nodes, ..found })
    }

    /// The best of all moves; `None` if there is none.
    pub(crate) fn best(&self, board: Board, limits: Limits) -> Option<SearchResult> {
        self.choose(board, &Square::each(self.rules.moves(board)).collect::<Vec<_>>(), limits)
    }
}
