//! The `.dsc` and `.room` files that ggzd reads when it starts.

use ggzbot_formats::text::join;

use crate::{Listing, NAMED_BOTS, bots_allowed};

/// The number is the version of what we write.
const HEAD: &str = "# Written by `ggzbot module --install`, format 1.";

/// The `.dsc` file that tells ggzd of a game.
///
/// ggzd splits `command` at spaces, and knows no quoting. Ratings are off, since on SQLite it works
/// them out from uninitialised memory, and can crash.
pub fn game_file(listing: &Listing, seats: usize, command: &str) -> String {
    let Listing { name, engine, version, room, allows_spectators, .. } = *listing;
    let (bots, spectators) = (bots_allowed(seats), u8::from(allows_spectators));
    let named_bots = join(NAMED_BOTS.map(|(name, class)| format!("{name} = {class}")), "\n");
    format!(
        "{HEAD}

[GameInfo]
Name = {name}
Version = 1
Description = {room}, hosted by ggzbot
Author = ggzbot
Homepage = none

[LaunchInfo]
ExecutablePath = {command}

[Protocol]
Engine = {engine}
Version = {version}

[TableOptions]
PlayersAllowed = {seats}
BotsAllowed = {bots}
AllowSpectators = {spectators}
AllowLeave = 1
KillWhenEmpty = 0

[Statistics]
Records = 1
Ratings = 0

[NamedBots]
{named_bots}
"
    )
}

/// The `.room` file that gives the game a room.
pub fn room_file(Listing { name, room, .. }: &Listing) -> String {
    format!(
        "{HEAD}

[RoomInfo]
Name = {room}
Description = {room} for people and bots
GameType = {name}
MaxPlayers = 200
MaxTables = 50
"
    )
}

/// The game that anyone's `.dsc` file is for.
pub fn listed_name(game_file: &str) -> Option<&str> {
    let lines = game_file.lines().map(str::trim);
    let section = lines.skip_while(|line| !line.eq_ignore_ascii_case("[GameInfo]")).skip(1);
    let mut entries =
        section.take_while(|line| !line.starts_with('[')).flat_map(|line| line.split_once('='));
    entries.find(|(key, _)| key.trim().eq_ignore_ascii_case("name")).map(|(_, name)| name.trim())
}
