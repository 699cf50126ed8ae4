//! Which of a server's rooms a bot enters.

use ggzbot_formats::text::{join, suggest};
use ggzbot_ggz::control::{Lobby, Room};

use super::config::Bot;

/// Ids differ from server to server, so a room is found by its game.
pub(super) fn find_room<'a>(lobby: &'a Lobby, bot: &Bot) -> Result<&'a Room, String> {
    let listings = || bot.wire.listings.iter();
    let rank = |room: &Room| {
        let game = lobby.game_of(room.id)?;
        listings().position(|listing| listing.is(game) && listing.version == game.engine_version)
    };
    let fitting = || lobby.rooms.iter().filter(|room| rank(room).is_some());
    let is_called = |room: &Room, name: &str| {
        room.reference_name.iter().chain([&room.name]).any(|own| own.eq_ignore_ascii_case(name))
    };
    let game = bot.game;
    match &bot.room {
        Some(name) => fitting().find(|room| is_called(room, name)).ok_or_else(|| {
            let advice = suggest(name, fitting().map(|room| room.name.as_str()));
            format!("the server has no room `{name}` for {game}; {advice}")
        }),
        None => {
            let is_stock = |room| listings().any(|listing| is_called(room, listing.room));
            fitting().min_by_key(|room| (rank(room), !is_stock(room))).ok_or_else(|| {
                let needs = listings().map(|own| format!("{} {}", own.name, own.version));
                let needs = join(needs, " or ");
                let advice = match bot.wire.listing().is_stock {
                    true => "",
                    false => ", which a ggzd gets from `ggzbot module --install` and a restart",
                };
                format!("the server has no room for {game}; it needs the game {needs}{advice}")
            })
        }
    }
}
