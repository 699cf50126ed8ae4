//! The seats of a table, as its host lists them.

use ggzbot_formats::text::suggest;
use ggzbot_ggz::NAMED_BOTS;
use ggzbot_ggz::control::{Occupant, check_name};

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
        _ if seats.iter().any(|seat| *seat == Occupant::Open || seat.is_reserved_for(host)) => {
            return Ok(seats);
        }
        _ => format!("the host has no seat; put \"{host}\" in one"),
    };
    Err((None, problem))
}

fn read_seat(word: &str, earlier: &[Occupant]) -> Result<Occupant, String> {
    match word.to_ascii_lowercase().as_str() {
        "open" => Ok(Occupant::Open),
        "bot" => Ok(Occupant::Bot(String::new())),
        lower if lower.starts_with(NAMED_BOT) => {
            let name = word[NAMED_BOT.len()..].trim();
            let is_meant = |known: &str| known.eq_ignore_ascii_case(name);
            let known = NAMED_BOTS.iter().find(|(own, class)| is_meant(own) || is_meant(class));
            known.map(|(own, _)| Occupant::Bot((*own).to_owned())).ok_or_else(|| {
                let advice = suggest(name, NAMED_BOTS.map(|(_, class)| class));
                format!("there is no bot `{name}`; {advice}")
            })
        }
        guest if earlier.iter().any(|seat| seat.is_reserved_for(guest)) => {
            Err(format!("`{guest}` can sit in one seat only"))
        }
        _ => match check_name(word) {
            Ok(()) => Ok(Occupant::Reserved(word.to_owned())),
            Err(problem) => Err(problem.to_string()),
        },
    }
}
