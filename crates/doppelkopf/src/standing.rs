//! The score of a round between its deals.

use ggzbot_core::BySeat;
use serde::{Deserialize, Serialize};

use crate::SEATS;

/// How a game stood before a deal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// The deals that were over.
    pub deals: u8,
    /// Each seat's game points in them.
    pub points: BySeat<i32, SEATS>,
}

impl Standing {
    pub(super) fn is_start(&self) -> bool {
        *self == Self::default()
    }
}
