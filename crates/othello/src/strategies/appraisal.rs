//! What each move is worth in discs.

use std::cell::RefCell;

use ggzbot_core::analysis::{Appraisal, Measured, Query};

use crate::solver::{Engine, Limits};
use crate::{Board, Square};

/// The multiples of a player's nodes: for every move, and for one that looks like a mistake.
const WORK: [f64; 2] = [2.0, 5.0];
/// Another move is given up after so many times the nodes that the best was allowed.
const MOST_WORK: u64 = 4;
/// Ten times the work solves so many more empty squares.
const SQUARES_A_TENFOLD: f64 = 2.5;
/// A search to the end with ProbCut is repeated so many moves short of the end.
const SHORT_OF_END: u32 = 8;
/// A loss is also found so many moves less deep, to see how settled it is. The moves that were
/// neither played nor best are searched only to that depth.
const SHALLOWER: u32 = 3;
/// The standard error of a loss on which both depths agree, and the share of their difference that
/// it grows by.
const ERROR: [f64; 2] = [1.3, 0.3];

struct Comparison<'a> {
    engine: &'a Engine<'a>,
    board: Board,
    limits: Limits,
    best: Square,
    /// The values that have been found, by move and depth.
    known: RefCell<Vec<((Square, u32), i32)>>,
}

impl<'a> Comparison<'a> {
    /// Finds the best move, and the depth at which the moves are then compared.
    fn new(
        engine: &'a Engine<'a>,
        board: Board,
        query: &Query<'_, Square>,
        usual: Limits,
        work: f64,
    ) -> Option<Self> {
        let (legal, work) = (query.legal, work * query.work);
        let is_only = |best: Square| !query.covers_all && query.played == Some(&best);
        let more = (SQUARES_A_TENFOLD * work.log10()).round() as i32;
        let exact = if usual.exact == 0 { 0 } else { usual.exact.saturating_add_signed(more) };
        let limits = Limits { nodes: (usual.nodes as f64 * work).ceil() as u64, exact, ..usual };
        let (found, empties) = (engine.choose(board, legal, limits)?, board.empties().count_ones());
        // Where the best move wins at once, its search gets very deep for nothing.
        let deepest = limits.nodes.ilog2().min(empties.saturating_sub(SHORT_OF_END));
        let depth = u32::from(found.level.depth).min(deepest).max(1);
        let mut comparison = Self {
            engine,
            board,
            limits: Limits { depth, nodes: limits.nodes.saturating_mul(MOST_WORK), ..limits },
            best: found.square,
            known: RefCell::default(),
        };
        // The best move's value stands, unless another move is to be set beside it at a lesser depth.
        if comparison.is_exact() || depth == u32::from(found.level.depth) || is_only(found.square) {
            let key = (found.square, comparison.depth(!comparison.is_exact()));
            comparison.known.get_mut().push((key, found.value));
        }
        Some(comparison)
    }

    fn is_exact(&self) -> bool {
        self.board.empties().count_ones() <= self.limits.exact
    }

    fn depth(&self, is_deep: bool) -> u32 {
        self.limits.depth.saturating_sub(if is_deep { 0 } else { SHALLOWER }).max(1)
    }

    fn value(&self, square: Square, is_deep: bool) -> f64 {
        let (depth, mut known) = (self.depth(is_deep), self.known.borrow_mut());
        if let Some(&(_, value)) = known.iter().find(|&&(key, _)| key == (square, depth)) {
            return value.into();
        }
        let found = self.engine.choose(self.board, &[square], Limits { depth, ..self.limits });
        let value = found.map_or(0, |found| found.value);
        known.push(((square, depth), value));
        value.into()
    }

    fn appraise(&self, query: &Query<'_, Square>, others: &[Square]) -> Appraisal<Square> {
        let is_deep = |square: Square| square == self.best || query.wants(&square);
        let both = |&square: &Square| {
            let shallow = self.value(square, false);
            (
                square,
                shallow,
                (is_deep(square) && !self.is_exact()).then(|| self.value(square, true)),
            )
        };
        let rest = others.iter().filter(|&&square| square != self.best);
        let values: Vec<_> = [self.best].iter().chain(rest).map(both).collect();
        let deep = |&(_, shallow, deep): &(Square, f64, Option<f64>)| deep.unwrap_or(shallow);
        let judged = values.iter().rev().filter(|&&(square, ..)| is_deep(square));
        let top = *judged.max_by(|a, b| deep(a).total_cmp(&deep(b))).unwrap_or(&values[0]);
        let error =
            |change: f64| if self.is_exact() { 0.0 } else { ERROR[0] + ERROR[1] * change.abs() };
        let loss = |&(square, shallow, own): &(Square, f64, Option<f64>)| {
            let rough = top.1 - shallow;
            let loss = match own {
                _ if square == top.0 => Measured::default(),
                Some(own) => {
                    Measured { mean: deep(&top) - own, error: error(deep(&top) - own - rough) }
                }
                None => Measured { mean: rough, error: 2.0 * error(0.0) },
            };
            (square, loss)
        };
        let value = Measured { mean: deep(&top), error: error(deep(&top) - top.1) };
        Appraisal::new(value, values.iter().map(loss).collect(), query.played)
    }
}

/// `usual` are the limits of a move in play.
pub(super) fn appraise(
    engine: &Engine<'_>,
    board: Board,
    usual: Limits,
    query: &Query<'_, Square>,
) -> Option<Appraisal<Square>> {
    let compare = |work| Comparison::new(engine, board, query, usual, work);
    let first = compare(WORK[0])?;
    let is_notable = |played: &Square| {
        let loss = || first.appraise(query, &[*played]).loss(played);
        *played != first.best && loss().is_some_and(|loss| loss.mean >= query.notable_loss)
    };
    let goes_deeper =
        !query.covers_all && !first.is_exact() && query.played.is_some_and(is_notable);
    Some(if goes_deeper { compare(WORK[1])? } else { first }.appraise(query, query.legal))
}
