//! The alpha-beta agent of Müller and Zepnik (2019), with a full window and passes that keep sides.

use arrayvec::ArrayVec;
use ggzbot_core::{
    Answer, Ask, BotRng, Explanation, Fault, Horizon, Options, SpecError, StopCheck, Strategy,
};

use super::heuristic::{COWTHELLO, Heuristic, TABLE};
use super::{explained, shuffled};
use crate::models::win_rates::RATE_SCALE;
use crate::playout::{Playouts, Totals};
use crate::{Othello, Position, Rules, Square, View};

/// The worth of one disc in a finished game: more than any value of a heuristic.
const DISC: i32 = 10_000;
const INFINITY: i32 = 65 * DISC;
/// How many nodes pass between two looks at the clock, unless the leaves have playouts.
const STOP_CHECK_INTERVAL: u64 = 256;

struct Search<'a> {
    agent: &'a AlphaBeta,
    rules: Rules,
    stop_check: &'a StopCheck<'a>,
    rng: &'a mut BotRng,
    nodes: u64,
}

impl Search<'_> {
    /// The value for the side to move, or `None` when time has run out.
    fn value(&mut self, position: Position, depth: u32, mut alpha: i32, beta: i32) -> Option<i32> {
        self.nodes += 1;
        let is_due = self.agent.playouts > 0 || self.nodes.is_multiple_of(STOP_CHECK_INTERVAL);
        if is_due && (self.stop_check)() {
            return None;
        }
        let moves = position.moves(&self.rules);
        if moves == 0 {
            return match position.passed().moves(&self.rules) {
                0 => Some(DISC * position.board().lead(!0)),
                _ => Some(-self.value(position.passed(), depth, -beta, -alpha)?),
            };
        }
        if depth == 0 {
            return Some(match self.agent.playouts {
                0 => self.agent.heuristic.value(&position, moves),
                count => self.simulate(&position, moves, count),
            });
        }
        let mut best = -INFINITY;
        // Good squares first, which finds cut-offs early.
        for square in COWTHELLO.iter().flat_map(|&(class, _)| Square::each(moves & class)) {
            best = best.max(-self.value(position.after(square), depth - 1, -beta, -alpha)?);
            alpha = alpha.max(best);
            if alpha >= beta {
                break;
            }
        }
        Some(best)
    }

    /// Wins less losses of the move that does best in the playouts. Each move gets at least one.
    fn simulate(&mut self, position: &Position, moves: u64, count: usize) -> i32 {
        let starts: ArrayVec<_, 64> = Square::each(moves).map(|at| position.after(at)).collect();
        let mut totals: ArrayVec<_, 64> = starts.iter().map(|_| Totals::default()).collect();
        let playouts = Playouts { rules: self.rules, weighted: None };
        playouts.play(&starts, count.max(starts.len()), self.rng, &mut totals);
        let balance = |totals: &Totals| {
            (i64::from(RATE_SCALE) * (totals.losses - totals.wins) / totals.games) as i32
        };
        totals.iter().map(balance).max().unwrap_or(0)
    }

    /// The moves with their values, best first. Only the first value is exact; the rest are upper
    /// bounds.
    fn rank(
        &mut self,
        position: &Position,
        moves: &[(Square, i32)],
        depth: u32,
    ) -> Option<Vec<(Square, i32)>> {
        let (mut ranked, mut best) = (Vec::with_capacity(moves.len()), -INFINITY);
        for &(square, _) in moves {
            let value = -self.value(position.after(square), depth - 1, -INFINITY, -best)?;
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
    heuristic: Heuristic,
    playouts: usize,
    reached: u32,
    ranked: Vec<(Square, i32)>,
}

impl AlphaBeta {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let agent = Self {
            depth: options.within("depth", 1..=60)?,
            heuristic: Heuristic::read(options)?,
            playouts: options.within("playouts", 0..=10_000)?,
            reached: 0,
            ranked: Vec::new(),
        };
        let reads_table = matches!(agent.heuristic, Heuristic::WinRates(_));
        options.only_with("heuristic", "`playouts=0`", agent.playouts == 0);
        options.only_with(TABLE, "`heuristic=stored`", reads_table);
        Ok(agent)
    }
}

impl Strategy<Othello> for AlphaBeta {
    fn decide(&mut self, view: &View, ask: &Ask<Othello>, rng: &mut BotRng) -> Answer<Othello> {
        let moves = shuffled(view, ask, rng)?.into_iter().map(|square| (square, 0));
        let mut found = (0, moves.collect::<Vec<_>>());
        let (rules, stop_check) = (*view.rules(), &ask.stop_check());
        let mut search = Search { agent: self, rules, stop_check, rng, nodes: 0 };
        for depth in 1..=self.depth {
            let Some(ranked) = search.rank(view.position(), &found.1, depth) else { break };
            found = (depth, ranked);
        }
        (self.reached, self.ranked) = found;
        self.ranked.first().map(|&(square, _)| square).ok_or_else(Fault::nothing_legal)
    }

    fn explain(&self) -> Option<Explanation> {
        let reason = format!("depth {}; values after the first are upper bounds", self.reached);
        explained(reason, &self.ranked, Horizon::Moves(self.reached))
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::models::WIN_RATES;

    fn minimax(heuristic: &Heuristic, position: Position, depth: u32) -> i32 {
        let board = position.board();
        let next = |at| -minimax(heuristic, position.after(at), depth - 1);
        match (board.move_bits(), board.pass().move_bits()) {
            (0, 0) => DISC * board.lead(!0),
            (0, _) => -minimax(heuristic, position.passed(), depth),
            (moves, _) if depth == 0 => heuristic.value(&position, moves),
            _ => board.moves().map(next).max().unwrap(),
        }
    }

    #[test]
    fn pruning_changes_neither_the_value_nor_the_worth_of_the_move() {
        let rng = &mut BotRng::seeded(1);
        let heuristics =
            [Heuristic::Squares(COWTHELLO), Heuristic::WinRates(WIN_RATES.get().unwrap())];
        for heuristic in heuristics.into_iter().cycle().take(6) {
            let agent = AlphaBeta { depth: 4, heuristic, playouts: 0, reached: 0, ranked: vec![] };
            let mut next = Position::START;
            while let Some(position) = next.ready() {
                let moves: Vec<_> = position.board().moves().map(|square| (square, 0)).collect();
                let (rules, stop_check) = (Rules::default(), &|| false);
                let mut search = Search { agent: &agent, rules, stop_check, rng, nodes: 0 };
                let (square, value) = search.rank(&position, &moves, 4).unwrap()[0];
                assert_eq!(value, minimax(&agent.heuristic, position, 4));
                assert_eq!(value, -minimax(&agent.heuristic, position.after(square), 3));
                next = position.after(rng.pick(&moves).unwrap().0);
            }
        }
    }
}
