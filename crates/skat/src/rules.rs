//! The table options.

use serde::{Deserialize, Serialize};

/// The options of a Skat table. The defaults are the international rules for three players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// Whether a bid may leave out values.
    pub jump_bids: bool,
    /// Whether a fourth player sits out. A lost game then gives each defender 30, not 40.
    pub table_of_four: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { jump_bids: true, table_of_four: false }
    }
}
