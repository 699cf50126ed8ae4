//! Iterative deepening: ever deeper searches, then ever less selective ones to the end of the game.

use std::collections::VecDeque;

use super::midgame::ENDGAME_EMPTIES;
use super::transposition::SearchLevel;
use super::{MAX_SCORE, NO_SELECTIVITY, Node, Search};
use crate::kernel::Kernel;
use crate::{Board, Square};

/// For each selectivity: from how many empty squares a selective search to the end repays its
/// nodes, by the moves that it leaves in the table for the exact one.
const SELECTIVE_FROM: [u32; NO_SELECTIVITY as usize] = [18, 22, 26];

/// How far to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The most moves to look ahead.
    pub depth: u32,
    /// The most nodes to visit.
    pub nodes: u64,
    /// With no more empty squares than this it solves the game, whatever the two limits.
    pub exact: u32,
    /// Whether to use ProbCut short of the end of the game.
    pub is_selective: bool,
}

impl Limits {
    pub(crate) const SOLVE: Self = Self::to_depth(64, 64);

    pub(crate) const fn to_depth(depth: u32, exact: u32) -> Self {
        Self { depth, nodes: u64::MAX, exact, is_selective: true }
    }

    /// The size of a table that suits the work: at most 128 MiB.
    pub(super) fn table_bits(self, empties: u32) -> u32 {
        let bits = match empties <= self.exact || empties <= self.depth && self.nodes == u64::MAX {
            true => empties.saturating_sub(5),
            false => (self.depth + 1).min(self.nodes.max(1).ilog2().saturating_sub(5)),
        };
        bits.clamp(4, 21)
    }

    fn levels(self, empties: u32) -> Vec<SearchLevel> {
        let level = |depth: u32, selectivity| SearchLevel { depth: depth as u8, selectivity };
        let reaches_end = empties <= self.exact.max(self.depth);
        // Nodes of a search to the end are so much quicker that depths just short of it never pay.
        let deepest =
            if reaches_end { empties.saturating_sub(ENDGAME_EMPTIES + 1) } else { self.depth };
        let selectivity = if self.is_selective { 0 } else { NO_SELECTIVITY };
        // Only where a limit may cut the search short does every depth count.
        let is_limited = self.nodes < u64::MAX && empties > self.exact;
        let pays = |&depth: &u32| (deepest - depth).is_multiple_of(2) || is_limited && depth > 6;
        let mut levels: Vec<_> =
            (1..=deepest).filter(pays).map(|depth| level(depth, selectivity)).collect();
        if reaches_end {
            let selective = (0..NO_SELECTIVITY)
                .filter(|&selectivity| empties >= SELECTIVE_FROM[usize::from(selectivity)]);
            levels.extend(
                selective.chain([NO_SELECTIVITY]).map(|selectivity| level(empties, selectivity)),
            );
        }
        levels
    }
}

/// The result of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SearchResult {
    pub square: Square,
    /// The value that the last finished search gave, and its level.
    pub value: i32,
    pub level: SearchLevel,
    pub nodes: u64,
}

impl<K: Kernel> Search<'_, K> {
    pub(super) fn deepen(
        &mut self,
        board: Board,
        moves: &[Square],
        limits: Limits,
    ) -> Option<SearchResult> {
        let (root, mut moves) = (Node::new(board), moves.to_vec());
        if root.empties() > limits.exact {
            self.most_nodes = limits.nodes;
        }
        // What the evaluation alone says stands if no search gets finished.
        let mut static_value = |&square: &Square| {
            self.pvs(&root.after(square, board.flips(square)), 0, -MAX_SCORE, MAX_SCORE)
        };
        moves.sort_by_cached_key(&mut static_value);
        let (mut value, mut done) = (-static_value(moves.first()?), SearchLevel::default());
        for level in limits.levels(root.empties()) {
            // The next search would take more than all before it, and is not likely to finish.
            if self.nodes > self.most_nodes / 2 {
                break;
            }
            self.selectivity = level.selectivity;
            match self.aspiration_search(&root, &mut moves, level.depth.into(), value) {
                Some(found) => (value, done) = (found, level),
                None => break,
            }
        }
        Some(SearchResult { square: moves[0], value, level: done, nodes: self.nodes })
    }

    /// Finds the value with aspiration windows, starting around a guess. `None` if it was stopped.
    fn aspiration_search(
        &mut self,
        root: &Node,
        moves: &mut [Square],
        depth: u32,
        guess: i32,
    ) -> Option<i32> {
        // Every score is even, so the window around an even guess holds that score alone.
        let (mut centre, mut width) = match depth == root.empties() {
            true => (guess - guess % 2, 1),
            false => (guess, 3),
        };
        let (mut lower, mut upper) = (-MAX_SCORE, MAX_SCORE);
        loop {
            let (alpha, beta) = ((centre - width).max(lower - 1), (centre + width).min(upper + 1));
            centre = self.search_root(root, moves, depth, alpha, beta)?;
            if centre > alpha {
                lower = centre;
            }
            if centre < beta {
                upper = centre;
            }
            if depth == root.empties() && self.selectivity == NO_SELECTIVITY {
                self.shared.inspect(|shared| shared.narrow(lower, upper));
            }
            if lower >= upper {
                return Some(centre);
            }
            width += 1;
        }
    }

    /// Searches the moves, and brings each that proves better than the others to the front.
    fn search_root(
        &mut self,
        root: &Node,
        moves: &mut [Square],
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        let mut best = -MAX_SCORE - 1;
        let (shared, first) = (self.sharing(depth, root.empties()), *moves.first()?);
        // Each move with whether it may wait for another thread.
        let mut queue: VecDeque<_> =
            moves.iter().map(|&square| (square, square != first)).collect();
        while let Some((square, may_wait)) = queue.pop_front() {
            let next = root.after(square, root.board.flips(square));
            let claim = shared.filter(|_| may_wait).map(|shared| shared.claim(next.board));
            if matches!(claim, Some(None)) {
                queue.push_back((square, false));
                continue;
            }
            let value = self.try_move(&next, depth - 1, alpha.max(best), beta, square == first);
            if self.is_stopped {
                return None;
            }
            if value > alpha.max(best) {
                let place = moves.iter().position(|&own| own == square)?;
                moves[..=place].rotate_right(1);
            }
            best = best.max(value);
            if best >= beta {
                break;
            }
        }
        Some(best)
    }
}
