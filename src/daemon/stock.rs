//! What the tables that come with ggzd cannot do, and those of our own hosts can.

use ggzbot_ggz::control::Lobby;

use super::config::Bot;

/// Only our hosts offer named bots.
pub(super) fn is_stock(lobby: &Lobby) -> bool {
    lobby.game().is_some_and(|game| game.named_bots.is_empty())
}

/// Its Reversi starts over when a bot sits down, and tells a player who replaces one nothing.
pub(super) fn takes_stand_ins(bot: &Bot, lobby: &Lobby) -> bool {
    !(bot.wire.hides_interruptions && is_stock(lobby))
}

/// Whether the game would be there to come back to. A stock table ends with its last player, and
/// the Reversi of 0.99 resets its board.
pub(super) fn outlasts_leaving(bot: &Bot, lobby: &Lobby) -> bool {
    let has_others = lobby.own_table().is_some_and(|table| table.players().count() > 1);
    let is_old =
        lobby.greeting.as_ref().is_some_and(|greeting| greeting.id.starts_with("GGZ-0.0."));
    !is_stock(lobby) || has_others && (is_old || !bot.wire.hides_interruptions)
}
