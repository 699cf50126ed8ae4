//! The parts of a hand.

use serde::{Deserialize, Serialize};

/// How far a hand has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// Before a hand.
    Dealing,
    /// Some seat has yet to bid.
    Bidding,
    /// The cards are being played.
    Playing,
    /// The game has ended.
    Over,
}
