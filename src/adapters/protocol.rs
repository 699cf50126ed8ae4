//! What an adapter supplies for its game.

use ggzbot_core::rules::{RuleMap, amend};
use ggzbot_core::{Game, RuleError};
use ggzbot_ggz::{Listing, NAMED_BOTS, decoding};

use super::client::{ClientSide, Role};
use super::host::HostSide;

/// What is known of a protocol without knowing its game's types.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wire {
    /// What captures call the game.
    pub name: &'static str,
    /// The kinds of room in which it can be played, the most fitting first. There is at least one.
    pub listings: &'static [Listing],
    /// Whether a game stream that begins with these bytes can be of this protocol.
    pub begins_with: fn([u8; 4]) -> bool,
    pub decode: decoding::Decode,
    /// Whether opposite seats are partners in every game.
    pub has_fixed_teams: bool,
    /// Whether ggzd calls a table waiting when a player has left in the middle of a game.
    pub hides_interruptions: bool,
}

impl Wire {
    /// The game's own kind of room.
    pub(crate) fn listing(&self) -> &'static Listing {
        &self.listings[0]
    }

    pub(crate) fn are_partners(&self, seat: u32, other: u32) -> bool {
        self.has_fixed_teams && seat % 2 == other % 2
    }
}

/// A rule that a person who opens a table is asked about. Any mix of the choices suits a ggzd.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct OfferedRule {
    pub key: &'static str,
    pub label: &'static str,
    /// Each value, with what a person calls it.
    pub choices: &'static [(&'static str, &'static str)],
}

impl OfferedRule {
    pub(super) const fn new(
        key: &'static str,
        label: &'static str,
        choices: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self { key, label, choices }
    }

    /// One that is on or off.
    pub(super) const fn switch(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, &[("true", "yes"), ("false", "no")])
    }
}

/// How one game travels over GGZ.
pub(crate) struct Protocol<G: Game> {
    pub wire: Wire,
    /// A client that asks for these rules if the table leaves the choice to it.
    pub client: fn(G::Rules, Role) -> Box<dyn ClientSide<G>>,
    pub host: fn(&Listing) -> Box<dyn HostSide<G>>,
    /// The strategies of the [`NAMED_BOTS`].
    pub levels: [&'static str; NAMED_BOTS.len()],
    /// The quick strategy that moves when another has failed.
    pub fallback: &'static str,
    /// The rules of a table whose host changes nothing.
    pub table_rules: fn() -> G::Rules,
    pub offered_rules: fn() -> Vec<OfferedRule>,
    /// Refuses rules that a table cannot be asked for.
    pub check_rules: fn(&G::Rules) -> Result<(), RuleError>,
    /// Refuses rules under which ggzd's own table for the game can hang.
    pub check_for_ggzd: fn(&G::Rules) -> Result<(), RuleError>,
    /// Whether a table with these rules shows every hand.
    pub opens_hands: fn(&G::Rules) -> bool,
    /// A game in the form of `replay --json`.
    pub describe: fn(&G::Transcript) -> serde_json::Value,
}

impl<G: Game> Clone for Protocol<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for Protocol<G> {}

impl<G: Game> Protocol<G> {
    /// The rules that a client asks a table for.
    pub(crate) fn rules_with(&self, changes: &RuleMap) -> Result<G::Rules, RuleError> {
        let rules = amend::<G>((self.table_rules)(), changes)?;
        (self.check_rules)(&rules).map(|()| rules)
    }
}
