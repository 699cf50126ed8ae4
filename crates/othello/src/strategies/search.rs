//! The selective search, at a level from a beginner's opponent to full strength.

use ggzbot_core::analysis::{Appraisal, Appraiser, Query};
use ggzbot_core::clock::most_table_bytes;
use ggzbot_core::{
    Answer, Ask, BotRng, Explanation, Fault, Horizon, Options, Outcome, SpecError, Strategy,
};

use super::{appraisal, explained, shuffled};
use crate::solver::{Engine, LastingTable, Limits, Models, NO_SELECTIVITY, SearchResult};
use crate::{Othello, Square, View};

/// From level 1: the moves to look ahead, the empty squares from which to solve, and by how many
/// discs a move may be misjudged.
const LEVELS: [(u32, u32, u32); 10] = [
    (1, 0, 40),
    (1, 0, 16),
    (1, 4, 7),
    (2, 6, 4),
    (3, 8, 2),
    (4, 10, 0),
    (6, 12, 0),
    (8, 14, 0),
    (10, 16, 0),
    (60, 18, 0),
];
const FIRST_LEVEL_WITH_BOOK: usize = 9;
pub(super) const MOST_NODES: u64 = 1_000_000_000_000;
const USUAL_NODES: u64 = 300_000;
const MOST_THREADS: usize = 256;
/// The table for the spare time at a server, which may have hundreds of games.
const SERVER_TABLE_BYTES: usize = 2 << 20;

#[derive(Clone)]
pub(super) struct Search {
    models: Models,
    limits: Limits,
    noise: u32,
    threads: usize,
    /// Only the highest level does, unless it is given a number of nodes.
    uses_spare_time: bool,
    pub wants_book: bool,
    table: LastingTable,
    /// The last decision, and the empty squares that it had.
    found: Option<(SearchResult, u32)>,
}

impl Search {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let level = options.within("level", 1..=LEVELS.len())?;
        let (depth, exact, noise) = LEVELS[level - 1];
        let given = |name, range| options.optional(name, |name| options.within(name, range));
        let nodes = options.optional("nodes", |name| options.within(name, 1..=MOST_NODES))?;
        let limits = Limits {
            nodes: nodes.unwrap_or(USUAL_NODES),
            selectivity: if options.flag("probcut")? { 0 } else { NO_SELECTIVITY },
            ..Limits::to_depth(
                given("depth", 1..=60)?.unwrap_or(depth),
                given("exact", 0..=36)?.unwrap_or(exact),
            )
        };
        Ok(Self {
            models: Models::read(options)?,
            limits,
            noise: given("noise", 0..=128)?.unwrap_or(noise),
            threads: options.within("threads", 1..=MOST_THREADS)?,
            uses_spare_time: level == LEVELS.len() && nodes.is_none(),
            wants_book: level >= FIRST_LEVEL_WITH_BOOK,
            table: LastingTable::default(),
            found: None,
        })
    }
}

impl Strategy<Othello> for Search {
    fn decide(&mut self, view: &View, ask: &Ask<Othello>, rng: &mut BotRng) -> Answer<Othello> {
        let (board, moves) = (view.position().board(), shuffled(view, ask, rng)?);
        let empties = board.empties().count_ones();
        let mut ask = ask.clone();
        let mut limits = Limits { candidates: ask.candidates, ..self.limits };
        let mut least_bytes = 0;
        let misjudges = self.noise > 0 && empties > limits.exact;
        if !misjudges && let Some(latest) = ask.overtime_until {
            (limits.share_until, ask.deadline) = (ask.deadline, Some(latest));
            ask.spare_until = ask.deadline;
        }
        if !misjudges && self.uses_spare_time && ask.spare_until.is_some() {
            let most =
                if ask.spare_until == ask.deadline { usize::MAX } else { SERVER_TABLE_BYTES };
            least_bytes = most_table_bytes(ask.spare_until).min(most);
            limits.spare_until = ask.spare_until;
        }
        let engine = Engine {
            models: &self.models,
            rules: *view.rules(),
            stop_check: &ask.stop_check(),
            threads: self.threads,
            least_bytes,
            most_bytes: most_table_bytes(ask.deadline),
        };
        let mut choose =
            |moves: &[Square], limits| engine.choose_with(&mut self.table, board, moves, limits);
        let found = if misjudges {
            let limits = Limits { nodes: limits.nodes.div_ceil(moves.len() as u64), ..limits };
            let each = moves.iter().filter_map(|&square| choose(&[square], limits));
            each.max_by_key(|found| found.value + rng.below(2 * self.noise as usize + 1) as i32)
        } else {
            choose(&moves, limits)
        };
        self.found = found.map(|found| (found, empties));
        self.found.as_ref().map(|(found, _)| found.square).ok_or_else(Fault::nothing_legal)
    }

    fn end(&mut self, _: &Outcome) {
        self.table = LastingTable::default();
    }

    fn explain(&self) -> Option<Explanation> {
        let (SearchResult { square, value, level, nodes, others }, empties) = self.found.clone()?;
        let depth = u32::from(level.depth.max(1));
        let (reach, horizon) = match (u32::from(level.depth) == empties, level.selectivity) {
            (true, NO_SELECTIVITY) => ("solved".to_owned(), Horizon::End),
            (true, _) => ("to the end with ProbCut".to_owned(), Horizon::Moves(depth)),
            (false, _) => (format!("depth {depth}"), Horizon::Moves(depth)),
        };
        explained(
            format!("{reach}, in discs; {nodes} nodes"),
            &[vec![(square, value)], others].concat(),
            horizon,
        )
    }

    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Othello>> {
        Some(self)
    }
}

impl Appraiser<Othello> for Search {
    fn appraise(
        &mut self,
        view: &View,
        query: &Query<'_, Square>,
        _: &mut BotRng,
    ) -> Option<Appraisal<Square>> {
        let engine = Engine { rules: *view.rules(), ..Engine::new(&self.models) };
        appraisal::appraise(&engine, view.position().board(), self.limits, query)
    }
}
