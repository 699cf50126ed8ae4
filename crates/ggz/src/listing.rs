//! How our games appear in a lobby.

use crate::control::GameType;

/// The bots that our hosts offer by name, each with its class, from the weakest.
pub const NAMED_BOTS: [(&str, &str); 3] =
    [("ggzbot-easy", "easy"), ("ggzbot-medium", "medium"), ("ggzbot-best", "best")];

/// How many bots a table may have, as servers write it. One seat is left for a client.
pub fn bots_allowed(seats: usize) -> String {
    if seats > 2 { format!("1..{}", seats - 1) } else { "1".to_owned() }
}

/// How a game appears in a server's lobby.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    /// The game's name.
    pub name: &'static str,
    /// The name of its protocol.
    pub engine: &'static str,
    /// The version of its protocol.
    pub version: &'static str,
    /// The name of its room.
    pub room: &'static str,
    /// Whether its tables take spectators.
    pub allows_spectators: bool,
    /// Whether ggzd comes with it.
    pub is_stock: bool,
}

impl Listing {
    /// Whether a server's game is this one, in any version.
    pub fn is(&self, game: &GameType) -> bool {
        game.engine.eq_ignore_ascii_case(self.engine) && game.name.eq_ignore_ascii_case(self.name)
    }
}
