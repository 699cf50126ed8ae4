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
            return Some(
                match side.or_else(|| read_board(&board).ok().and_then(|_| self.side_below())) {
                    Some(side) => (number, format!("{board} {}", colour(side))),
                    None => (number, board),
                },
            );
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
    count("XOxo*") >= 4 && count("XOxo*-.") >= 48.max(text.len() / 3)
        || text
            .split_whitespace()
            .next()
            .is_some_and(|word| is_part(word) || word.matches('/').count() == 7)
        || !is_filler(text) && in_obf(text).is_ok()
}
#[cfg(test)]
mod tmp {
    use super::*;
    fn joined_lines(text: &str) -> impl Iterator<Item = (usize, String)> {
        let is_told = |line: &str| {
            diagram_row(line).is_some()
                || !(is_filler(line) || line.starts_with(['%', ';']) || letters(line).eq('a'..='h'))
        };
        let lines = (1..).zip(text.lines().map(bare));
        let mut lines =
            lines.filter(move |(_, it)| is_told(it) || read_side(it).is_ok()).peekable();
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
                    rows.sort_by_key(|row| {
                        row_number(row).filter(|_| row_number(&line) == Some('8'))
                    });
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

    #[test]
    fn same() {
        let mut rng = ggzbot_core::BotRng::new(ggzbot_core::Seed::new(1));
        let b = crate::Position::START.to_string();
        let pool = [
            "X",
            "white to move",
            "--------",
            "---OX---",
            "8 - - - X O - - -",
            "3 - - X X O - - - 3  Black to move",
            "1 X O - - - - - - 1 O",
            "",
            "# c",
            "% x",
            "a b c d e f g h",
            "FFO note",
            &b,
            &b[..64],
            "\"X\";;",
            "-",
            "........",
        ];
        let mut ok = 0;
        for _ in 0..30000 {
            let mut t = String::new();
            for _ in 0..rng.below(9) {
                let l = *rng.pick(&pool).unwrap();
                for _ in 0..[1, 1, 1, 4, 7, 8][rng.below(6)] {
                    t += l;
                    t += "\n";
                }
            }
            let old: Vec<_> = joined_lines(&t)
                .skip_while(|(_, line)| !line.starts_with('#') && !line.split(';').any(has_board))
                .map(|(n, l)| (n, in_obf(&l)))
                .collect();
            ok += old.iter().filter(|x| x.1.is_ok()).count();
            assert_eq!(old, positions(&t).collect::<Vec<_>>(), "{t}");
        }
        assert!(ok > 1000);
    }
}
