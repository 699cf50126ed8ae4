//! Principal variation search over the evaluation, with ProbCut (Buro, 1995).

use super::memory::Effort;
use super::ordering::{BY_SQUARE, Step, Steps, take_first};
use super::{CAUTIONS, MOST, Node, Search, stability};
use crate::Square;
use crate::kernel::Kernel;
use crate::models::DISC;

/// With no more empty squares than this, a search to the end does without the evaluation.
pub(super) const ENDING: u32 = 11;

/// Whole discs, short of the scores that only a finished game has.
#[inline(always)]
fn in_discs(value: i32) -> i32 {
    (value + DISC / 2).div_euclid(DISC).clamp(1 - MOST, MOST - 1)
}

/// The depth of the search that stands in for a deep one, and its usual error in hundredths of a
/// disc. The errors are rough figures, tuned by node counts and matches on our own games.
fn forecast(depth: u32, empties: u32) -> (u32, i32) {
    // Depths of the same parity agree best, since the same side has the last move.
    let shallow = depth / if depth == empties { 5 } else { 4 } * 2 + depth % 2;
    let error = match depth == empties {
        true => 560 - 25 * shallow as i32,
        false => 440 - 5 * empties as i32 + 12 * (depth as i32 - 2 * shallow as i32),
    };
    (shallow, error.max(100))
}

impl<K: Kernel> Search<'_, K> {
    /// The evaluation in its own fine unit, or the score of a finished game.
    #[inline(always)]
    pub(super) fn appraise(&mut self, node: &Node) -> i32 {
        self.nodes += 1;
        match [self.kernel.moves(node.board), self.kernel.moves(node.board.pass())] {
            [0, 0] => DISC * node.board.score(),
            moves => self.patterns.value(node.board, &node.numbers, moves),
        }
    }

    /// The value in discs, `depth` moves ahead; a pass is not counted. Outside the window it is a
    /// bound. Once the search is stopped it means nothing.
    #[inline(always)]
    pub(super) fn value(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> i32 {
        if depth == node.empties() && depth <= ENDING {
            return self.finish(node.board, alpha, beta);
        }
        self.kernel.run(
            #[inline(always)]
            move || {
                if depth == 0 {
                    return in_discs(self.appraise(node));
                }
                self.nodes += 1;
                match self.moves(node.board) {
                    0 if self.moves(node.board.pass()) == 0 => node.board.score(),
                    0 => -self.value(&node.pass(), depth, -beta, -alpha),
                    moves if depth == 1 => self.best_leaf(node, moves, beta),
                    moves => self.branch(node, moves, depth, (alpha, beta)),
                }
            },
        )
    }

    #[inline(always)]
    fn best_leaf(&mut self, node: &Node, moves: u64, beta: i32) -> i32 {
        let mut best = -MOST;
        for class in BY_SQUARE {
            for square in Square::each(moves & class) {
                let next = node.after(square, self.kernel.flips(node.board, square));
                best = best.max(-in_discs(self.appraise(&next)));
                if best >= beta {
                    return best;
                }
            }
        }
        best
    }

    #[inline(always)]
    fn branch(&mut self, node: &Node, moves: u64, depth: u32, window: (i32, i32)) -> i32 {
        let ((alpha, beta), board) = (window, node.board);
        let effort = Effort { depth: depth as u8, caution: self.caution };
        let (mut note, reaches_end) = (self.memory.recall(board), depth == node.empties());
        match note.bounds(effort) {
            (lower, upper) if lower >= beta || lower == upper => return lower,
            (_, upper) if upper <= alpha => return upper,
            _ if self.must_stop() => return alpha,
            _ => {}
        }
        if reaches_end && let Some(bound) = stability::ceiling(board, alpha, 0) {
            return bound;
        }
        if beta == alpha + 1 && depth >= 3 {
            if let Some(bound) = self.probable_cut(node, depth, alpha) {
                return bound;
            }
            note = self.memory.recall(board);
        }
        // The remembered move often settles it, so the others are ranked only after it.
        let known = moves & note.best();
        let (mut steps, mut unranked, mut best) = (Steps::new(), moves ^ known, (-MOST - 1, None));
        if known != 0 {
            let square = Square::first(known);
            steps.push(Step { flips: self.kernel.flips(board, square), rank: 0, square });
        }
        while best.0 < beta {
            if steps.is_empty() && unranked != 0 {
                steps = self.rank(node, std::mem::take(&mut unranked), depth, alpha);
                if let Some(cut) = self.remembered_cut(node, &steps, effort, beta) {
                    best = cut;
                    break;
                }
            }
            let Some(Step { flips, square, .. }) = take_first(&mut steps) else { break };
            let (next, floor) = (node.after(square, flips), alpha.max(best.0));
            let value = self.try_move(&next, depth - 1, (floor, beta), best.1.is_none());
            if value > best.0 {
                best = (value, Some(square));
            }
        }
        if !self.is_stopped {
            self.memory.keep(board, effort, window, best);
        }
        best.0
    }

    /// The value of the move that leads to `next`. Any but the first is expected to be no better.
    #[inline(always)]
    pub(super) fn try_move(
        &mut self,
        next: &Node,
        depth: u32,
        (alpha, beta): (i32, i32),
        is_first: bool,
    ) -> i32 {
        let mut ceiling = if is_first { beta } else { alpha + 1 };
        loop {
            let value = -self.value(next, depth, -ceiling, -alpha);
            if ceiling == beta || value <= alpha || value >= beta {
                return value;
            }
            ceiling = beta;
        }
    }

    /// A move that the memory already shows to reach `beta`.
    #[inline(always)]
    fn remembered_cut(
        &self,
        node: &Node,
        steps: &Steps,
        effort: Effort,
        beta: i32,
    ) -> Option<(i32, Option<Square>)> {
        let effort = Effort { depth: effort.depth - 1, ..effort };
        for &Step { flips, square, .. } in steps.iter().filter(|_| effort.depth > 4) {
            let (_, upper) =
                self.memory.recall(node.board.with_flips(square, flips)).bounds(effort);
            if -upper >= beta {
                return Some((-upper, Some(square)));
            }
        }
        None
    }

    /// A bound, if a shallow search lands so far from `alpha` that a deep one would hardly return.
    #[inline(always)]
    fn probable_cut(&mut self, node: &Node, depth: u32, alpha: i32) -> Option<i32> {
        let caution = CAUTIONS.get(usize::from(self.caution))?;
        let (shallow, error) = forecast(depth, node.empties());
        let margin = (caution * error + 5000) / 10_000;
        let (high, low) = (alpha + 1 + margin, alpha - margin);
        // The shallow search is only worth a try on a side that the evaluation does not rule out.
        let lean = in_discs(self.appraise(node)) - alpha;
        // Every final score is even.
        let odd = i32::from(depth == node.empties());
        if lean > -2 && high < MOST && self.value(node, shallow, high - 1, high) >= high {
            return Some(alpha + 1 + ((alpha + 1) & odd));
        }
        let is_low = lean <= 2 && low > -MOST && self.value(node, shallow, low, low + 1) <= low;
        is_low.then_some(alpha - (alpha & odd))
    }
}
