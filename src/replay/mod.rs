//! Follows captures and game records, checking every step.

mod archive;
mod capture;
mod clients;
mod export;
mod lobby_log;
mod module_log;
mod packets;
mod printer;
mod saved;
mod stored_match;
mod trace;

use std::fmt::Display;
use std::io;
use std::io::{Cursor, Read};
use std::path::Path;

use ggzbot_core::records::format::HEAD;
use ggzbot_core::records::report::GameReport;
use ggzbot_core::rules::RuleMap;
use ggzbot_core::{SeatSet, numbered_seat};
use ggzbot_formats::text::{Escaped, join};
use ggzbot_formats::text_file;
use ggzbot_formats::text_file::{Line, Lines, json_problem};
use ggzbot_formats::written::MOST_LINES_ABOVE;
use ggzbot_ggz::capture::Header;
pub(crate) use printer::{Advice, Printer};
pub(crate) use saved::SavedHeader;
use serde_json::{Map, Value};

use crate::catalog::{AnyGame, Catalog, CatalogError};
use crate::rerun::Rerunner;

/// What to follow in a file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Selection<'a> {
    /// A capture's connection, or else a seat.
    pub viewpoint: Option<&'a str>,
    /// One game, by its number.
    pub game: Option<u64>,
    /// A strategy that gives its opinion on each choice.
    pub adviser: Option<&'a str>,
    /// Whether to print every message of a capture.
    pub trace: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayError {
    #[error("cannot read it: {0}")]
    Unreadable(io::Error),
    /// The selection names something that the file does not have.
    #[error("{}", Escaped(.0))]
    NotThere(String),
    #[error(transparent)]
    Catalog(#[from] CatalogError),
    /// The file is damaged or breaks the rules.
    #[error("{}{}", .line.map(|line| format!("line {line}: ")).unwrap_or_default(), Escaped(.cause))]
    Flaw { line: Option<usize>, cause: String },
    #[error("cannot write the results: {0}")]
    Output(#[from] io::Error),
}

/// A flaw whose line is filled in by [`ReplayError::at`].
fn flaw(cause: impl ToString) -> ReplayError {
    ReplayError::Flaw { line: Some(1), cause: cause.to_string() }
}

impl ReplayError {
    fn at(self, lines: &Lines) -> Self {
        match self {
            Self::Flaw { cause, .. } => Self::Flaw { line: Some(lines.number().max(1)), cause },
            other => other,
        }
    }
}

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
    let binary =
        head.first_chunk().and_then(|it| catalog.games().find(|game| game.recognises_bytes(it)));
    let is_packets = packets::is_packet_file(&head);
    let whole = Cursor::new(head).chain(file);
    let followed = match binary {
        _ if is_packets => capture::follow_packets(whole, catalog, selection, &mut printer),
        Some(game) => check_no_traffic(selection, &printer)
            .and_then(|()| archive::follow_bytes(whole, game, selection, &mut printer)),
        None => follow_text(Lines::new(whole), catalog, selection, &mut printer),
    };
    match &followed {
        Ok(()) => printer.end(None)?,
        Err(ReplayError::Flaw { line, cause }) => printer.end(Some((*line, cause)))?,
        Err(_) => {}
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
    while let Some(line) = lines.next().map_err(|error| flaw(error).at(&lines))? {
        if line.is_json() {
            return follow_ours(&line, lines, catalog, selection, printer);
        }
        start.get_or_insert(lines.number());
        let game = catalog.games().find(|game| game.recognises(&line.text));
        if game.is_some() || archive::may_be_damaged(&line.text) {
            read.push(archive::numbered(line, &lines));
        }
        if let Some(game) = game {
            check_no_traffic(selection, printer)?;
            return archive::follow_text(read, lines, game, selection, printer);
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
    let header = Lines::open(path).ok().and_then(|mut it| next_json::<Header>(&mut it).ok()?);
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

fn json<T: serde::de::DeserializeOwned>(line: &Line) -> Result<T, ReplayError> {
    serde_json::from_str(&line.text).map_err(|error| flaw(json_problem(line, &error)))
}

fn next_json<T: serde::de::DeserializeOwned>(lines: &mut Lines) -> Result<Option<T>, ReplayError> {
    lines.next_record().map_err(flaw)?.as_ref().map(json).transpose()
}

fn advised_seats(viewpoint: Option<&str>, seats: usize) -> Result<SeatSet, ReplayError> {
    let Some(text) = viewpoint else { return Ok(SeatSet::all(seats)) };
    let seat = numbered_seat(text, seats).map(SeatSet::only);
    seat.map_err(|problem| ReplayError::NotThere(format!("--viewpoint: {problem}")))
}

/// The rules come from the file, so a bad one is the file's flaw.
fn rerunner(
    game: &dyn AnyGame,
    rules: &RuleMap,
    adviser: Option<&str>,
) -> Result<Box<dyn Rerunner>, ReplayError> {
    game.rerunner(rules, adviser).map_err(|error| match error {
        CatalogError::Rule(_) => flaw(error),
        _ => error.into(),
    })
}

fn no_game(number: u64) -> ReplayError {
    ReplayError::NotThere(format!("it has no game {number}"))
}

fn facts<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Map<String, Value> {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn add_facts(account: &mut GameReport, facts: Map<String, Value>) {
    if let Some(fields) = account.json.as_object_mut() {
        fields.extend(facts);
    }
}

fn title(number: u64, players: &[impl Display]) -> String {
    let seats = players.iter().enumerate().map(|(seat, name)| format!("{name} in seat {seat}"));
    format!("Game {number}: {}", join(seats, ", "))
}
