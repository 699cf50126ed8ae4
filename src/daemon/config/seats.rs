//! The seats of a table, as its host lists them.

use crate::ggz::NAMED_BOTS;
use crate::ggz::control::{Occupant, check_name};

const NAMED_BOT: &str = "bot:";

/// An error comes with the place of the word that is to blame, if one is.
pub(crate) fn read_seats(
    words: &[impl AsRef<str>],
    host: &str,
    count: usize,
) -> Result<Vec<Occupant>, (Option<usize>, String)> {
    let mut seats = Vec::new();
    for (place, word) in words.iter().enumerate().take(count) {
        seats.push(read_seat(word.as_ref(), &seats).map_err(|problem| (Some(place), problem))?);
    }
    let problem = match words.len() {
        listed if listed != count => {
            format!(
                "the game has {count} seats, not {listed}; list each as a name, \"open\" or \"bot\""
            )
        }
        _ if seats.iter().any(|it| *it == Occupant::Open || it.is_reserved_for(host)) => {
            return Ok(seats);
        }
        _ => format!("the host has no seat; put \"{host}\" in one"),
    };
    Err((None, problem))
}

fn read_seat(word: &str, earlier: &[Occupant]) -> Result<Occupant, String> {
    let checked =
        |name: &str| check_name(name).map(|()| name.to_owned()).map_err(|it| it.to_string());
    match word.to_ascii_lowercase().as_str() {
        "open" => Ok(Occupant::Open),
        "bot" => Ok(Occupant::Bot(String::new())),
        lower if lower.starts_with(NAMED_BOT) => {
            // The class of one of our hosts' bots, or the name of any other.
            let name = word[NAMED_BOT.len()..].trim();
            let ours = NAMED_BOTS.iter().find(|(_, class)| class.eq_ignore_ascii_case(name));
            checked(ours.map_or(name, |(name, _)| name)).map(Occupant::Bot)
        }
        guest if earlier.iter().any(|seat| seat.is_reserved_for(guest)) => {
            Err(format!("`{guest}` can sit in one seat only"))
        }
        _ => checked(word).map(Occupant::Reserved),
    }
}
