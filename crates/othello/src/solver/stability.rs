//! Discs that can never be flipped again.

use super::MAX_SCORE;
use crate::Board;

const SIDES: u64 = 0x8181_8181_8181_8181;
const ENDS: u64 = 0xff00_0000_0000_00ff;
const NOT_A: u64 = 0xfefe_fefe_fefe_fefe;
const NOT_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;

/// The squares that share a line in one direction with an empty one. `rising` and `falling` are
/// those that a step can reach without wrapping round the board.
#[inline(always)]
fn open_lines(empties: u64, step: u32, mut rising: u64, mut falling: u64) -> u64 {
    let (mut up, mut down) = (empties, empties);
    for stride in [step, 2 * step, 4 * step] {
        up |= rising & up << stride;
        down |= falling & down >> stride;
        rising &= rising << stride;
        falling &= falling >> stride;
    }
    up | down
}

/// Some of the stable `discs`: those that in each direction lie in a full line, at the border or
/// next to another such disc.
#[inline(always)]
fn stable(discs: u64, empties: u64) -> u64 {
    let safe = [
        (1, SIDES | !open_lines(empties, 1, NOT_A, NOT_H)),
        (7, SIDES | ENDS | !open_lines(empties, 7, NOT_H, NOT_A)),
        (8, ENDS | !open_lines(empties, 8, !0, !0)),
        (9, SIDES | ENDS | !open_lines(empties, 9, NOT_A, NOT_H)),
    ];
    let mut stable = 0;
    loop {
        let mut grown = discs;
        // A shift that wraps lands on the border, which is safe in that direction anyway.
        for (step, safe) in safe {
            grown &= safe | stable << step | stable >> step;
        }
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// A bound of `alpha` or less on the score, if the other side's stable discs give one. It is only
/// looked for where that side has `spare` discs more than it would need.
#[inline(always)]
pub(super) fn cutoff(board: Board, alpha: i32, spare: i32) -> Option<i32> {
    let without = |discs: u64| MAX_SCORE - 2 * discs.count_ones() as i32;
    if without(board.other) + 2 * spare > alpha {
        return None;
    }
    Some(without(stable(board.other, board.empties()))).filter(|&bound| bound <= alpha)
}

#[cfg(test)]
mod tests {
    use ggzbot_core::BotRng;

    use super::*;

    /// The discs that any order of moves by either side flips.
    fn ever_flipped(board: Board) -> u64 {
        let by = |side: Board| {
            side.moves().fold(0, |all, at| all | side.flips(at) | ever_flipped(side.after(at)))
        };
        by(board) | by(board.pass())
    }

    #[test]
    fn no_play_flips_a_stable_disc() {
        let (mut rng, mut found) = (BotRng::seeded(1), 0);
        for _ in 0..200 {
            let board = Board::random(5, &mut rng);
            let discs = stable(board.other, board.empties());
            assert_eq!(discs & ever_flipped(board), 0, "{board:?}");
            found += discs.count_ones();
        }
        assert!(found > 200 * 8, "{found}");
    }
}
