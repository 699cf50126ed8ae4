//! The files that `solve othello` reads: tables, OBF, diagrams, and games up to a position.

use std::num::NonZero;

use ggzbot_core::solving::{Entry, MOST_POSITIONS, ReadError, Settings, Solved, Solver, Task};
use ggzbot_formats::columns::Columns;
use ggzbot_formats::sheet::Row;
use ggzbot_formats::written::MOST_LINES_ABOVE;

use crate::obf::{self, has_board, position};
use crate::position_text::read_side;
use crate::solver::{Endgame, Solution};
use crate::{Position, records};

const COLUMNS: Columns = Columns {
    required: &["board", "side"],
    optional: &[],
    synonyms: &[
        ("board", &["position", "obf"]),
        ("side", &["side_to_move", "to_move", "to_play", "turn", "player", "colour", "color"]),
    ],
};

/// What `ggzbot solve othello` reads files with. A program is better served by
/// [`solver`](crate::solver).
pub const SOLVER: Solver = Solver { value: "score", flags: &["--threads"], read };

fn read(text: &str, settings: &Settings) -> Result<Vec<Entry>, ReadError> {
    let task = |position| task(position, settings.threads.unwrap_or(NonZero::<usize>::MIN));
    let table = COLUMNS.read(text, |row| task(in_row(row)));
    let Err(ReadError::NoHeader(columns)) = table else { return table };
    let found = match first_game(text) {
        Some(_) => Box::new(records::last_positions(text)) as Box<dyn Iterator<Item = _>>,
        None => Box::new(obf::positions(text)),
    };
    let entry = |(line, position)| Entry { id: None, line, task: task(position) };
    let entries: Vec<_> = found.take(MOST_POSITIONS + 1).map(entry).collect();
    match entries.len() {
        0 => Err(ReadError::NoHeader(format!("{columns}, and no line is a position in OBF"))),
        1..=MOST_POSITIONS => Ok(entries),
        _ => Err(ReadError::TooMany),
    }
}

/// The line that begins a text of games, as against one of positions.
pub(super) fn first_game(text: &str) -> Option<&str> {
    let is_position = |line: &str| !line.contains('[') && line.split(';').any(has_board);
    let mut top = text.lines().take(MOST_LINES_ABOVE);
    let first = top.find(|line| is_position(line) || records::recognises(line));
    first.filter(|line| !is_position(line) || records::starts_from_position(line))
}

fn in_row(row: &Row<'_>) -> Result<Position, String> {
    let cell = |column| row.cell(column).ok_or_else(|| format!("`{column}` is empty"));
    row.read("side", read_side)?;
    position(cell("board")?, cell("side")?)
}

fn task(position: Result<Position, String>, threads: NonZero<usize>) -> Result<Task, String> {
    let open = Endgame::new(&position?).map_err(|error| error.to_string())?.with_threads(threads);
    Ok(Box::new(move || {
        let Solution { value, best, nodes } = open.solve();
        Solved { value, best: best.iter().map(ToString::to_string).collect(), nodes }
    }))
}
