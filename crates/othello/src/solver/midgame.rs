//! Principal variation search over the evaluation.

use super::ordering::{BY_SQUARE, MoveList, RankedMove, pop_best};
use super::parallel::OpenNode;
use super::transposition::SearchLevel;
use super::{MAX_SCORE, NO_SELECTIVITY, Node, Search, stability};
use crate::Square;
use crate::kernel::Kernel;
use crate::models::DISC;

/// By selectivity: with no more empty squares than this, a search to the end does without the
/// evaluation and ProbCut.
pub(crate) const ENDGAME_EMPTIES: [u32; NO_SELECTIVITY as usize + 1] = [6, 8, 10, 11];

/// Whole discs, short of the scores that only a finished game has.
#[inline(always)]
fn in_discs(value: i32) -> i32 {
    (value + DISC / 2).div_euclid(DISC).clamp(1 - MAX_SCORE, MAX_SCORE - 1)
}

impl<K: Kernel> Search<'_, K> {
    /// The evaluation in its own fine unit, or the score of a finished game.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &Node) -> i32 {
        self.nodes += 1;
        let (kernel, evaluation) = (self.kernel, self.evaluation);
        kernel.run(
            #[inline(always)]
            move || match [kernel.moves(node.board), kernel.moves(node.board.pass())] {
                [0, 0] => DISC * node.board.score(),
                moves => evaluation.value(kernel, node.board, &node.indices, moves),
            },
        )
    }

    /// The same, unless it is known.
    #[inline(always)]
    pub(super) fn estimate(&mut self, node: &Node) -> i32 {
        match node.estimate {
            Some(estimate) => estimate,
            None => self.evaluate(node),
        }
    }

    /// The value in discs, `depth` moves ahead; a pass is not counted. Outside the window it is a
    /// bound. Once the search is stopped it means nothing.
    #[inline(always)]
    pub(super) fn pvs(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> i32 {
        if depth == node.empties() && depth <= ENDGAME_EMPTIES[usize::from(self.selectivity)] {
            return self.solve_endgame(node.board, alpha, beta);
        }
        self.kernel.run(
            #[inline(always)]
            move || {
                if depth == 0 {
                    return in_discs(self.estimate(node));
                }
                self.nodes += 1;
                match self.moves(node.board) {
                    0 if self.moves(node.board.pass()) == 0 => node.board.score(),
                    0 => -self.pvs(&node.pass(), depth, -beta, -alpha),
                    moves if depth == 1 => self.best_leaf(node, moves, alpha, beta),
                    moves => self.search_moves(node, moves, depth, alpha, beta),
                }
            },
        )
    }

    #[inline(always)]
    fn best_leaf(&mut self, node: &Node, moves: u64, alpha: i32, beta: i32) -> i32 {
        if beta == alpha + 1
            && let Some(bound) = self.probcut(node, 1, alpha)
        {
            return bound;
        }
        let mut best = -MAX_SCORE;
        for class in BY_SQUARE {
            for square in Square::each(moves & class) {
                let next = node.after(self.kernel, square, self.kernel.flips(node.board, square));
                best = best.max(-in_discs(self.evaluate(&next)));
                if best >= beta {
                    return best;
                }
            }
        }
        best
    }

    #[inline(always)]
    fn search_moves(&mut self, node: &Node, moves: u64, depth: u32, alpha: i32, beta: i32) -> i32 {
        let board = node.board;
        let level = SearchLevel { depth: depth as u8, selectivity: self.selectivity };
        let (mut entry, reaches_end) = (self.table.probe(board), depth == node.empties());
        if let Some(bound) = entry.cutoff(level, alpha, beta) {
            return bound;
        } else if self.must_stop() {
            return alpha;
        }
        // A bound on the final score may differ from what the evaluation would give.
        if (reaches_end || self.selectivity < NO_SELECTIVITY)
            && let Some(bound) = stability::cutoff(board, alpha, 0)
        {
            return bound;
        }
        if beta == alpha + 1 {
            if let Some(bound) = self.probcut(node, depth, alpha) {
                return bound;
            }
            entry = self.table.probe(board);
        }
        // The move from the table often settles it, so the others are ranked only after it.
        let hash_move = moves & entry.best();
        let (mut ranked, mut unranked, mut best) =
            (MoveList::new(), moves ^ hash_move, (-MAX_SCORE - 1, None));
        if hash_move != 0 {
            let square = Square::first(hash_move);
            ranked.push(RankedMove {
                flips: self.kernel.flips(board, square),
                rank: 0,
                estimate: None,
                square,
            });
        }
        let (shared, mut deferred) = (self.sharing(depth, node.empties()), MoveList::new());
        if shared.is_some() {
            self.open_nodes.push(OpenNode { board, level, alpha, beta });
        }
        while best.0 < beta && !self.is_stopped {
            if ranked.is_empty() && unranked != 0 {
                ranked = self.rank(node, std::mem::take(&mut unranked), depth, alpha);
                if let Some(cut) = self.transposition_cutoff(node, &ranked, level, beta) {
                    best = cut;
                    break;
                }
            }
            let may_wait = best.1.is_some() && !ranked.is_empty();
            let Some(chosen) = pop_best(&mut ranked).or_else(|| pop_best(&mut deferred)) else {
                break;
            };
            let RankedMove { flips, square, estimate, .. } = chosen;
            let mut next = node.after(self.kernel, square, flips);
            next.estimate = estimate.map(i32::from);
            let floor = alpha.max(best.0);
            let claim = shared.filter(|_| may_wait).map(|shared| shared.claim(next.board));
            if matches!(claim, Some(None)) {
                deferred.push(chosen);
                continue;
            }
            let value = self.try_move(&next, depth - 1, floor, beta, best.1.is_none());
            if value > best.0 {
                best = (value, Some(square));
            }
        }
        if let Some(value) = shared.and_then(|_| self.close_node()) {
            return value;
        } else if !self.is_stopped {
            self.table.store(board, level, alpha, beta, best.0, best.1);
        }
        best.0
    }

    /// The value of the move that leads to `next`. Any but the first is expected to be no better.
    #[inline(always)]
    pub(super) fn try_move(
        &mut self,
        next: &Node,
        depth: u32,
        alpha: i32,
        beta: i32,
        is_first: bool,
    ) -> i32 {
        let mut ceiling = if is_first { beta } else { alpha + 1 };
        loop {
            let value = -self.pvs(next, depth, -ceiling, -alpha);
            if ceiling == beta || value <= alpha || value >= beta {
                return value;
            }
            ceiling = beta;
        }
    }

    /// Enhanced transposition cutoff: a move that the table already shows to reach `beta`.
    #[inline(always)]
    fn transposition_cutoff(
        &self,
        node: &Node,
        ranked: &MoveList,
        level: SearchLevel,
        beta: i32,
    ) -> Option<(i32, Option<Square>)> {
        let level = SearchLevel { depth: level.depth - 1, ..level };
        for &RankedMove { flips, square, .. } in ranked.iter().filter(|_| level.depth > 4) {
            let (_, upper) = self.table.probe(node.board.with_flips(square, flips)).bounds(level);
            if -upper >= beta {
                return Some((-upper, Some(square)));
            }
        }
        None
    }
}
