//! The ways in which people and programs write a position.

use std::str::FromStr;

use ggzbot_core::{NotationError, Seat};

use crate::{BLACK, Position, WHITE};

const BLACK_MARKS: &str = "X*B●";
const WHITE_MARKS: &str = "OW○";
const EMPTY_MARKS: &str = "-._·";

/// The owner of each square, from a1.
pub(super) type Discs = [Option<Seat>; 64];

fn owner(mark: char) -> Option<Option<Seat>> {
    let kinds = [(BLACK_MARKS, Some(BLACK)), (WHITE_MARKS, Some(WHITE)), (EMPTY_MARKS, None)];
    let kind = kinds.into_iter().find(|(marks, _)| marks.contains(mark.to_ascii_uppercase()));
    kind.map(|(_, owner)| owner)
}

/// Eight rows between slashes, with a digit for so many empty squares. With `p` for black and `P`
/// for white it is FEN, which starts with row 8.
fn expand_rows(text: &str) -> Option<String> {
    let mut rows: Vec<_> = text.splitn(9, '/').collect();
    if text.contains(['p', 'P']) {
        rows.reverse();
    }
    let expand = |mark| match mark {
        '1'..='8' => "-".repeat(mark as usize - '0' as usize),
        'p' => "X".to_owned(),
        'P' => "O".to_owned(),
        _ => mark.to_string(),
    };
    let row = |row: &&str| {
        let marks: String =
            row.chars().filter(|mark| !mark.is_whitespace()).take(9).map(expand).collect();
        Some(marks).filter(|marks| marks.chars().count() == 8)
    };
    rows.iter().map(row).collect()
}

/// Spaces mean nothing.
pub(super) fn read_board(text: &str) -> Result<Discs, NotationError> {
    let wrong_size = || NotationError::new(text, "a board of 64 squares");
    let expanded =
        text.contains('/').then(|| expand_rows(text).ok_or_else(wrong_size)).transpose()?;
    let marks =
        expanded.as_deref().unwrap_or(text).chars().filter(|mark| !mark.is_whitespace()).take(65);
    let owners: Option<Vec<_>> = marks.clone().map(owner).collect();
    // Beside another mark for black, `*` shows a legal move as often as a disc.
    let is_used = |black: &char| marks.clone().any(|mark| mark.eq_ignore_ascii_case(black));
    let owners = owners.filter(|_| BLACK_MARKS.chars().filter(is_used).count() <= 1);
    let owners = owners.ok_or_else(|| NotationError::new(text, "a board of X, O and -"))?;
    owners.try_into().map_err(|_| wrong_size())
}

/// The text without a phrase such as `to move` at its end.
fn without_phrase(text: &str) -> &str {
    let text = text.trim();
    let before = |phrase: &&str| {
        let trimmed = text.trim_end_matches(['.', ':', '!']);
        let (start, end) = trimmed.split_at_checked(trimmed.len().checked_sub(phrase.len())?)?;
        end.eq_ignore_ascii_case(phrase).then(|| start.trim_end())
    };
    [" to move", " to play", "'s turn", "'s move"].iter().find_map(before).unwrap_or(text)
}

/// Reads the side to move, such as `X`, `white` or `Black to move`.
pub fn read_side(text: &str) -> Result<Seat, NotationError> {
    let word = without_phrase(text).to_lowercase();
    let labels = ["turn", "to move", "side", "side to move", "player", "next"];
    let labelled = word.split_once(':').filter(|(label, _)| labels.contains(&label.trim()));
    let side = match labelled.map_or(word.as_str(), |(_, side)| side.trim()) {
        "black" => Some(BLACK),
        "white" => Some(WHITE),
        mark => mark.parse().ok().and_then(owner).flatten(),
    };
    side.ok_or_else(|| NotationError::new(text, "a side: X or black, O or white"))
}

pub(super) fn read_position(board: &str, side: &str) -> Result<Position, NotationError> {
    let (discs, turn) = (read_board(board)?, read_side(side)?);
    Ok(Position::new(turn, |square| discs[square.index()]))
}

impl FromStr for Position {
    type Err = NotationError;

    /// The side to move follows the board, or stands before it.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let text = without_phrase(text);
        if read_board(text).is_ok() {
            return Err(NotationError::new(text, "64 squares and then the side to move"));
        }
        let last = text.split_at(text.char_indices().last().map_or(0, |(last, _)| last));
        let by_last = read_position(last.0, last.1);
        let mut words = text.split_whitespace();
        let others = [
            text.rsplit_once(char::is_whitespace),
            // FEN has further fields.
            words.next().filter(|board| board.contains('/')).zip(words.next()),
            text.split_once(char::is_whitespace).map(|(side, board)| (board, side)),
        ];
        let other = || {
            others.into_iter().flatten().find_map(|(board, side)| read_position(board, side).ok())
        };
        by_last.or_else(|error| other().ok_or(error))
    }
}

/// The eight marks of a line of a diagram, and what stands after them. Numbers and bars may frame
/// the row.
pub(super) fn diagram_row(line: &str) -> Option<(String, &str)> {
    let is_frame =
        |letter: char| letter.is_whitespace() || letter.is_ascii_digit() || "|│".contains(letter);
    let (mut marks, mut rest) = (String::new(), line);
    for _ in 0..8 {
        let mut letters = rest.trim_start_matches(is_frame).chars();
        marks.push(letters.next().filter(|&mark| owner(mark).is_some())?);
        rest = letters.as_str();
    }
    let remark = rest.trim_start_matches(is_frame);
    // Only a number or a wide gap parts a remark from the row.
    let gap = &rest[..rest.len() - remark.len()];
    (remark.is_empty() || gap.len() > 1).then_some((marks, remark))
}
