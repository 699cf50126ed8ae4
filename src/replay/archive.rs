//! Follows a file of another program's records. A bad line spoils no other.

use serde_json::{Map, json};

use super::{Printer, ReplayError, Selection, advised_seats, flaw};
use crate::catalog::{AnyGame, Catalog};
use crate::game::account::Account;
use crate::game::archive::Notes;
use crate::game::text::Inert;
use crate::text_file::{Line, Lines};

/// How far down the first record may stand, under a title and notes.
const MOST_LINES_ABOVE: usize = 50;
/// After so many bad lines in a row, the rest is taken to be something else.
const MOST_FLAWS_IN_A_ROW: usize = 1000;

/// `first` is the line that `lines` gave last.
pub(super) fn follow(
    first: Line,
    mut lines: Lines,
    catalog: &Catalog,
    selection: Selection<'_>,
    printer: &mut Printer<'_>,
) -> Result<(), ReplayError> {
    let (game, mut waiting) = find_game(first, &mut lines, catalog)?;
    let reteller = game.reteller(selection.adviser)?;
    let advised = advised_seats(selection.viewpoint, game.seats())?;
    printer.introduce(Map::from_iter([("game".to_owned(), json!(game.name()))]), Vec::new());
    let (mut number, mut first_flaw, mut flaws, mut in_a_row) = (0, None, 0, 0);
    while let Some((line, text)) = next_record(&mut waiting, &mut lines)? {
        number += 1;
        if selection.game.is_some_and(|wanted| wanted != number) {
            continue;
        }
        let (mut account, notes) = reteller.retell(&text, advised).unwrap_or_else(unreadable);
        let Notes { title, facts, postscript, dissent } = notes;
        account.text += &postscript;
        if let Some(fields) = account.json.as_object_mut() {
            fields.extend(facts);
            fields.extend([("number".to_owned(), json!(number)), ("line".to_owned(), json!(line))]);
            fields.extend(dissent.iter().map(|cause| ("error".to_owned(), json!(cause))));
        }
        in_a_row = if dissent.is_some() { in_a_row + 1 } else { 0 };
        if let Some(cause) = dissent {
            account.text += &format!("Error: {}\n", Inert(&cause));
            (flaws, first_flaw) = (flaws + 1, first_flaw.or(Some((line, cause))));
        }
        printer.game(format!("Game {number}, line {line}. {title}").trim_end(), account)?;
        if selection.game.is_some() || in_a_row == MOST_FLAWS_IN_A_ROW {
            break;
        }
    }
    if let Some(wanted) = selection.game.filter(|&wanted| wanted > number) {
        return Err(ReplayError::NotThere(format!("it has no game {wanted}")));
    }
    let more = match (flaws, in_a_row) {
        (..=1, _) => String::new(),
        (_, MOST_FLAWS_IN_A_ROW) => {
            format!("; stopped at line {}, after {in_a_row} bad lines in a row", lines.number())
        }
        _ => format!("; {flaws} lines have errors"),
    };
    first_flaw.map_or(Ok(()), |(line, cause)| Err(ReplayError::Flaw { line, cause: cause + &more }))
}

/// Lines with their numbers, the last first.
type Waiting = Vec<(usize, String)>;

/// The game whose records the file holds, and the lines that were read to find that out. A title
/// above the records is left out, but not a line that may be a damaged record.
fn find_game<'a>(
    first: Line,
    lines: &mut Lines,
    catalog: &'a Catalog,
) -> Result<(&'a dyn AnyGame, Waiting), ReplayError> {
    if ["\u{1f}\u{fffd}", "BZh9", "PK\u{3}\u{4}", "\u{fffd}7zXZ"]
        .iter()
        .any(|it| first.text.starts_with(it))
    {
        return Err(flaw("the file is compressed; unpack it first"));
    }
    let (start, mut line, mut waiting) = (lines.number(), Some(first), Waiting::new());
    while let Some(Line { text, .. }) = line.filter(|_| lines.number() <= start + MOST_LINES_ABOVE)
    {
        let game = catalog.games().find(|game| game.recognises(&text));
        if game.is_some() || text.contains(']') {
            waiting.insert(0, (lines.number(), text));
        }
        if let Some(game) = game {
            return Ok((game, waiting));
        }
        line = lines.next().map_err(|error| flaw(error).at(lines))?;
    }
    let cause = "this is neither a capture, a match file nor a file of game records".to_owned();
    Err(ReplayError::Flaw { line: start, cause })
}

fn next_record(
    waiting: &mut Waiting,
    lines: &mut Lines,
) -> Result<Option<(usize, String)>, ReplayError> {
    loop {
        let record = match waiting.pop() {
            None => lines
                .next()
                .map_err(|error| flaw(error).at(lines))?
                .map(|it| (lines.number(), it.text)),
            record => record,
        };
        let is_filler =
            |text: &str| text.starts_with('#') || text.chars().all(|it| "-=_*`".contains(it));
        if record.as_ref().is_none_or(|(_, text)| !is_filler(text)) {
            return Ok(record);
        }
    }
}

/// Keeps the line's place among the games.
fn unreadable(cause: String) -> (Account, Notes) {
    let account =
        Account { text: String::new(), json: json!({}), is_finished: true, decisions: Vec::new() };
    (account, Notes { dissent: Some(cause), ..Notes::default() })
}
