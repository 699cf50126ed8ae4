//! Follows captures and game records, checking every step.

mod capture;
mod lobby_log;
mod show;

use std::io;
use std::path::Path;

use serde_json::{Map, Value};

pub(crate) use show::Advice;

use crate::catalog::{Catalog, CatalogError};
use crate::game::account::Account;
use crate::game::text::Inert;
use crate::text_file::{Lines, json_problem};

/// What to follow in a file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Selection<'a> {
    /// A capture's connection; by default the first that carries a game.
    pub viewpoint: Option<&'a str>,
    /// A strategy that gives its opinion on each choice.
    pub adviser: Option<&'a str>,
}

/// A call that cannot be carried out, whatever the file holds.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayError {
    #[error("cannot read it: {0}")]
    Unreadable(#[from] io::Error),
    #[error("{}", Inert(.0))]
    NotThere(String),
    #[error(transparent)]
    Catalog(#[from] CatalogError),
}

/// Where a file is damaged or breaks the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {}", Inert(.cause))]
pub(crate) struct Flaw {
    pub line: usize,
    pub cause: String,
}

enum Stop {
    Error(ReplayError),
    Flaw(String),
}

impl<E: Into<ReplayError>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// A file, as far as it could be followed.
#[derive(Default)]
pub(crate) struct Replay {
    /// The JSON fields beside the games.
    facts: Map<String, Value>,
    /// What a person reads before the games.
    preface: Vec<String>,
    /// With the numbers by which they are shown.
    games: Vec<(u64, Account)>,
    pub flaw: Option<Flaw>,
}

pub(crate) fn follow(
    path: &Path,
    catalog: &Catalog,
    selection: Selection<'_>,
) -> Result<Replay, ReplayError> {
    let (mut lines, mut replay) = (Lines::open(path)?, Replay::default());
    let followed = next_json::<Value>(&mut lines).and_then(|header| match header {
        None => Err(Stop::Flaw("the file is empty".to_owned())),
        Some(header) if header.get("capture").is_some() => {
            capture::follow(header, &mut lines, catalog, selection, &mut replay)
        }
        Some(_) => Err(Stop::Flaw("this is neither a capture nor a match file".to_owned())),
    });
    match followed {
        Ok(()) => {}
        Err(Stop::Flaw(cause)) => replay.flaw = Some(Flaw { line: lines.number().max(1), cause }),
        Err(Stop::Error(error)) => return Err(error),
    }
    Ok(replay)
}

fn next_json<T: serde::de::DeserializeOwned>(lines: &mut Lines) -> Result<Option<T>, Stop> {
    let Some(line) = lines.next().map_err(|error| Stop::Flaw(error.to_string()))? else {
        return Ok(None);
    };
    serde_json::from_str(&line.text)
        .map(Some)
        .map_err(|error| Stop::Flaw(json_problem(&line, &error)))
}
