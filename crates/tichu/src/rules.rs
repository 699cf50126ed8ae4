//! The table options.

use ggzbot_core::RuleError;
use serde::{Deserialize, Serialize};

/// The options of a Tichu table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The score that ends the game; 0 for none. After a tie there is another round.
    pub target_score: u16,
    /// The number of rounds that ends the game. Players who lose many calls reach no target.
    pub max_rounds: u16,
}

impl Default for Rules {
    fn default() -> Self {
        Self { target_score: 1000, max_rounds: 50 }
    }
}

impl Rules {
    /// More would pass the limit that a match sets to a game's actions.
    const MOST_ROUNDS: u16 = 500;

    pub(super) fn check(&self) -> Result<(), RuleError> {
        match self.max_rounds {
            1..=Self::MOST_ROUNDS => Ok(()),
            _ => Err(RuleError::new("max_rounds", "a game has from 1 to 500 rounds")),
        }
    }

    pub(super) fn is_reached(&self, scores: [i32; 2]) -> bool {
        let target = i32::from(self.target_score);
        target > 0 && scores[0] != scores[1] && scores.iter().any(|&score| score >= target)
    }
}
