//! Follows a file of another program's records. A bad record spoils no other.

use std::io::Read;

use serde_json::{Map, json};

use super::{Printer, ReplayError, Selection, advised_seats, flaw};
use crate::catalog::{AnyGame, Catalog};
use crate::game::account::Account;
use crate::game::archive::{Notes, Source};
use crate::game::text::Inert;
use crate::text_file::{Line, Lines, read_bytes};

/// How far down the first record may stand, under a title and notes.
const MOST_LINES_ABOVE: usize = 50;
/// After so many bad records in a row, the rest is taken to be something else.
const MOST_FLAWS_IN_A_ROW: usize = 1000;
const LARGEST_BINARY_FILE: usize = 64 << 20;

/// `first` is the line that `lines` gave last.
pub(super) fn follow_text(
    first: Line,
    mut lines: Lines,
    catalog: &Catalog,
    selection: Selection<'_>,
    printer: &mut Printer<'_>,
) -> Result<(), ReplayError> {
    let (game, read) = find_game(first, &mut lines, catalog)?;
    let mut failure = None;
    let rest = std::iter::from_fn(|| match lines.next() {
        Ok(line) => line.map(|line| numbered(line, &lines)),
        Err(error) => {
            failure = Some(flaw(error).at(&lines));
            None
        }
    });
    let source = Source::Text(Box::new(read.into_iter().chain(rest.fuse())));
    let followed = follow(source, game, selection, printer);
    failure.map_or(followed, Err)
}

pub(super) fn follow_bytes(
    file: impl Read,
    game: &dyn AnyGame,
    selection: Selection<'_>,
    printer: &mut Printer<'_>,
) -> Result<(), ReplayError> {
    let bytes = read_bytes(file, LARGEST_BINARY_FILE).map_err(ReplayError::Unreadable)?;
    follow(Source::Bytes(&bytes), game, selection, printer)
}

fn follow(
    source: Source<'_>,
    game: &dyn AnyGame,
    selection: Selection<'_>,
    printer: &mut Printer<'_>,
) -> Result<(), ReplayError> {
    let advised = advised_seats(selection.viewpoint, game.seats())?;
    let stories = game.stories(source, selection.adviser, advised)?;
    printer.introduce(Map::from_iter([("game".to_owned(), json!(game.name()))]), Vec::new());
    let (mut number, mut first_flaw, mut flaws, mut in_a_row) = (0, None, 0, 0);
    for (line, retell) in stories {
        number += 1;
        if selection.game.is_some_and(|wanted| wanted != number) {
            continue;
        }
        let (mut account, notes) = retell().unwrap_or_else(unreadable);
        let Notes { title, facts, postscript, dissent, dissent_line } = notes;
        let place = dissent_line.map(|line| format!("line {line}: ")).unwrap_or_default();
        account.text += &postscript;
        if let Some(fields) = account.json.as_object_mut() {
            fields.extend(facts);
            fields.insert("number".to_owned(), json!(number));
            fields.extend(line.map(|line| ("line".to_owned(), json!(line))));
            fields.extend(
                dissent.iter().map(|cause| ("error".to_owned(), json!(place.clone() + cause))),
            );
        }
        in_a_row = if dissent.is_some() { in_a_row + 1 } else { 0 };
        if let Some(cause) = dissent {
            account.text += &format!("Error: {place}{}\n", Inert(&cause));
            (flaws, first_flaw) = (flaws + 1, first_flaw.or(Some((dissent_line.or(line), cause))));
        }
        let place = line.map(|line| format!(", line {line}")).unwrap_or_default();
        printer.game(format!("Game {number}{place}. {title}").trim_end(), account)?;
        if selection.game.is_some() || in_a_row == MOST_FLAWS_IN_A_ROW {
            break;
        }
    }
    if let Some(wanted) = selection.game.filter(|&wanted| wanted > number) {
        return Err(ReplayError::NotThere(format!("it has no game {wanted}")));
    }
    let more = match (flaws, in_a_row) {
        _ if number == 0 => {
            return Err(ReplayError::Flaw { line: None, cause: "it holds no game".into() });
        }
        (..=1, _) => String::new(),
        (_, MOST_FLAWS_IN_A_ROW) => {
            format!("; stopped at game {number}, after {in_a_row} bad ones in a row")
        }
        _ => format!("; {flaws} games have errors"),
    };
    first_flaw.map_or(Ok(()), |(line, cause)| Err(ReplayError::Flaw { line, cause: cause + &more }))
}

type NumberedLine = (usize, String);

/// `line` is the one that `lines` gave last.
fn numbered(line: Line, lines: &Lines) -> NumberedLine {
    (lines.number(), "\t".repeat(line.tabs) + &line.text)
}

/// The game whose records the file holds, and the lines that were read to find that out. A title
/// above the records is left out, but not a line that may be a damaged record.
fn find_game<'a>(
    first: Line,
    lines: &mut Lines,
    catalog: &'a Catalog,
) -> Result<(&'a dyn AnyGame, Vec<NumberedLine>), ReplayError> {
    if ["\u{1f}\u{2039}", "BZh9", "PK\u{3}\u{4}", "\u{fd}7zXZ"]
        .iter()
        .any(|it| first.text.starts_with(it))
    {
        return Err(flaw("the file is compressed; unpack it first"));
    }
    let (start, mut next, mut read) = (lines.number(), Some(first), Vec::new());
    while let Some(line) = next.filter(|_| lines.number() <= start + MOST_LINES_ABOVE) {
        let game = catalog.games().find(|game| game.recognises(&line.text));
        if game.is_some() || line.text.contains(']') {
            read.push(numbered(line, lines));
        }
        if let Some(game) = game {
            return Ok((game, read));
        }
        next = lines.next().map_err(|error| flaw(error).at(lines))?;
    }
    let cause = "this is neither a capture, a match file nor a file of game records".to_owned();
    Err(ReplayError::Flaw { line: Some(start), cause })
}

/// Keeps the record's place among the games.
fn unreadable(cause: String) -> (Account, Notes) {
    let account =
        Account { text: String::new(), json: json!({}), is_finished: true, decisions: Vec::new() };
    (account, Notes { dissent: Some(cause), ..Notes::default() })
}
