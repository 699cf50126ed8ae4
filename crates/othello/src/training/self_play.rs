//! Games of the search against itself, with a target value for each board.

use ggzbot_core::BotRng;

use crate::models::Patterns;
use crate::solver::{Engine, Limits};
use crate::{Board, Square};

/// A game starts with up to so many random moves.
const LONGEST_OPENING: usize = 14;
/// Later, one move in so many is random, since a search also meets the boards after bad moves.
const RANDOM_MOVE_ODDS: usize = 20;
/// No search evaluates a board with fewer empty squares.
pub(super) const FEWEST_EMPTIES: u32 = 4;
/// The λ of TD(λ): how much of a board's target comes from the rest of the game, beside its own
/// search.
const LAMBDA: f32 = 0.9;

#[derive(Clone, Copy)]
pub(super) struct Example {
    pub board: Board,
    /// The final lead that the side to move can expect.
    pub target: f32,
}

/// Appends the boards of one game.
pub(super) fn play(patterns: &Patterns, limits: Limits, rng: &mut BotRng, into: &mut Vec<Example>) {
    let (engine, mut board) = (Engine::new(patterns), Board::START);
    let opening = 1 + rng.below(LONGEST_OPENING) as u32;
    // Each board with the sign of the next one's target: 0 where a random move lies between them.
    let mut turns: Vec<(Example, f32)> = Vec::new();
    while board.empties().count_ones() >= FEWEST_EMPTIES {
        let mut moves: Vec<Square> = board.moves().collect();
        rng.shuffle(&mut moves);
        let Some(result) = engine.choose(board, &moves, limits) else {
            board = board.pass();
            match turns.last_mut() {
                Some((_, sign)) if board.move_bits() != 0 => *sign = -*sign,
                _ => break,
            }
            continue;
        };
        let is_random =
            60 - board.empties().count_ones() < opening || rng.below(RANDOM_MOVE_ODDS) == 0;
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
