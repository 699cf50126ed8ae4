//! Follows captures and game records, checking every step.

mod archive;
mod capture;
mod lobby_log;
mod module_log;
mod printer;
mod stored_match;

use std::io::{self, Cursor, Read};
use std::path::Path;

use serde_json::Value;

pub(crate) use printer::{Advice, Printer};

use crate::catalog::{Catalog, CatalogError};
use crate::game::archive::HEAD;
use crate::game::text::Inert;
use crate::game::{Seat, SeatSet};
use crate::text_file::{self, Line, Lines, json_problem};

/// What to follow in a file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Selection<'a> {
    /// A capture's connection, or else a seat.
    pub viewpoint: Option<&'a str>,
    /// One game, by its number.
    pub game: Option<u64>,
    /// A strategy that gives its opinion on each choice.
    pub adviser: Option<&'a str>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayError {
    #[error("cannot read it: {0}")]
    Unreadable(io::Error),
    /// The selection names something that the file does not have.
    #[error("{}", Inert(.0))]
    NotThere(String),
    #[error(transparent)]
    Catalog(#[from] CatalogError),
    /// The file is damaged or breaks the rules.
    #[error("{}{}", .line.map(|line| format!("line {line}: ")).unwrap_or_default(), Inert(.cause))]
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
    let whole = Cursor::new(head).chain(file);
    let followed = match binary {
        Some(game) => archive::follow_bytes(whole, game, selection, &mut printer),
        None => follow_text(Lines::new(whole), catalog, selection, &mut printer),
    };
    match &followed {
        Ok(()) => printer.end(None)?,
        Err(ReplayError::Flaw { line, cause }) => printer.end(Some((*line, cause)))?,
        Err(_) => {}
    }
    followed
}

fn follow_text(
    mut lines: Lines,
    catalog: &Catalog,
    selection: Selection<'_>,
    printer: &mut Printer<'_>,
) -> Result<(), ReplayError> {
    match lines.next().map_err(|error| flaw(error).at(&lines))? {
        Some(line) if line.text.starts_with('{') => {
            follow_ours(&line, lines, catalog, selection, printer)
        }
        Some(line) => archive::follow_text(line, lines, catalog, selection, printer),
        None => Err(flaw("the file is empty")),
    }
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
    if header.get("match").is_some() {
        stored_match::follow(header, lines, catalog, selection, printer)
    } else if header.get("capture").is_some() {
        capture::follow(header, &mut lines, catalog, selection, printer).map_err(|e| e.at(&lines))
    } else {
        Err(flaw("this is neither a capture nor a match file").at(&lines))
    }
}

fn json<T: serde::de::DeserializeOwned>(line: &Line) -> Result<T, ReplayError> {
    serde_json::from_str(&line.text).map_err(|error| flaw(json_problem(line, &error)))
}

fn next_json<T: serde::de::DeserializeOwned>(lines: &mut Lines) -> Result<Option<T>, ReplayError> {
    lines.next().map_err(flaw)?.as_ref().map(json).transpose()
}

fn advised_seats(viewpoint: Option<&str>, seats: usize) -> Result<SeatSet, ReplayError> {
    let Some(text) = viewpoint else { return Ok(SeatSet::all(seats)) };
    let seat = text.parse().ok().and_then(|number| Seat::new(number, seats));
    let problem = || format!("a viewpoint in this file is a seat, from 0 to {}", seats - 1);
    seat.map(SeatSet::only).ok_or_else(|| ReplayError::NotThere(problem()))
}
