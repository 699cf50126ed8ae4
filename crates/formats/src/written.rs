//! What the readers of people's files share: lines that say nothing, numbers and seats.

use std::borrow::Cow;

/// How far down a header or the first record may stand, under a title and notes.
pub const MOST_LINES_ABOVE: usize = 1000;

/// Whether it is blank, a ruled line, a row of empty cells or a fence of Markdown.
pub fn is_ruled(text: &str) -> bool {
    let is_mark = |letter: char| letter.is_whitespace() || "-=_*+:,;|\"".contains(letter);
    text.trim_start().starts_with("```") || text.chars().all(is_mark)
}

/// A spreadsheet's errors are no comments: it puts them in the place of what it took for a formula.
pub fn is_comment(text: &str) -> bool {
    let is_error = |rest: &str| {
        ["NAME?", "VALUE!", "REF!", "N/A", "ERROR!"].iter().any(|error| rest.starts_with(error))
    };
    text.trim_start().strip_prefix('#').is_some_and(|rest| !is_error(rest))
}

/// Whether a line is a comment or ruled, and so holds no record.
pub fn is_filler(line: &str) -> bool {
    is_comment(line) || is_ruled(line)
}

/// A line as it was before a spreadsheet put it in quotes, and empty cells beside it.
pub fn bare(line: &str) -> Cow<'_, str> {
    let line =
        line.trim_end_matches(|letter: char| letter.is_whitespace() || ",;".contains(letter));
    let line = line.trim_start();
    match line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.trim().replace("\"\"", "\"").into(),
        None => line.into(),
    }
}

/// Spreadsheets may write 1 as `1.0`, `1,0` or `1E+00`.
pub fn whole_number(text: &str) -> Option<u8> {
    let number: f64 = text.replace(',', ".").parse().ok()?;
    Some(number as u8).filter(|&whole| f64::from(whole) == number)
}
