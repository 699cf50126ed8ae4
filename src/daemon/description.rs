//! The description of a table that ggzbot opens. `protocols/control.md` gives its form.
//!
//! A lobby shows a seat that was left like any open one, and reuses a table's id at once. So the
//! description tells one table from the next, and says whose seats they are while a game runs.

use std::collections::BTreeMap;

use ggzbot_formats::text::join;
use ggzbot_ggz::control::check_name;

const BOT: &str = "is a bot";
const MARK: &str = " (ggzbot)";
const PLAYERS: &str = "; playing: ";
const GIVEN_UP: &str = "; abandoned";

/// The players of a running game by seat, present or not.
pub(super) type Players = BTreeMap<u32, String>;

pub(super) struct Description<'a> {
    pub host: &'a str,
    pub is_of_bot: bool,
    /// Tells the table from others that have had its id.
    pub tag: &'a str,
    pub players: Players,
}

impl<'a> Description<'a> {
    /// `None` for anybody else's text.
    pub(super) fn read(text: &'a str) -> Option<Self> {
        let (host, rest) = identity(text).strip_suffix(MARK)?.split_once(' ')?;
        let player = |word: &str| {
            let (seat, name) = word.split_once('=')?;
            check_name(name).ok()?;
            Some((seat.parse().ok()?, name.to_owned()))
        };
        let players = text.split_once(PLAYERS).map_or("", |(_, players)| players);
        let players = players.split(' ').filter_map(player).collect();
        let (_, tag) = rest.split_once('#')?;
        Some(Self { host, is_of_bot: rest.starts_with(BOT), tag, players })
    }

    pub(super) fn seat_of(&self, name: &str) -> Option<u32> {
        let found = self.players.iter().find(|(_, player)| player.eq_ignore_ascii_case(name));
        found.map(|(&seat, _)| seat)
    }
}

pub(super) fn of_new_table(host: &str, is_person: bool, tag: u64) -> String {
    let what = if is_person { "plays in person" } else { BOT };
    format!("{host} {what} #{:06x}{MARK}", tag & 0xff_ffff)
}

pub(super) fn with_players(text: &str, players: &Players) -> String {
    let list = join(players.iter().map(|(seat, name)| format!("{seat}={name}")), " ");
    [identity(text), if list.is_empty() { "" } else { PLAYERS }, &list].concat()
}

/// Our hosts hold a game for some minutes after all have left, and nobody should wait there.
pub(super) fn given_up(text: &str) -> String {
    [identity(text), GIVEN_UP].concat()
}

pub(super) fn is_given_up(text: &str) -> bool {
    is_ours(text) && text.ends_with(GIVEN_UP)
}

/// The part that stays the same for as long as the table stands.
pub(super) fn identity(text: &str) -> &str {
    text.find(MARK).map_or(text, |start| &text[..start + MARK.len()])
}

pub(super) fn is_ours(text: &str) -> bool {
    identity(text).ends_with(MARK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_players_are_read_back_and_leave_the_identity_as_it_is() {
        let new = of_new_table("a=#", false, 0x1234_5678);
        assert_eq!(new, "a=# is a bot #345678 (ggzbot)");
        let players = Players::from([(0, "a=#".into()), (2, "p;t".into())]);
        let playing = with_players(&new, &players);
        let read = Description::read(&playing).unwrap();
        assert_eq!((read.host, &read.players, read.seat_of("P;T")), ("a=#", &players, Some(2)));
        assert_eq!(with_players(&playing, &Players::new()), new);
        assert!(Description::read("ada is a bot (ggzbot)").is_none());
    }
}
