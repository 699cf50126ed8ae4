//! Games of the search against itself, with a target value for each board.

use std::ops::RangeInclusive;

use ggzbot_ai::training::{Metric, mean};
use ggzbot_core::BotRng;

use crate::models::{DISC, Evaluation, FEWEST_EMPTIES};
use crate::solver::{Engine, LastingTable, Limits, Models};
use crate::{Board, Square};

/// A game starts with up to so many random moves.
const LONGEST_OPENING: usize = 12;
/// Later, so many moves in a hundred are random, since a search also meets the boards after bad
/// moves. In most games a side's lead in discs is added, which keeps them close.
const RANDOM_MOVES: i32 = 3;
const ONE_SIDED_ODDS: usize = 4;
/// The λ of TD(λ): how much of a board's target comes from the rest of the game, beside its own
/// search.
const LAMBDA: f32 = 0.75;

#[derive(Clone, Copy)]
pub(super) struct Example {
    pub board: Board,
    /// The final lead that the side to move can expect.
    pub target: f32,
}

/// Appends the boards of one game.
pub(super) fn play(models: &Models, limits: Limits, rng: &mut BotRng, into: &mut Vec<Example>) {
    let (engine, mut table, mut board) =
        (Engine::new(models), LastingTable::default(), Board::START);
    let opening = 1 + rng.below(LONGEST_OPENING) as u32;
    let is_close = rng.below(ONE_SIDED_ODDS) != 0;
    // Each board with the sign of the next one's target: 0 where a random move lies between them.
    let mut turns: Vec<(Example, f32)> = Vec::new();
    while board.empties().count_ones() >= FEWEST_EMPTIES {
        let mut moves: Vec<Square> = board.moves().collect();
        rng.shuffle(&mut moves);
        let Some(result) = engine.choose_with(&mut table, board, &moves, limits) else {
            board = board.pass();
            match turns.last_mut() {
                Some((_, sign)) if board.move_bits() != 0 => *sign = -*sign,
                _ => break,
            }
            continue;
        };
        let chance = RANDOM_MOVES + if is_close { result.value.max(0) } else { 0 };
        let is_random =
            60 - board.empties().count_ones() < opening || (rng.below(100) as i32) < chance;
        let square = if is_random { moves[0] } else { result.square };
        let sign = if square == result.square { -1.0 } else { 0.0 };
        turns.push((Example { board, target: result.value as f32 }, sign));
        board = board.after(square);
    }
    let mut later = None;
    for (mut example, sign) in turns.into_iter().rev() {
        if let Some(target) = later.filter(|_| sign != 0.0) {
            example.target += LAMBDA * (sign * target - example.target);
        }
        later = Some(example.target);
        into.push(example);
    }
}

const fn error(key: &'static str, label: &'static str) -> Metric {
    Metric::new(key, label, "error in discs")
}

const PHASES: [(Metric, RangeInclusive<u32>); 3] = [
    (error("opening_error", "41 or more empty"), 41..=60),
    (error("middle_error", "13 to 40 empty"), 13..=40),
    (error("ending_error", "12 or fewer empty"), 0..=12),
];

/// The root of the mean square error in each phase of the game.
pub(super) fn errors(evaluation: &Evaluation, examples: &[Example]) -> Vec<(Metric, f64)> {
    let square = |&Example { board, target }: &Example| {
        (f64::from(evaluation.of_board(board)) / f64::from(DISC) - f64::from(target)).powi(2)
    };
    let of_phase = |(metric, empties): (Metric, RangeInclusive<u32>)| {
        let is_counted =
            |example: &&Example| empties.contains(&example.board.empties().count_ones());
        (metric, mean(examples.iter().filter(is_counted).map(square)).sqrt())
    };
    PHASES.map(of_phase).into()
}
