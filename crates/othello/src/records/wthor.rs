//! The game files of the WTHOR database.

use ggzbot_core::records::format::HEAD;

use super::{Claim, ParseResult, ParsedGame, Ply};
use crate::Square;

const RECORD: usize = 68;

/// The format has no signature, so this asks for a date or zeros, a count that a file can hold,
/// and a size of board. No text starts so.
pub(super) fn recognises(head: &[u8; HEAD]) -> bool {
    matches!(
        head,
        [0 | 19..=21, 0..=99, 0..=12, 0..=31, _, _, 0..=15, 0, _, _, _, _, 0 | 8 | 10, ..]
    ) && head[4..10] != [0; 6]
}

pub(super) fn read(bytes: &[u8]) -> impl Iterator<Item = ParseResult> + '_ {
    let (head, body) = bytes.split_first_chunk::<HEAD>().unwrap_or((&[0; HEAD], &[]));
    let count = u32::from_le_bytes([head[4], head[5], head[6], head[7]]) as usize;
    let (records, rest) = body.as_chunks::<RECORD>();
    let foreign = match (count, head[12], head[13]) {
        (0, ..) => Some("the header counts no games; this may be a file of names"),
        (_, 10, _) => Some("the file holds games on a board of 10 by 10"),
        (_, _, 1..) => Some("the file holds solitaires, not games"),
        _ => None,
    };
    let problem = foreign.map(str::to_owned).or_else(|| match records.len() {
        whole if whole < count => {
            Some(format!("the file is cut short: its header counts {count} games"))
        }
        whole if whole > count || rest.iter().any(|byte| !b"\0\x1a".contains(byte)) => {
            Some(format!("the file goes on, though its header counts {count} games"))
        }
        _ => None,
    });
    let games = records.iter().take(if foreign.is_some() { 0 } else { count });
    games.map(|record| Ok(game(record))).chain(problem.map(Err))
}

fn game(record: &[u8; RECORD]) -> ParsedGame {
    let number = |at: usize| u16::from_le_bytes([record[at], record[at + 1]]).to_string();
    let moves = &record[8..];
    let length = moves.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
    let labels = [("tournament", 0), ("black_player", 2), ("white_player", 4)];
    ParsedGame {
        start: None,
        plies: moves[..length].iter().map(|&code| ply(code)).collect(),
        labels: labels.map(|(key, at)| (key, number(at))).into(),
        claims: vec![Claim::BlackDiscs(record[6].into())],
    }
}

fn ply(code: u8) -> Result<Ply, String> {
    match (usize::from(code / 10), usize::from(code % 10)) {
        (row @ 1..=8, column @ 1..=8) => {
            Ok(Ply { side: None, square: Square::new(8 * (row - 1) + column - 1) })
        }
        _ => Err(format!("{code} is not the number of a square")),
    }
}
