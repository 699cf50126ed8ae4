//! Iterative deepening: ever deeper searches, then ever more careful ones to the end of the game.

use super::memory::Effort;
use super::midgame::ENDING;
use super::{CERTAIN, MOST, Node, Search};
use crate::kernel::Kernel;
use crate::{Board, Square};

/// For each caution: from how many empty squares a selective search to the end repays its nodes, by
/// the moves that it leaves in the memory for the exact one.
const TRIALS_FROM: [u32; CERTAIN as usize] = [18, 22, 26];

/// How far to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// The most moves to look ahead.
    pub depth: u32,
    /// The most nodes to visit.
    pub nodes: u64,
    /// With no more empty squares than this it solves the game, whatever the two limits.
    pub exact: u32,
    /// Whether to use ProbCut short of the end of the game.
    pub is_selective: bool,
}

impl Plan {
    pub(crate) const SOLVE: Self = Self::to_depth(64, 64);

    pub(crate) const fn to_depth(depth: u32, exact: u32) -> Self {
        Self { depth, nodes: u64::MAX, exact, is_selective: true }
    }

    /// The size of a memory that suits the work: at most 128 MiB.
    pub(super) fn memory_bits(self, empties: u32) -> u32 {
        let bits = match empties <= self.exact || empties <= self.depth && self.nodes == u64::MAX {
            true => empties.saturating_sub(5),
            false => (self.depth + 1).min(self.nodes.max(1).ilog2().saturating_sub(5)),
        };
        bits.clamp(4, 21)
    }

    fn efforts(self, empties: u32) -> Vec<Effort> {
        let effort = |depth: u32, caution| Effort { depth: depth as u8, caution };
        let reaches_end = empties <= self.exact.max(self.depth);
        // Nodes of a search to the end are so much quicker that depths just short of it never pay.
        let deepest = if reaches_end { empties.saturating_sub(ENDING + 1) } else { self.depth };
        let caution = if self.is_selective { 0 } else { CERTAIN };
        // Only where a limit may cut the search short does every depth count.
        let is_limited = self.nodes < u64::MAX && empties > self.exact;
        let pays = |&depth: &u32| (deepest - depth).is_multiple_of(2) || is_limited && depth > 6;
        let mut efforts: Vec<_> =
            (1..=deepest).filter(pays).map(|it| effort(it, caution)).collect();
        if reaches_end {
            let trials = (0..CERTAIN).filter(|&it| empties >= TRIALS_FROM[usize::from(it)]);
            efforts.extend(trials.chain([CERTAIN]).map(|caution| effort(empties, caution)));
        }
        efforts
    }
}

/// The result of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub square: Square,
    /// The value that the last finished search gave, and its effort.
    pub value: i32,
    pub effort: Effort,
    pub nodes: u64,
}

impl<K: Kernel> Search<'_, K> {
    pub(super) fn deepen(&mut self, board: Board, moves: &[Square], plan: Plan) -> Option<Finding> {
        let (root, mut moves) = (Node::new(board), moves.to_vec());
        if root.empties() > plan.exact {
            self.most_nodes = plan.nodes;
        }
        // What the evaluation alone says stands if no search gets finished.
        let mut glance =
            |&square: &Square| self.value(&root.after(square, board.flips(square)), 0, -MOST, MOST);
        moves.sort_by_cached_key(&mut glance);
        let (mut value, mut done) = (-glance(moves.first()?), Effort::default());
        for effort in plan.efforts(root.empties()) {
            // The next search would take more than all before it, and is not likely to finish.
            if self.nodes > self.most_nodes / 2 {
                break;
            }
            self.caution = effort.caution;
            match self.aspire(&root, &mut moves, effort.depth.into(), value) {
                Some(found) => (value, done) = (found, effort),
                None => break,
            }
        }
        Some(Finding { square: moves[0], value, effort: done, nodes: self.nodes })
    }

    /// Finds the value with narrow windows, starting around a guess. `None` if it was stopped.
    fn aspire(&mut self, root: &Node, moves: &mut [Square], depth: u32, guess: i32) -> Option<i32> {
        // Every score is even, so the window around an even guess holds that score alone.
        let (mut centre, mut reach) = match depth == root.empties() {
            true => (guess - guess % 2, 1),
            false => (guess, 3),
        };
        let (mut lower, mut upper) = (-MOST, MOST);
        loop {
            let (alpha, beta) = ((centre - reach).max(lower - 1), (centre + reach).min(upper + 1));
            centre = self.best_first(root, moves, depth, (alpha, beta))?;
            if centre > alpha {
                lower = centre;
            }
            if centre < beta {
                upper = centre;
            }
            if lower >= upper {
                return Some(centre);
            }
            reach += 1;
        }
    }

    /// Searches the moves, and brings each that proves better than the others to the front.
    fn best_first(
        &mut self,
        root: &Node,
        moves: &mut [Square],
        depth: u32,
        (alpha, beta): (i32, i32),
    ) -> Option<i32> {
        let mut best = -MOST - 1;
        for place in 0..moves.len() {
            let next = root.after(moves[place], root.board.flips(moves[place]));
            let value = self.try_move(&next, depth - 1, (alpha.max(best), beta), place == 0);
            if self.is_stopped {
                return None;
            }
            if value > alpha.max(best) {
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
