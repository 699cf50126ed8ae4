//! What a person at our own client asks of the lobby, and what comes of it.

use ggzbot_ggz::control::{CHAT_LENGTH, Lobby, Occupant, Request};

use super::seat_claim::{SERVER_BOT, SeatClaim};
use crate::human::seat::Audience;

/// Long lines go in pieces, each of which a server takes in one read.
pub(super) fn chat(lobby: &Lobby, audience: &Audience, text: &str) -> Vec<Request> {
    let (kind, to) = match audience {
        Audience::Nearest if lobby.table.is_some() => ("table", None),
        Audience::Nearest | Audience::Room => ("normal", None),
        Audience::Player(name) => ("private", Some(name)),
    };
    let request =
        |text: &str| Request::Chat { kind: kind.into(), to: to.cloned(), text: text.into() };
    let fits = |text: &str| request(text).write().to_xml().len() <= CHAT_LENGTH;
    let mut pieces = vec![String::new()];
    for letter in text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }) {
        match pieces.last_mut() {
            Some(last) if fits(&format!("{last}{letter}")) => last.push(letter),
            _ => pieces.push(letter.into()),
        }
    }
    pieces.iter().map(|piece| request(piece)).collect()
}

/// Why the server has refused a line of chat, or a stand-in.
pub(super) fn refusal(action: &str, code: &str) -> Option<String> {
    let reason = match (action, code) {
        (_, "ok") => return None,
        ("chat", "usr lookup") => "That was not said: no player has that name.",
        ("chat", "at table") => "That was not said: players at a table cannot chat in private.",
        ("chat", _) => return Some(format!("That was not said: the server refuses it ({code}).")),
        ("update", "no permission") => "Only the table's host can seat a bot.",
        ("update", _) => return Some(format!("The server refuses that change ({code}).")),
        _ => return None,
    };
    Some(reason.to_owned())
}

/// What there is to say of a seat's new occupant. `claim` does not know of it yet.
pub(super) fn arrival(claim: &SeatClaim, seat: u32, occupant: &Occupant) -> Option<String> {
    match (occupant, claim.others.get(&seat)) {
        _ if seat == claim.seat => None,
        (Occupant::Player(name), _) if claim.past_players.contains(name) && claim.in_game => {
            Some(format!("{name} is back."))
        }
        (Occupant::Player(name), _) => Some(format!("{name} sits down.")),
        (Occupant::Bot(_), Some(last)) if last.starts_with(SERVER_BOT) => None,
        (Occupant::Bot(_), Some(last)) => Some(format!("A bot plays for {last}.")),
        (Occupant::Bot(_), None) => Some("A bot sits down.".to_owned()),
        _ => None,
    }
}
