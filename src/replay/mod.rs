//! Follows captures and game records, checking every step.

mod capture;
mod clients;
mod error;
mod export;
mod json_lines;
mod lobby_log;
mod module_log;
mod packets;
mod printer;
mod records;
mod saved;
mod selection;
mod stored_game;
mod stored_match;
mod trace;

use std::io::{Cursor, Read};
use std::path::Path;

pub(crate) use error::ReplayError;
use error::{flaw, no_game};
use ggzbot_core::records::format::HEAD;
use ggzbot_formats::text_file;
use ggzbot_formats::text_file::{Line, Lines};
use ggzbot_formats::written::MOST_LINES_ABOVE;
use ggzbot_ggz::capture::Header;
use json_lines::{json, next_json};
pub(crate) use printer::{Advice, Printer};
pub(crate) use saved::SavedHeader;
pub(crate) use selection::Selection;
use selection::advised_seats;
use serde_json::Value;
use stored_game::{add_facts, facts, rerunner, title};

use crate::catalog::Catalog;

/// Prints the file as far as it can be followed.
pub(crate) fn follow(
    path: &Path,
    catalog: &Catalog,
    selection: Selection<'_>,
    printer: Printer<'_>,
) -> Result<(), ReplayError> {
    // The file is opened only once, since it may be a pipe.
    let file = text_file::open(path).map_err(ReplayError::Unreadable)?;
    follow_source(file, catalog, selection, printer)
}

pub(crate) fn follow_source(
    mut file: impl Read + 'static,
    catalog: &Catalog,
    selection: Selection<'_>,
    mut printer: Printer<'_>,
) -> Result<(), ReplayError> {
    let mut head = Vec::new();
    (&mut file).take(HEAD as u64).read_to_end(&mut head).map_err(ReplayError::Unreadable)?;
    let binary = head
        .first_chunk()
        .and_then(|head| catalog.replay_games().find(|game| game.recognises_bytes(head)));
    let is_packets = packets::is_packet_file(&head);
    let whole = Cursor::new(head).chain(file);
    let followed = match binary {
        _ if is_packets => capture::follow_packets(whole, catalog, selection, &mut printer),
        Some(game) => check_no_traffic(selection, &printer)
            .and_then(|()| records::follow_bytes(whole, game, selection, &mut printer)),
        None => follow_text(Lines::new(whole), catalog, selection, &mut printer),
    };
    if matches!(followed, Ok(()) | Err(ReplayError::Flaw { .. })) {
        printer.end(followed.as_ref().err())?;
    }
    followed
}

/// The first line of a known kind says what the file holds. A title above it is left out.
fn follow_text(
    mut lines: Lines,
    catalog: &Catalog,
    selection: Selection<'_>,
    printer: &mut Printer<'_>,
) -> Result<(), ReplayError> {
    let (mut start, mut read) = (None, Vec::new());
    while let Some(line) = lines.next_line().map_err(|error| flaw(error).at(&lines))? {
        if line.is_json() {
            return follow_ours(&line, lines, catalog, selection, printer);
        }
        start.get_or_insert(lines.number());
        let game = catalog.replay_games().find(|game| game.recognises(&line.text));
        if game.is_some() || records::may_be_damaged(&line.text) {
            read.push(records::numbered(line, &lines));
        }
        if let Some(game) = game {
            check_no_traffic(selection, printer)?;
            return records::follow_text(read, lines, game, selection, printer);
        } else if lines.number() >= MOST_LINES_ABOVE {
            break;
        }
    }
    let cause = "this is neither a capture, a match file nor a file of game records".to_owned();
    Err(start.map_or(flaw("the file is empty"), |_| ReplayError::Flaw { line: start, cause }))
}

/// A format of our own, whose `first` line says which.
fn follow_ours(
    first: &Line,
    mut lines: Lines,
    catalog: &Catalog,
    selection: Selection<'_>,
    printer: &mut Printer<'_>,
) -> Result<(), ReplayError> {
    let header: Value = json(first).map_err(|error| error.at(&lines))?;
    if header.get("capture").is_some() {
        return capture::follow_lines(header, &mut lines, catalog, selection, printer);
    }
    check_no_traffic(selection, printer)?;
    if header.get("match").is_some() {
        stored_match::follow(header, lines, catalog, selection, printer)
    } else if header.get("saved").is_some() {
        saved::follow(header, &mut lines, catalog, selection, printer).map_err(|e| e.at(&lines))
    } else {
        Err(flaw("this is neither a capture nor a match file nor a saved game").at(&lines))
    }
}

/// Whether a file was exported from packets, so that it can be made again.
pub(crate) fn is_export(path: &Path) -> bool {
    let header =
        Lines::open(path).ok().and_then(|mut lines| next_json::<Header>(&mut lines).ok()?);
    header.is_some_and(|header| header.scenario.starts_with(packets::SCENARIO))
}

/// For a file that is no capture.
fn check_no_traffic(selection: Selection<'_>, printer: &Printer<'_>) -> Result<(), ReplayError> {
    if selection.trace || printer.export.is_some() {
        let problem = "it is no capture, so it has no messages to trace or export";
        return Err(ReplayError::NotThere(problem.to_owned()));
    }
    Ok(())
}
