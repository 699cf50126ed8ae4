//! Fixed-depth alpha-beta search.

use std::time::Instant;

use crate::game::{Ask, BotRng, Explanation, Fault, Strategy};
use crate::games::othello::board::CORNERS;
use crate::games::othello::{Board, Othello, Rules, Square, View};

/// Cowthello's square weights, as Müller and Zepnik (2019) give them. The search tries the classes
/// in this order, which finds cut-offs early.
const WEIGHTS: [(u64, i32); 8] = [
    (CORNERS, 100),
    (0x0000_2400_0024_0000, 50),
    (0x2400_8100_0081_0024, 25),
    (0x1800_0081_8100_0018, 10),
    (0x0000_1824_2418_0000, 5),
    (0x003c_425a_5a42_3c00, 1),
    (0x4281_0000_0000_8142, -25),
    (0x0042_0000_0000_4200, -50),
];

/// The worth of one disc in a finished game: more than any sum of weights.
const DISC: i32 = 10_000;
const INFINITY: i32 = 65 * DISC;

fn evaluate(board: Board) -> i32 {
    WEIGHTS.iter().map(|&(squares, weight)| weight * disc_lead(board, squares)).sum()
}

fn disc_lead(board: Board, squares: u64) -> i32 {
    (board.own & squares).count_ones() as i32 - (board.other & squares).count_ones() as i32
}

struct Search {
    rules: Rules,
    deadline: Option<Instant>,
    nodes: u64,
}

impl Search {
    /// The value for the side to move, or `None` when time has run out.
    fn value(&mut self, board: Board, depth: u32, mut alpha: i32, beta: i32) -> Option<i32> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(256) && self.deadline.is_some_and(|end| Instant::now() >= end)
        {
            return None;
        }
        let moves = self.rules.moves(board);
        if moves == 0 {
            return match self.rules.moves(board.pass()) {
                0 => Some(DISC * disc_lead(board, !0)),
                _ => Some(-self.value(board.pass(), depth, -beta, -alpha)?),
            };
        }
        if depth == 0 {
            return Some(evaluate(board));
        }
        let mut best = -INFINITY;
        for square in WEIGHTS.iter().flat_map(|&(class, _)| Square::each(moves & class)) {
            best = best.max(-self.value(board.after(square), depth - 1, -beta, -alpha)?);
            alpha = alpha.max(best);
            if alpha >= beta {
                break;
            }
        }
        Some(best)
    }

    /// The moves with their values, best first. Only the first value is exact; the rest are upper
    /// bounds.
    fn rank(
        &mut self,
        board: Board,
        moves: &[(Square, i32)],
        depth: u32,
    ) -> Option<Vec<(Square, i32)>> {
        let (mut ranked, mut best) = (Vec::with_capacity(moves.len()), -INFINITY);
        for &(square, _) in moves {
            let value = -self.value(board.after(square), depth - 1, -INFINITY, -best)?;
            best = best.max(value);
            ranked.push((square, value));
        }
        // The sort is stable, so a bound that equals the best value stays behind it.
        ranked.sort_by_key(|&(_, value)| -value);
        Some(ranked)
    }
}

#[derive(Clone)]
pub(super) struct AlphaBeta {
    depth: u32,
    reached: u32,
    ranked: Vec<(Square, i32)>,
}

impl AlphaBeta {
    pub(super) fn new(depth: u32) -> Self {
        Self { depth, reached: 0, ranked: Vec::new() }
    }
}

impl Strategy<Othello> for AlphaBeta {
    fn decide(
        &mut self,
        view: &View,
        ask: &Ask<Othello>,
        rng: &mut BotRng,
    ) -> Result<Square, Fault> {
        let mut search = Search { rules: *view.rules(), deadline: ask.deadline, nodes: 0 };
        (self.reached, self.ranked) = (0, ask.legal.iter().map(|&square| (square, 0)).collect());
        rng.shuffle(&mut self.ranked);
        for depth in 1..=self.depth {
            let Some(ranked) = search.rank(view.position().board(), &self.ranked, depth) else {
                break;
            };
            (self.reached, self.ranked) = (depth, ranked);
        }
        self.ranked.first().map(|&(square, _)| square).ok_or_else(Fault::nothing_legal)
    }

    fn observes(&self) -> bool {
        false
    }

    fn explain(&self) -> Option<Explanation> {
        let values = self.ranked.iter().map(|&(square, value)| (square.to_string(), value.into()));
        let reason = format!("depth {}; values after the first are upper bounds", self.reached);
        Some(Explanation::new(reason, values.collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Seed;

    fn minimax(board: Board, depth: u32) -> i32 {
        match (board.moves().count(), board.pass().moves().count()) {
            (0, 0) => DISC * disc_lead(board, !0),
            (0, _) => -minimax(board.pass(), depth),
            _ if depth == 0 => evaluate(board),
            _ => board.moves().map(|at| -minimax(board.after(at), depth - 1)).max().unwrap(),
        }
    }

    #[test]
    fn every_square_has_one_weight() {
        assert_eq!(WEIGHTS.iter().fold(0, |all, (class, _)| all | class), !0);
        assert_eq!(WEIGHTS.iter().map(|(class, _)| class.count_ones()).sum::<u32>(), 64);
    }

    #[test]
    fn pruning_changes_neither_the_value_nor_the_worth_of_the_move() {
        let mut rng = BotRng::new(Seed::new(1));
        for _ in 0..6 {
            let mut board = Board::START;
            while board.move_bits() | board.pass().move_bits() != 0 {
                let moves: Vec<_> = board.moves().map(|square| (square, 0)).collect();
                let mut search = Search { rules: Rules::default(), deadline: None, nodes: 0 };
                if let Some(&(square, value)) = search.rank(board, &moves, 4).unwrap().first() {
                    assert_eq!(value, minimax(board, 4));
                    assert_eq!(value, -minimax(board.after(square), 3));
                }
                board = rng.pick(&moves).map_or(board.pass(), |&(square, _)| board.after(square));
            }
        }
    }
}
