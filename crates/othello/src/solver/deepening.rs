//! Iterative deepening: ever deeper searches, then ever less selective ones to the end of the game.

use std::collections::VecDeque;

use super::time_plan::TimePlan;
use super::transposition::SearchLevel;
use super::{Limits, MAX_SCORE, NO_SELECTIVITY, Node, Search};
use crate::kernel::{Kernel, Portable};
use crate::{Board, Square};

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SearchResult {
    pub square: Square,
    /// The value that the last finished search gave, and its level.
    pub value: i32,
    pub level: SearchLevel,
    pub nodes: u64,
    /// The next best moves with their values at that level, if several were asked for.
    pub others: Vec<(Square, i32)>,
}

/// A move at the root.
#[derive(Clone, Copy)]
struct RootMove {
    square: Square,
    /// Its last value as the best of the moves from its place on.
    value: i32,
    /// What it has taken in the present level.
    nodes: u64,
}

impl<K: Kernel> Search<'_, K> {
    pub(super) fn deepen(
        &mut self,
        board: Board,
        moves: &[Square],
        limits: Limits,
    ) -> Option<SearchResult> {
        let (root, mut plan) = (Node::new(board, self.evaluation), None);
        if root.empties() > limits.exact {
            (self.most_nodes, self.spare_until) = (limits.nodes, limits.spare_until);
            plan = limits.share_until.map(TimePlan::until);
        }
        // What the evaluation alone says stands if no search gets finished.
        let evaluated = |&square: &Square| {
            let next = root.after(Portable, square, board.flips(square));
            RootMove { square, value: -self.pvs(&next, 0, -MAX_SCORE, MAX_SCORE), nodes: 0 }
        };
        let mut moves: Vec<_> = moves.iter().map(evaluated).collect();
        moves.sort_by_key(|root_move| -root_move.value);
        let count = limits.candidates.max(1).min(moves.len());
        let (mut ranked, mut done) = (moves[..count].to_vec(), SearchLevel::default());
        for level in limits.levels(root.empties()) {
            // The next level would take about as much as all before it, and is not likely to finish.
            if count == 0
                || self.has_spent(self.most_nodes / 3 * 2)
                || plan.as_ref().is_some_and(TimePlan::is_spent)
            {
                break;
            }
            let before = self.nodes;
            if self.search_level(&root, &mut moves, level, count).is_none() {
                break;
            }
            (ranked, done) = (moves[..count].to_vec(), level);
            if let Some(plan) = &mut plan {
                plan.note(moves[0].square, self.nodes - before, moves[0].nodes);
            }
        }
        // An unfinished level may have proved a better move, but its values are not comparable.
        let best = if count > 1 { ranked.first() } else { moves.first() }?;
        let others = ranked[1..].iter().map(|other| (other.square, other.value)).collect();
        let (square, value) = (best.square, ranked[0].value);
        Some(SearchResult { square, value, level: done, nodes: self.nodes, others })
    }

    /// Brings so many of the best moves to the front, with their values. `None` if it was stopped.
    fn search_level(
        &mut self,
        root: &Node,
        moves: &mut [RootMove],
        level: SearchLevel,
        count: usize,
    ) -> Option<()> {
        self.selectivity = level.selectivity;
        if u32::from(level.depth) == root.empties() {
            self.endgame_table.grow(root.empties());
        }
        moves.iter_mut().for_each(|root_move| root_move.nodes = 0);
        for place in 0..count {
            let (guess, rest) = (moves[place].value, &mut moves[place..]);
            rest[0].value = self.aspiration_search(root, rest, level.depth.into(), guess)?;
        }
        // Selective searches can find a later move better after all.
        moves[..count].sort_by_key(|root_move| -root_move.value);
        Some(())
    }

    /// Finds the value with aspiration windows, starting around a guess. `None` if it was stopped.
    fn aspiration_search(
        &mut self,
        root: &Node,
        moves: &mut [RootMove],
        depth: u32,
        guess: i32,
    ) -> Option<i32> {
        // Every score is even, so the window around an even guess holds that score alone.
        let (mut centre, mut width) = match depth == root.empties() {
            true => (guess - guess % 2, 1),
            false => (guess, 2),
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
                self.shared.narrow(lower, upper);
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
        moves: &mut [RootMove],
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        let mut best = -MAX_SCORE - 1;
        let (shared, first) = (self.sharing(depth, root.empties()), moves.first()?.square);
        // Each move with whether it may wait for another thread.
        let mut queue: VecDeque<_> =
            moves.iter().map(|&RootMove { square, .. }| (square, square != first)).collect();
        while let Some((square, may_wait)) = queue.pop_front() {
            let next = root.after(Portable, square, root.board.flips(square));
            let claim = shared.filter(|_| may_wait).map(|shared| shared.claim(next.board));
            if matches!(claim, Some(None)) {
                queue.push_back((square, false));
                continue;
            }
            let before = self.nodes;
            let value = self.try_move(&next, depth - 1, alpha.max(best), beta, square == first);
            if self.is_stopped {
                return None;
            }
            let place = moves.iter().position(|own| own.square == square)?;
            moves[place].nodes += self.nodes - before;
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
