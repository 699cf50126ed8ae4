//! The files that `solve othello` reads: tables, and OBF.

use std::borrow::Cow;
use std::sync::Arc;

use super::models::{PATTERNS, Patterns};
use super::position::{read_board, read_side};
use super::solver::{Engine, Plan};
use super::{Board, Position};
use crate::game::sheet::{Columns, Row};
use crate::game::solving::{Entry, MOST_POSITIONS, ReadError, Settings, Solved, Solver, Task};
use crate::game::written::{bare, is_filler};

/// Each further empty square takes nearly three times as long, and this many take hours.
const MOST_EMPTIES: u32 = 36;
const COLUMNS: Columns = Columns { required: &["board", "side"], optional: &[] };

pub(super) const SOLVER: Solver = Solver { value: "score", flags: &[], read };

fn read(text: &str, _: &Settings) -> Result<Vec<Entry>, ReadError> {
    let patterns = PATTERNS.get().map_err(|error| ReadError::Setting(error.to_string()))?;
    let task = |position: Result<Position, String>| task(position?.board(), patterns.clone());
    let table = COLUMNS.read(text, |row| task(in_row(row)));
    let Err(ReadError::NoHeader(columns)) = table else { return table };
    let lines = (1..).zip(text.lines().map(bare));
    // A title may stand above the positions, but a damaged position is no title.
    let lines = lines
        .filter(|(_, line)| !is_filler(line) && !line.starts_with(['%', ';']))
        .skip_while(|(_, line)| !line.starts_with('#') && !line.split(';').any(has_board));
    let entry =
        |(line, text): (usize, Cow<'_, str>)| Entry { id: None, line, task: task(in_obf(&text)) };
    let entries: Vec<_> = lines.take(MOST_POSITIONS + 1).map(entry).collect();
    match entries.len() {
        0 => Err(ReadError::NoHeader(format!("{columns}, and no line is a position in OBF"))),
        1..=MOST_POSITIONS => Ok(entries),
        _ => Err(ReadError::TooMany),
    }
}

fn in_row(row: &Row<'_>) -> Result<Position, String> {
    let cell = |column| row.cell(column).ok_or_else(|| format!("`{column}` is empty"));
    position(cell("board")?, cell("side")?)
}

fn position(board: &str, side: &str) -> Result<Position, String> {
    // A spreadsheet needs an apostrophe before text that starts with a dash.
    let discs = read_board(board.trim_start_matches('\'')).map_err(|error| error.to_string())?;
    let turn = read_side(side).map_err(|error| error.to_string())?;
    Ok(Position::new(turn, |square| discs[square.index()]))
}

/// Scored moves and a comment may follow the side to move.
fn in_obf(line: &str) -> Result<Position, String> {
    let fields =
        line.split([';', ',', '%', '#']).map(|it| it.trim().trim_matches(['"', '`', '\'']));
    let mut fields = fields.take(2).filter(|field| !field.is_empty());
    match (fields.next().unwrap_or_default(), fields.next()) {
        (board, Some(side)) if read_board(board).is_ok() => position(board, side),
        (both, _) => both.parse::<Position>().map_err(|error| error.to_string()),
    }
}

fn has_board(text: &str) -> bool {
    let count = |marks: &str| text.chars().filter(|&c| marks.contains(c)).count();
    let is_part = |word: &str| {
        let has = |marks: &str| word.contains(|c| marks.contains(c));
        word.len() >= 16 && has("XOBWxobw") && word.chars().all(|c| "XOBWxobw*-.".contains(c))
    };
    count("XOxo*") >= 4 && count("XOxo*-.") >= 48.max(text.len() / 3)
        || text.split_whitespace().next().is_some_and(is_part)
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
    let best = |board| Engine::new(patterns).best(board, Plan::SOLVE);
    if let Some(found) = best(board) {
        Solved { value: found.value, best: vec![found.square.to_string()], nodes: found.nodes }
    } else if let Some(found) = best(board.pass()) {
        Solved { value: -found.value, best: vec!["pass".to_owned()], nodes: found.nodes }
    } else {
        Solved { value: board.score(), best: Vec::new(), nodes: 0 }
    }
}
