//! What the readers of people's files share: lines that say nothing, numbers and seats.

use std::borrow::Cow;

use super::{NotationError, Seat};

/// How far down a header or the first record may stand, under a title and notes.
pub(crate) const MOST_LINES_ABOVE: usize = 1000;

/// Whether it is blank, a ruled line, a row of empty cells or a fence of Markdown.
pub(crate) fn is_ruled(text: &str) -> bool {
    let is_mark = |it: char| it.is_whitespace() || "-=_*+:,;|\"".contains(it);
    text.trim_start().starts_with("```") || text.chars().all(is_mark)
}

/// A spreadsheet's errors are no comments: it puts them in the place of what it took for a formula.
pub(crate) fn is_comment(text: &str) -> bool {
    let is_error = |rest: &str| {
        ["NAME?", "VALUE!", "REF!", "N/A", "ERROR!"].iter().any(|it| rest.starts_with(it))
    };
    text.trim_start().strip_prefix('#').is_some_and(|rest| !is_error(rest))
}

pub(crate) fn is_filler(line: &str) -> bool {
    is_comment(line) || is_ruled(line)
}

/// A line as it was before a spreadsheet put it in quotes, and empty cells beside it.
pub(crate) fn bare(line: &str) -> Cow<'_, str> {
    let line = line.trim_end_matches(|it: char| it.is_whitespace() || ",;".contains(it));
    let line = line.trim_start();
    match line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.trim().replace("\"\"", "\"").into(),
        None => line.into(),
    }
}

/// Spreadsheets may write 1 as `1.0`, `1,0` or `1E+00`.
pub(crate) fn whole_number(text: &str) -> Option<u8> {
    let number: f64 = text.replace(',', ".").parse().ok()?;
    Some(number as u8).filter(|&whole| f64::from(whole) == number)
}

/// A seat by its number, at a table of `count`.
pub(crate) fn numbered_seat(text: &str, count: usize) -> Result<Seat, String> {
    let seat = whole_number(text).and_then(|number| Seat::new(number.into(), count));
    seat.ok_or_else(|| format!("{} from 0 to {}", NotationError::new(text, "a seat"), count - 1))
}

/// A seat by its name or the name's first letter.
pub(crate) fn named_seat(text: &str, names: &[&str]) -> Option<Seat> {
    let is_meant = |name: &str| name.eq_ignore_ascii_case(text.trim());
    let place = names.iter().position(|name| is_meant(name) || name.get(..1).is_some_and(is_meant));
    Seat::new(place?, names.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_in_range_are_seats() {
        for text in ["2", "2.0", "2,00", "2E+00"] {
            assert_eq!(numbered_seat(text, 3).map(Seat::index), Ok(2), "{text}");
        }
        for text in ["", "3", "-1", "1.5", "0,1", "258", "NaN", "inf"] {
            assert!(numbered_seat(text, 3).unwrap_err().ends_with("not a seat from 0 to 2"));
        }
    }
}
