//! The files that `solve othello` reads: tables, OBF, diagrams, and games up to a position.

use std::sync::Arc;

use ggzbot_core::solving::{Entry, MOST_POSITIONS, ReadError, Settings, Solved, Solver, Task};
use ggzbot_formats::columns::Columns;
use ggzbot_formats::sheet::Row;
use ggzbot_formats::written::{MOST_LINES_ABOVE, bare, is_filler};

use crate::models::{PATTERNS, Patterns};
use crate::position_text::{diagram_row, read_board, read_position, read_side};
use crate::solver::{Engine, Limits};
use crate::{Board, Position, colour, records};

/// Each further empty square takes nearly three times as long, and this many take hours.
const MOST_EMPTIES: u32 = 36;
const COLUMNS: Columns = Columns {
    required: &["board", "side"],
    optional: &[],
    synonyms: &[
        ("board", &["position", "obf"]),
        ("side", &["side_to_move", "to_move", "to_play", "turn", "player", "colour", "color"]),
    ],
};

pub const SOLVER: Solver = Solver { value: "score", flags: &[], read };

fn read(text: &str, _: &Settings) -> Result<Vec<Entry>, ReadError> {
    let patterns = PATTERNS.get().map_err(|error| ReadError::Setting(error.to_string()))?;
    let task = |position: Result<Position, String>| task(position?.board(), patterns.clone());
    let table = COLUMNS.read(text, |row| task(in_row(row)));
    let Err(ReadError::NoHeader(columns)) = table else { return table };
    let is_position = |line: &str| !line.contains('[') && line.split(';').any(has_board);
    let first = text
        .lines()
        .take(MOST_LINES_ABOVE)
        .find(|line| is_position(line) || records::recognises(line));
    let found = match first.filter(|line| !is_position(line) || records::starts_from_position(line))
    {
        Some(_) => Box::new(records::last_positions(text)) as Box<dyn Iterator<Item = _>>,
        None => Box::new(
            // A title may stand above the positions, but a damaged position is no title.
            joined_lines(text)
                .skip_while(|(_, line)| !line.starts_with('#') && !line.split(';').any(has_board))
                .map(|(line, text)| (line, in_obf(&text))),
        ),
    };
    let entry = |(line, position)| Entry { id: None, line, task: task(position) };
    let entries: Vec<_> = found.take(MOST_POSITIONS + 1).map(entry).collect();
    match entries.len() {
        0 => Err(ReadError::NoHeader(format!("{columns}, and no line is a position in OBF"))),
        1..=MOST_POSITIONS => Ok(entries),
        _ => Err(ReadError::TooMany),
    }
}

/// The lines that say something, with a position of several lines as one: a diagram, or a board
/// whose side to move has a line of its own before or after it.
fn joined_lines(text: &str) -> impl Iterator<Item = (usize, String)> {
    let is_told = |line: &str| {
        diagram_row(line).is_some()
            || !(is_filler(line) || line.starts_with(['%', ';']) || letters(line).eq('a'..='h'))
    };
    let lines = (1..).zip(text.lines().map(bare));
    let mut lines = lines.filter(move |(_, it)| is_told(it) || read_side(it).is_ok()).peekable();
    std::iter::from_fn(move || {
        loop {
            let mut side = lines.next_if(|(_, it)| read_side(it).is_ok());
            let Some((number, line)) = lines.next() else {
                return side.map(|(number, it)| (number, it.into_owned()));
            };
            let mut board = line.to_string();
            if let Some((marks, _)) = diagram_row(&line) {
                let more =
                    std::iter::from_fn(|| lines.next_if(|(_, it)| diagram_row(it).is_some()));
                let mut rows: Vec<_> =
                    [line.clone()].into_iter().chain(more.take(7).map(|it| it.1)).collect();
                // A diagram that numbers its rows may count them upward, as in chess.
                rows.sort_by_key(|row| row_number(row).filter(|_| row_number(&line) == Some('8')));
                if rows.len() == 1 && is_filler(&marks) {
                    continue;
                }
                let rows = || rows.iter().filter_map(|it| diagram_row(it));
                let remark = rows().map(|(_, it)| it).find(|it| read_side(it).is_ok());
                side = side.or(remark.map(|it| (number, it.to_owned().into())));
                board = rows().map(|(marks, _)| marks).collect();
            }
            if side.is_none() && read_board(&board).is_ok() {
                side = lines.next_if(|(_, it)| read_side(it).is_ok());
                // A description may follow, as in the files of the FFO.
                let is_note = |it: &str| {
                    !has_board(it) && diagram_row(it).is_none() && read_side(it).is_err()
                };
                _ = side.is_some().then(|| lines.next_if(|(_, it)| is_note(it)));
            }
            let side = side.and_then(|(_, text)| read_side(&text).ok());
            return Some((
                number,
                side.map_or(board.clone(), |it| format!("{board} {}", colour(it))),
            ));
        }
    })
}

/// The letters and digits of a line in lower case, such as those that name a diagram's columns.
fn letters(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase())
}

/// The digit before a diagram's row, or else the one after it.
fn row_number(line: &str) -> Option<char> {
    let remark = diagram_row(line)?.1;
    line[..line.len() - remark.len()].chars().find(char::is_ascii_digit)
}

fn in_row(row: &Row<'_>) -> Result<Position, String> {
    let cell = |column| row.cell(column).ok_or_else(|| format!("`{column}` is empty"));
    row.read("side", read_side)?;
    position(cell("board")?, cell("side")?)
}

fn position(board: &str, side: &str) -> Result<Position, String> {
    // A spreadsheet needs an apostrophe before text that starts with a dash.
    read_position(board.trim_start_matches('\''), side).map_err(|error| error.to_string())
}

/// Scored moves and a comment may follow the side to move.
fn in_obf(line: &str) -> Result<Position, String> {
    // Edax's command for it.
    let line = line.strip_prefix("setboard ").unwrap_or(line);
    let fields =
        line.split([';', ',', '%', '#']).map(|field| field.trim().trim_matches(['"', '`', '\'']));
    let mut fields = fields.take(2).filter(|field| !field.is_empty());
    match (fields.next().unwrap_or_default(), fields.next()) {
        (board, Some(side)) if read_board(board).is_ok() => position(board, side),
        (both, _) => both.parse::<Position>().map_err(|error| error.to_string()),
    }
}

/// Whether it holds a board, which may be damaged.
fn has_board(text: &str) -> bool {
    // Columns from right to left would mirror the board.
    if letters(text).eq(('a'..='h').rev()) {
        return true;
    }
    let count = |marks: &str| text.chars().filter(|&c| marks.contains(c)).count();
    let is_part = |word: &str| {
        let has = |marks: &str| word.contains(|c| marks.contains(c));
        word.len() >= 16 && has("XOBWxobw") && word.chars().all(|c| "XOBWxobw*-.".contains(c))
    };
    count("XOxo*") >= 4 && count("XOxo*-.") >= 48.max(text.len() / 3)
        || text
            .split_whitespace()
            .next()
            .is_some_and(|word| is_part(word) || word.matches('/').count() == 7)
        || !is_filler(text) && in_obf(text).is_ok()
}

fn task(board: Board, patterns: Arc<Patterns>) -> Result<Task, String> {
    match board.empties().count_ones() {
        empties if empties > MOST_EMPTIES && board.move_bits() | board.pass().move_bits() != 0 => {
            Err(format!("it has {empties} empty squares, and the solver takes {MOST_EMPTIES}"))
        }
        _ => Ok(Box::new(move || solve(&patterns, board))),
    }
}

fn solve(patterns: &Patterns, board: Board) -> Solved {
    let best = |board| Engine::new(patterns).best(board, Limits::SOLVE);
    if let Some(found) = best(board) {
        Solved { value: found.value, best: vec![found.square.to_string()], nodes: found.nodes }
    } else if let Some(found) = best(board.pass()) {
        Solved { value: -found.value, best: vec!["pass".to_owned()], nodes: found.nodes }
    } else {
        Solved { value: board.score(), best: Vec::new(), nodes: 0 }
    }
}
