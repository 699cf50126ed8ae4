//! Follows captures and game records, checking every step.

mod capture;
mod clients;
mod error;
mod export;
mod json_lines;
mod lobby_log;
mod logged;
mod module_log;
mod packets;
mod printer;
mod receiver;
mod records;
mod saved;
mod selection;
mod stored_game;
mod stored_match;
mod trace;

use std::io::{Cursor, Read};
use std::path::Path;

pub(crate) use error::ReplayError;
use error::{Result, flaw, no_game};
use ggzbot_core::records::format::HEAD;
use ggzbot_formats::text_file::{self, Line, Lines};
use ggzbot_formats::written::MOST_LINES_ABOVE;
use ggzbot_ggz::capture::Header;
use json_lines::{json, next_json};
pub use logged::{ReadGamesError, read_games};
pub(crate) use logged::{Remarks, follow_games};
pub(crate) use printer::{Advice, Printer};
pub(crate) use receiver::Receiver;
pub(crate) use saved::SavedHeader;
use selection::advised_seats;
pub(crate) use selection::{Replay, Selection};
use serde_json::Value;
use stored_game::{add_facts, facts, rerunner, title};

/// Prints the file as far as it can be followed.
pub(crate) fn follow(path: &Path, replay: Replay) -> Result {
    // The file is opened only once, since it may be a pipe.
    let file = text_file::open(path).map_err(ReplayError::Unreadable)?;
    follow_source(file, replay)
}

pub(crate) fn follow_source(mut file: impl Read + 'static, mut replay: Replay) -> Result {
    let mut head = Vec::new();
    (&mut file).take(HEAD as u64).read_to_end(&mut head).map_err(ReplayError::Unreadable)?;
    let binary = head
        .first_chunk()
        .and_then(|head| replay.catalog.replay_games().find(|game| game.recognises_bytes(head)));
    let is_packets = packets::is_packet_file(&head);
    let whole = Cursor::new(head).chain(file);
    let followed = match binary {
        _ if is_packets => capture::follow_packets(whole, &mut replay),
        Some(game) => check_no_traffic(&mut replay)
            .and_then(|()| records::follow_bytes(whole, game, &mut replay)),
        None => follow_text(Lines::new(whole), &mut replay),
    };
    if matches!(followed, Ok(()) | Err(ReplayError::Flaw { .. })) {
        replay.receiver.end(followed.as_ref().err())?;
    }
    followed
}

/// The first line of a known kind says what the file holds. A title above it is left out.
fn follow_text(mut lines: Lines, replay: &mut Replay) -> Result {
    let (mut start, mut read) = (None, Vec::new());
    while let Some(line) = lines.next_line().map_err(|error| flaw(error).at(&lines))? {
        if line.is_json() {
            return follow_ours(&line, lines, replay);
        }
        start.get_or_insert(lines.number());
        let game = replay.catalog.replay_games().find(|game| game.recognises(&line.text));
        if game.is_some() || records::may_be_damaged(&line.text) {
            read.push(records::numbered(line, &lines));
        }
        if let Some(game) = game {
            check_no_traffic(replay)?;
            return records::follow_text(read, lines, game, replay);
        } else if lines.number() >= MOST_LINES_ABOVE {
            break;
        }
    }
    let cause = "this is neither a capture, a match file nor a file of game records".to_owned();
    Err(start.map_or(flaw("the file is empty"), |_| ReplayError::Flaw { line: start, cause }))
}

/// A format of our own, whose `first` line says which.
fn follow_ours(first: &Line, mut lines: Lines, replay: &mut Replay) -> Result {
    let header: Value = json(first).map_err(|error| error.at(&lines))?;
    if header.get("capture").is_some() {
        return capture::follow_lines(header, &mut lines, replay);
    }
    check_no_traffic(replay)?;
    if header.get("match").is_some() {
        stored_match::follow(header, lines, replay)
    } else if header.get("saved").is_some() {
        saved::follow(header, &mut lines, replay).map_err(|e| e.at(&lines))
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
fn check_no_traffic(replay: &mut Replay) -> Result {
    if replay.selection.trace || replay.receiver.export().is_some() {
        let problem = "it is no capture, so it has no messages to trace or export";
        return Err(ReplayError::NotThere(problem.to_owned()));
    }
    Ok(())
}
