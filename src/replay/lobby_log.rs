//! What a person wants to read of a control connection.

use ggzbot_ggz::control::{Lobby, Reply};

/// A line about the client that got this reply, if it is worth one.
pub(super) fn line(reply: &Reply, lobby: &Lobby) -> Option<String> {
    Some(match reply {
        Reply::Registered(_) => "registers and logs in".to_owned(),
        Reply::Result { action, code } => match (action.as_str(), code.as_str()) {
            ("login", "ok") => "logs in".to_owned(),
            ("enter", "ok") => {
                format!("enters {}", lobby.own_room().map_or("a room", |room| &room.name))
            }
            (_, "ok") => return None,
            _ => format!("{action} refused: {code}"),
        },
        Reply::Seated { table, spectator } => {
            let verb = if *spectator { "watches" } else { "sits at" };
            format!("{verb} table {}", table.map_or("?".to_owned(), |id| id.to_string()))
        }
        Reply::Unseated { by: Some(owner), .. } => format!("is removed from the table by {owner}"),
        Reply::Unseated { reason, .. } => format!("leaves the table ({reason})"),
        Reply::Chat { kind, from, text } => format!("hears <{from}> {text} ({kind})"),
        _ => return None,
    })
}
