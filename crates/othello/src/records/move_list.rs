//! Games as lists of squares, such as `f5d6c3`, alone or in a column of a table.

use ggzbot_core::solving::Entry;
use ggzbot_formats::columns::Columns;
use ggzbot_formats::sheet::Row;
use ggzbot_formats::written::whole_number;

use super::{Claim, MOST_PLIES, ParseResult, ParsedGame, Ply, read_move};
use crate::{Position, Square};

const MOVES: &str = "moves";
pub(super) const COLUMNS: Columns = Columns {
    required: &[MOVES],
    optional: &["black", "white", "black_discs", "white_discs", "result", "start"],
    synonyms: &[
        (MOVES, &["game_moves", "move_list", "transcript"]),
        ("black", &["black_name"]),
        ("white", &["white_name"]),
        ("black_discs", &["black_score"]),
        ("white_discs", &["white_score"]),
        ("start", &["start_board", "initial_board", "fen", "setup"]),
    ],
};

/// The numbers that WTHOR gives the four first moves: 10 × row + column.
const NUMBERED_OPENINGS: [&str; 4] = ["34", "43", "56", "65"];

/// A game in WTHOR's numbers, such as `56 64 33 34`.
fn numbered_plies(text: &str) -> Option<Vec<Result<Ply, String>>> {
    let words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    words.clone().next().filter(|word| NUMBERED_OPENINGS.contains(word))?;
    let ply = |word: &str| match *word.as_bytes() {
        [row @ b'1'..=b'8', column @ b'1'..=b'8'] => {
            let square = Square::new(usize::from(8 * (row - b'1') + column - b'1'));
            Some(Ok(Ply { side: None, square }))
        }
        _ => None,
    };
    words.take(MOST_PLIES).map(ply).collect::<Option<Vec<_>>>().filter(|plies| plies.len() >= 4)
}

fn is_square(pair: &[u8]) -> bool {
    matches!(pair, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8'])
}

/// A position and the moves after it, where a line has both.
pub(super) fn split_start(line: &str) -> Option<(Position, &str)> {
    let (start, moves) = line.split_at_checked(line.as_bytes().windows(2).position(is_square)?)?;
    // The scored moves of OBF, such as `G8:+18`, are no game.
    Some((start.trim_end_matches([' ', ';', ',']).parse().ok()?, moves))
        .filter(|_| !moves.contains(':'))
}

pub(crate) fn starts_from_position(line: &str) -> bool {
    split_start(line).is_some_and(|(_, moves)| is_list(moves) && !moves.contains(';'))
}

/// Numbers between the moves, such as `12.` or a result, mean nothing. Nor do marks such as `!?`
/// and comments in braces.
pub(super) fn plies(text: &str) -> Vec<Result<Ply, String>> {
    let text = text.split_once(" #").map_or(text, |(moves, _comment)| moves);
    if let Some(plies) = numbered_plies(text) {
        return plies;
    }
    let parts = text.split('}').map(|part| part.split_once('{').map_or(part, |parts| parts.0));
    let is_mark =
        |letter: char| letter.is_whitespace() || ",;:.-+|/()\"'!?*$@=…–[]".contains(letter);
    let words = parts.flat_map(|part| part.split(is_mark));
    let words = words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
    let mut plies = Vec::new();
    for mut word in words {
        while !word.is_empty() {
            let is_long = word.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("pass"));
            let end = word.char_indices().nth(if is_long { 4 } else { 2 });
            let (name, rest) = word.split_at(end.map_or(word.len(), |(end, _)| end));
            plies.push(read_move(name).map(|square| Ply { side: None, square }));
            if plies.len() == MOST_PLIES || plies.last().is_some_and(Result::is_err) {
                return plies;
            }
            word = rest;
        }
    }
    plies
}

/// A title may start like a move, but hardly like three.
pub(super) fn is_list(line: &str) -> bool {
    let plies = plies(line);
    plies.iter().take(3).all(Result::is_ok)
        && matches!(plies.first(), Some(Ok(Ply { square: Some(_), .. })))
}

/// Whether it is nearly all squares, though it may start with a typing error.
pub(super) fn resembles_list(line: &str) -> bool {
    let squares = line.as_bytes().windows(2).filter(|pair| is_square(pair)).count();
    squares >= 8 && 5 * squares >= 2 * line.bytes().filter(u8::is_ascii_alphanumeric).count()
}

/// Whether the line starts with the number that the move after so many plies would have.
pub(super) fn is_numbered_after(line: &str, plies: usize) -> bool {
    let digits = line.split(|letter: char| !letter.is_ascii_digit()).next();
    let number = digits.and_then(|digits| digits.parse().ok());
    number.is_some_and(|number: usize| number > 1 && [plies + 1, plies / 2 + 1].contains(&number))
}

/// The games of a table, with their lines.
pub(super) fn table(text: &str) -> Vec<(Option<usize>, ParseResult)> {
    match COLUMNS.read(text, in_row) {
        Ok(rows) => rows.into_iter().map(|Entry { line, task, .. }| (Some(line), task)).collect(),
        Err(error) => vec![(None, Err(error.to_string()))],
    }
}

/// The columns `black` and `white` may hold discs or names.
fn in_row(row: &Row<'_>) -> ParseResult {
    let plies = plies(row.cell(MOVES).unwrap_or_default());
    plies.first().ok_or("it has no moves")?.clone()?;
    let start = row.read("start", str::parse::<Position>)?;
    let claims = row.cell("result").map(Claim::of_result).unwrap_or_default();
    let mut game = ParsedGame { start, plies, claims, ..ParsedGame::default() };
    game.labels.extend(row.cell("id").map(|id| ("id", id.to_owned())));
    let sides = [
        ("black", "black_player", Claim::BlackDiscs as fn(i32) -> Claim),
        ("white", "white_player", Claim::WhiteDiscs),
    ];
    for (column, key, claim) in sides {
        match row.cell(column).map(|cell| (cell, whole_number(cell))) {
            Some((_, Some(discs @ 0..=64))) => game.claims.push(claim(discs.into())),
            Some((name, _)) => game.labels.push((key, name.to_owned())),
            None => {}
        }
        let discs = row.cell(&format!("{column}_discs")).and_then(whole_number);
        game.claims.extend(discs.map(|discs| claim(discs.into())));
    }
    Ok(game)
}
