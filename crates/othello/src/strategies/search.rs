//! The pattern search, at a level from a beginner's opponent to full strength.

use std::sync::Arc;

use ggzbot_core::analysis::{Appraisal, Appraiser, Query};
use ggzbot_core::clock::most_table_bytes;
use ggzbot_core::{
    Answer, Ask, BotRng, Explanation, Fault, Horizon, MODEL, Options, SpecError, Strategy,
};

use super::{appraisal, explained, shuffled};
use crate::models::{PATTERNS, Patterns};
use crate::solver::{Engine, Limits, NO_SELECTIVITY, SearchResult};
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

#[derive(Clone)]
pub(super) struct Search {
    patterns: Arc<Patterns>,
    limits: Limits,
    noise: u32,
    pub wants_book: bool,
    /// The last decision, and the empty squares that it had.
    found: Option<(SearchResult, u32)>,
}

impl Search {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let level = options.within("level", 1..=LEVELS.len())?;
        let (depth, exact, noise) = LEVELS[level - 1];
        let given = |name, range| options.optional(name, |name| options.within(name, range));
        let limits = Limits {
            depth: given("depth", 1..=60)?.unwrap_or(depth),
            nodes: options.within("nodes", 1..=MOST_NODES)?,
            exact: given("exact", 0..=36)?.unwrap_or(exact),
            is_selective: options.flag("probcut")?,
        };
        Ok(Self {
            patterns: PATTERNS.unless(options, MODEL)?,
            limits,
            noise: given("noise", 0..=128)?.unwrap_or(noise),
            wants_book: level >= FIRST_LEVEL_WITH_BOOK,
            found: None,
        })
    }
}

impl Strategy<Othello> for Search {
    fn decide(&mut self, view: &View, ask: &Ask<Othello>, rng: &mut BotRng) -> Answer<Othello> {
        let (board, moves) = (view.position().board(), shuffled(view, ask, rng)?);
        let (stop_check, empties) = (ask.stop_check(), board.empties().count_ones());
        let (rules, most_bytes) = (*view.rules(), most_table_bytes(ask.deadline));
        let engine =
            Engine { patterns: &self.patterns, rules, stop_check: &stop_check, most_bytes };
        let found = if self.noise == 0 || empties <= self.limits.exact {
            engine.choose(board, &moves, self.limits)
        } else {
            let limits =
                Limits { nodes: self.limits.nodes.div_ceil(moves.len() as u64), ..self.limits };
            let each = moves.iter().filter_map(|&square| engine.choose(board, &[square], limits));
            each.max_by_key(|found| found.value + rng.below(2 * self.noise as usize + 1) as i32)
        };
        self.found = found.map(|found| (found, empties));
        found.map(|found| found.square).ok_or_else(Fault::nothing_legal)
    }

    fn explain(&self) -> Option<Explanation> {
        let (SearchResult { square, value, level, nodes }, empties) = self.found?;
        let depth = u32::from(level.depth.max(1));
        let (reach, horizon) = match (u32::from(level.depth) == empties, level.selectivity) {
            (true, NO_SELECTIVITY) => ("solved".to_owned(), Horizon::End),
            (true, _) => ("to the end with ProbCut".to_owned(), Horizon::Moves(depth)),
            (false, _) => (format!("depth {depth}"), Horizon::Moves(depth)),
        };
        explained(format!("{reach}, in discs; {nodes} nodes"), &[(square, value)], horizon)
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
        let engine = Engine { rules: *view.rules(), ..Engine::new(&self.patterns) };
        appraisal::appraise(&engine, view.position().board(), self.limits, query)
    }
}
