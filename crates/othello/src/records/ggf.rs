//! The Generic Game Format of the GGS server and of NBoard, and the Smart Game Format from
//! which it comes.

use super::{Claim, MOST_PLIES, ParseResult, ParsedGame, Ply, read_move};
use crate::{BLACK, Position, SEATS, Square, WHITE, read_side};

/// Each `KEY[value]`, with the key in upper case.
pub(super) fn properties(record: &str) -> impl Iterator<Item = (String, &str)> {
    record.split(']').filter_map(|part| part.split_once('[')).map(|(before, value)| {
        let key = before.trim_end().rsplit(|letter: char| !letter.is_ascii_alphanumeric()).next();
        (key.unwrap_or_default().to_ascii_uppercase(), value.trim())
    })
}

/// Whether a record or an engine means this game by the name.
pub fn is_othello(name: &str) -> bool {
    ["othello", "reversi"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// SGF has a number for each game.
pub(super) fn is_ours(game: &str) -> bool {
    is_othello(game) || game == "2"
}

/// Whether a text starts like a variation of SGF, which is a record that begins with a move.
pub(super) fn is_variation(text: &str) -> bool {
    let node = text.strip_prefix('(').and_then(|rest| rest.trim_start().strip_prefix(';'));
    node.map(str::trim_start).is_some_and(|node| node.starts_with("B[") || node.starts_with("W["))
}

/// The record up to the end of its first variation, and so its main line.
fn main_line(record: &str) -> &str {
    let ends = record.match_indices(']').map(|(place, _)| place + 1);
    let mut ends = ends.filter(|&end| !record[..end].ends_with("\\]"));
    &record[..ends.find(|&end| record[end..].trim_start().starts_with(')')).unwrap_or(record.len())]
}

/// SGF names a row by a letter too, and writes a pass as nothing or `tt`.
fn square(text: &str, is_sgf: bool) -> Result<Option<Square>, String> {
    match *text.as_bytes() {
        [] | [b't', b't'] if is_sgf => Ok(None),
        [column @ b'a'..=b'h', row @ b'a'..=b'h'] if is_sgf => {
            Ok(Square::new(usize::from(8 * (row - b'a') + column - b'a')))
        }
        _ => read_move(text),
    }
}

/// `+2.0` in GGF, and `B+2` or `W+2` in SGF. Any other result was settled by resigning, the clock
/// or agreement.
pub(super) fn claim(result: &str) -> Option<Claim> {
    let (sign, lead) = match result.split_at_checked(2) {
        Some(("B+", lead)) => (1, lead),
        Some(("W+", lead)) => (-1, lead),
        _ => (1, result),
    };
    lead.parse::<f32>().ok().map(|lead| Claim::BlackLead((lead as i32).saturating_mul(sign)))
}

pub(super) fn read(record: &str) -> ParseResult {
    if !record.trim_end().ends_with(')') {
        return Err("the record is cut short: it does not end with `;)`".to_owned());
    }
    let (mut game, mut is_named, mut has_komi) = (ParsedGame::default(), false, false);
    let (mut is_sgf, mut placed, mut turn, mut last) = (false, Vec::new(), None, String::new());
    for (key, value) in properties(main_line(record)) {
        // In SGF a property may have several values.
        last = if key.is_empty() && is_sgf { last } else { key };
        let key = last.as_str();
        match key {
            "GM" if is_ours(value) => (is_named, is_sgf) = (true, !is_othello(value)),
            "GM" => return Err(format!("it is a game of {value:.40}")),
            "SZ" if value != "8" => {
                return Err(format!("SZ[{value:.20}] is not a board of 8 by 8"));
            }
            "AB" | "AW" if placed.len() < 64 => {
                let (from, to) = value.split_once(':').unwrap_or((value, value));
                let owner = if key == "AB" { BLACK } else { WHITE };
                placed.extend(square(from, true)?.zip(square(to, true)?).map(|area| (area, owner)));
            }
            "PL" => turn = read_side(value).ok(),
            "TY" => has_komi |= kind(value)?,
            "BO" => game.start = Some(board(value)?),
            "PB" => game.labels.push(("black_player", value.to_owned())),
            "PW" => game.labels.push(("white_player", value.to_owned())),
            "RE" => game.claims = claim(value).into_iter().collect(),
            "B" | "W" if game.plies.len() < MOST_PLIES => {
                let side = Some(if key == "B" { BLACK } else { WHITE });
                game.plies.push(square(value, is_sgf).map(|square| Ply { side, square }));
            }
            _ => {}
        }
    }
    if !placed.is_empty() {
        let first = game.plies.iter().flatten().find_map(|ply| ply.side);
        let is_within = |at: Square, from: Square, to: Square| {
            let [at, from, to] =
                [at, from, to].map(|square| [square.index() / 8, square.index() % 8]);
            (0..2).all(|axis| (from[axis]..=to[axis]).contains(&at[axis]))
        };
        let owner = |at| {
            placed.iter().find(|&&((from, to), _)| is_within(at, from, to)).map(|setup| setup.1)
        };
        game.start = Some(Position::new(turn.or(first).unwrap_or(BLACK), owner));
    }
    game.claims.retain(|_| !has_komi);
    is_named.then_some(game).ok_or_else(|| "it has no GM[Othello]".to_owned())
}

/// A time such as `7.5`, `15:00` or `1:00:00`, in seconds.
fn seconds(text: &str) -> Option<f64> {
    let mut parts = text.split(',').next()?.split(':');
    parts.try_fold(0.0, |all, part| Some(60.0 * all + part.trim().parse::<f64>().ok()?))
}

/// The time in a move such as `F5/eval/time`.
pub fn move_seconds(text: &str) -> Option<f64> {
    seconds(text.split('/').nth(2)?)
}

/// What is left on each side's clock after the record's moves. A clock is `main/increment/grace`,
/// and one with no main time is not running.
pub fn seconds_left(record: &str) -> [Option<f64>; SEATS] {
    let (mut left, mut increments) = ([None; SEATS], [0.0; SEATS]);
    for (key, value) in properties(record) {
        let sides = match key.as_str() {
            "TI" => 0..SEATS,
            "TB" | "B" => 0..1,
            "TW" | "W" => 1..SEATS,
            _ => continue,
        };
        for side in sides {
            if key.starts_with('T') {
                let mut parts = value.split('/').map(seconds);
                left[side] = parts.next().flatten().filter(|&main| main > 0.0);
                increments[side] = parts.next().flatten().unwrap_or(0.0);
            } else if let Some(left) = &mut left[side] {
                *left += increments[side] - move_seconds(value).unwrap_or(0.0);
            }
        }
    }
    left
}

/// Whether a type such as `s8kr20` has komi, which is part of its result.
fn kind(text: &str) -> Result<bool, String> {
    let letters = text.to_ascii_lowercase();
    match letters.split(|letter: char| !letter.is_ascii_digit()).find(|size| !size.is_empty()) {
        Some("8") | None if !letters.contains('a') => Ok(letters.contains('k')),
        Some("8") | None => Err(format!("TY[{text:.20}] is a game that the fewer discs win")),
        Some(_) => Err(format!("TY[{text:.20}] is not a board of 8 by 8")),
    }
}

fn board(text: &str) -> Result<Position, String> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let discs = text.strip_prefix('8').filter(|rest| !rest.starts_with(is_digit));
    let discs = discs.ok_or("BO[...] is not a board of 8 by 8")?;
    discs.parse().map_err(|_| "BO[...] needs 64 of *, O and -, then * or O".to_owned())
}
