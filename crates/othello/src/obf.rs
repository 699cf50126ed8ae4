//! Reads positions in the Othello Board File format (OBF), and in diagrams.

use std::borrow::Cow;
use std::iter::Peekable;

use ggzbot_core::Seat;
use ggzbot_formats::written::{bare, is_filler};

use crate::position_text::{diagram_row, read_board, read_position, read_side};
use crate::{Position, colour};

/// The positions of a text, each with the number of its first line.
pub(super) fn positions(text: &str) -> impl Iterator<Item = (usize, Result<Position, String>)> {
    let lines = (1..).zip(text.lines().map(bare)).filter(|(_, line)| has_content(line));
    Reader { lines: lines.peekable() }
        // A title may stand above the positions, but a damaged position is no title.
        .skip_while(|(_, line)| !line.starts_with('#') && !line.split(';').any(has_board))
        .map(|(number, line)| (number, in_obf(&line)))
}

/// False for comments, rules and the names of a diagram's columns.
fn has_content(line: &str) -> bool {
    diagram_row(line).is_some()
        || read_side(line).is_ok()
        || !(is_filler(line) || line.starts_with(['%', ';']) || letters(line).eq('a'..='h'))
}

/// Joins a position of several lines into one line of OBF. That is a diagram, or a board whose side
/// to move has a line of its own before or after it.
struct Reader<I: Iterator> {
    lines: Peekable<I>,
}

impl<'a, I: Iterator<Item = (usize, Cow<'a, str>)>> Reader<I> {
    /// The board of the diagram that starts with this row, and a side that stands beside a row.
    /// `None` if the row is only a rule.
    fn diagram(&mut self, first: Cow<'a, str>) -> Option<(String, Option<Seat>)> {
        // A diagram that numbers its rows may count them upward, as in chess.
        let counts_upward = row_number(&first) == Some('8');
        let more = std::iter::from_fn(|| self.lines.next_if(|(_, row)| diagram_row(row).is_some()));
        let mut rows: Vec<_> =
            [first].into_iter().chain(more.take(7).map(|(_, row)| row)).collect();
        if counts_upward {
            rows.sort_by_key(|row| row_number(row));
        }
        let (marks, remarks): (String, Vec<_>) =
            rows.iter().filter_map(|row| diagram_row(row)).unzip();
        let side = remarks.into_iter().find_map(|remark| read_side(remark).ok());
        (rows.len() > 1 || !is_filler(&marks)).then_some((marks, side))
    }

    /// The side in the line under a board. A description may follow, as in the files of the FFO.
    fn side_below(&mut self) -> Option<Seat> {
        let (_, side) = self.lines.next_if(|(_, line)| read_side(line).is_ok())?;
        self.lines.next_if(|(_, line)| {
            !has_board(line) && diagram_row(line).is_none() && read_side(line).is_err()
        });
        read_side(&side).ok()
    }
}

impl<'a, I: Iterator<Item = (usize, Cow<'a, str>)>> Iterator for Reader<I> {
    type Item = (usize, String);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let above = self.lines.next_if(|(_, line)| read_side(line).is_ok());
            let Some((number, line)) = self.lines.next() else {
                return above.map(|(number, side)| (number, side.into_owned()));
            };
            let board = match diagram_row(&line) {
                Some(_) => self.diagram(line),
                None => Some((line.into_owned(), None)),
            };
            let Some((board, beside)) = board else { continue };
            let side = above.and_then(|(_, side)| read_side(&side).ok()).or(beside);
            let side = side.or_else(|| read_board(&board).ok().and_then(|_| self.side_below()));
            return Some(match side {
                Some(side) => (number, format!("{board} {}", colour(side))),
                None => (number, board),
            });
        }
    }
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

pub(super) fn position(board: &str, side: &str) -> Result<Position, String> {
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
pub(super) fn has_board(text: &str) -> bool {
    // Columns from right to left would mirror the board.
    if letters(text).eq(('a'..='h').rev()) {
        return true;
    }
    let count = |marks: &str| text.chars().filter(|&c| marks.contains(c)).count();
    let is_part = |word: &str| {
        let has = |marks: &str| word.contains(|c| marks.contains(c));
        word.len() >= 16 && has("XOBWxobw") && word.chars().all(|c| "XOBWxobw*-.".contains(c))
    };
    let starts_board = |word: &str| is_part(word) || word.matches('/').count() == 7;
    count("XOxo*") >= 4 && count("XOxo*-.") >= 48.max(text.len() / 3)
        || text.split_whitespace().next().is_some_and(starts_board)
        || !is_filler(text) && in_obf(text).is_ok()
}
