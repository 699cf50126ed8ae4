//! The table options.

use ggzbot_core::RuleError;
use serde::{Deserialize, Serialize};

use crate::Board;

/// The options of an Othello table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// How many moves are made at random before the players take over.
    pub opening_moves: u8,
    /// Whether a side whose only move is a1 counts as having none, as on a GGZ server.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub overlooks_a1: bool,
}

impl Rules {
    pub(super) fn check(&self) -> Result<(), RuleError> {
        if self.opening_moves > 60 {
            return Err(RuleError::new("opening_moves", "a game has at most 60 moves"));
        }
        Ok(())
    }

    /// The moves of the side to move, as a bitboard.
    #[inline]
    pub(super) fn moves(&self, board: Board) -> u64 {
        self.allowed(board.move_bits())
    }

    /// What is left of a side's moves at this table.
    #[inline(always)]
    pub(super) fn allowed(&self, moves: u64) -> u64 {
        if moves == u64::from(self.overlooks_a1) { 0 } else { moves }
    }
}
