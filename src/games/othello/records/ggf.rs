//! The Generic Game Format of the GGS server and of NBoard.

use super::{Claim, Found, MOST_PLIES, Ply, Written, read_move};
use crate::games::othello::{BLACK, Position, WHITE};

/// Each `KEY[value]`, with the key in upper case.
pub(super) fn properties(record: &str) -> impl Iterator<Item = (String, &str)> {
    record.split(']').filter_map(|part| part.split_once('[')).map(|(before, value)| {
        let key = before.trim_end().rsplit(|it: char| !it.is_ascii_alphanumeric()).next();
        (key.unwrap_or_default().to_ascii_uppercase(), value.trim())
    })
}

pub(super) fn is_othello(name: &str) -> bool {
    ["othello", "reversi"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub(super) fn read(record: &str) -> Found {
    if !record.trim_end().ends_with(')') {
        return Err("the record is cut short: it does not end with `;)`".to_owned());
    }
    let (mut game, mut is_named, mut has_komi) = (Written::default(), false, false);
    for (key, value) in properties(record) {
        match key.as_str() {
            "GM" if is_othello(value) => is_named = true,
            "GM" => return Err(format!("it is a game of {value:.40}")),
            "TY" => has_komi |= kind(value)?,
            "BO" => game.start = Some(board(value)?),
            "PB" => game.labels.push(("black_player", value.to_owned())),
            "PW" => game.labels.push(("white_player", value.to_owned())),
            // A result with a colon was settled by resigning, the clock or agreement.
            "RE" => {
                game.claims =
                    value.parse::<f32>().map(|it| Claim::BlackLead(it as i32)).into_iter().collect()
            }
            "B" | "W" if game.plies.len() < MOST_PLIES => {
                let side = Some(if key == "B" { BLACK } else { WHITE });
                game.plies.push(read_move(value).map(|square| Ply { side, square }));
            }
            _ => {}
        }
    }
    game.claims.retain(|_| !has_komi);
    is_named.then_some(game).ok_or_else(|| "it has no GM[Othello]".to_owned())
}

/// Whether a type such as `s8kr20` has komi, which is part of its result.
fn kind(text: &str) -> Result<bool, String> {
    let letters = text.to_ascii_lowercase();
    match letters.split(|it: char| !it.is_ascii_digit()).find(|size| !size.is_empty()) {
        Some("8") | None if !letters.contains('a') => Ok(letters.contains('k')),
        Some("8") | None => Err(format!("TY[{text:.20}] is a game that the fewer discs win")),
        Some(_) => Err(format!("TY[{text:.20}] is not a board of 8 by 8")),
    }
}

fn board(text: &str) -> Result<Position, String> {
    let discs =
        text.strip_prefix('8').filter(|rest| !rest.starts_with(|it: char| it.is_ascii_digit()));
    let discs = discs.ok_or("BO[...] is not a board of 8 by 8")?;
    discs.parse().map_err(|_| "BO[...] needs 64 of *, O and -, then * or O".to_owned())
}
