//! Hands on the games of any file that `replay` reads, each as a log.

use std::io::{self, Read};
use std::path::Path;

use ggzbot_core::records::LoggedGame;
use ggzbot_core::records::report::GameReport;
use ggzbot_formats::text_file;
use serde_json::{Map, Value};

use super::{Receiver, Replay, ReplayError, Selection, follow_source};
use crate::catalog::Catalog;

/// After so many damaged games, the rest is taken to be something else.
const MOST_ERRORS: usize = 1000;
const FIRST_ERRORS: usize = 4;

/// What a file has beside its games.
#[derive(Default)]
pub(crate) struct Remarks {
    /// `None` if the file holds none that we know.
    pub game: Option<String>,
    pub preface: Vec<String>,
    /// Each is safe to print.
    pub errors: Vec<String>,
}

impl Remarks {
    /// The first errors, and the last, which may say why the file was not read to its end.
    pub(crate) fn brief_errors(&self) -> impl Iterator<Item = String> {
        let (first, rest) = self.errors.split_at(self.errors.len().min(FIRST_ERRORS));
        let between = (rest.len() > 1).then(|| format!("... {} more ...", rest.len() - 1));
        first.iter().cloned().chain(between).chain(rest.last().cloned())
    }
}

/// Is given the name of the game, and one that was played.
type Sink<'a> = &'a mut dyn FnMut(&str, LoggedGame) -> Result<(), ReplayError>;

struct Collector<'a> {
    catalog: &'a Catalog,
    facts: Map<String, Value>,
    remarks: Remarks,
    sink: Sink<'a>,
    has_game: bool,
}

/// Damage is among the remarks. It is an error only where nothing comes before it.
pub(crate) fn follow_games(
    source: impl Read + 'static,
    catalog: &Catalog,
    selection: Selection<'_>,
    mut sink: impl FnMut(&str, LoggedGame) -> Result<(), ReplayError>,
) -> Result<Remarks, ReplayError> {
    let (facts, remarks, has_game) = Default::default();
    let mut collector = Collector { catalog, facts, remarks, sink: &mut sink, has_game };
    let followed = follow_source(source, Replay { catalog, selection, receiver: &mut collector });
    let Collector { mut remarks, has_game, .. } = collector;
    match followed {
        Err(flaw @ ReplayError::Flaw { .. }) if has_game || !remarks.errors.is_empty() => {
            remarks.errors.push(flaw.to_string());
        }
        other => other?,
    }
    Ok(remarks)
}

/// Why not all games of a file could be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadGamesError {
    /// The file cannot be opened or read.
    #[error("cannot read it: {0}")]
    Unreadable(io::Error),
    /// It is of no known kind, or these games of it are damaged. All others have been given.
    #[error("{}", .0.join("\n"))]
    Damaged(Vec<String>),
}

/// Reads any file that `ggzbot replay` takes. `sink` is given each game with the name of what is
/// played, and says whether to go on.
pub fn read_games(
    catalog: &Catalog,
    path: &Path,
    mut sink: impl FnMut(&str, LoggedGame) -> bool,
) -> Result<(), ReadGamesError> {
    let source = text_file::open(path).map_err(ReadGamesError::Unreadable)?;
    let take = |name: &str, game| match sink(name, game) {
        true => Ok(()),
        false => Err(ReplayError::Output(io::ErrorKind::BrokenPipe.into())),
    };
    match follow_games(source, catalog, Selection::default(), take) {
        Ok(remarks) if remarks.errors.is_empty() => Ok(()),
        Ok(remarks) => Err(ReadGamesError::Damaged(remarks.brief_errors().collect())),
        Err(ReplayError::Output(_)) => Ok(()),
        Err(ReplayError::Unreadable(error)) => Err(ReadGamesError::Unreadable(error)),
        Err(error) => Err(ReadGamesError::Damaged(vec![error.to_string()])),
    }
}

impl Collector<'_> {
    fn names(&self, game: &Value) -> Vec<String> {
        let seats = self
            .remarks
            .game
            .iter()
            .flat_map(|name| self.catalog.game(name))
            .map(|game| game.seats())
            .sum();
        let fact = |key| self.facts.get(key).unwrap_or(&Value::Null);
        // A capture names its own player, and counts seats round the table.
        let own = fact("seat").as_u64().zip(fact("viewpoint").as_str());
        let first = game["first_seat"].as_u64().unwrap_or(0);
        let name = |seat: usize| {
            let at_table = (first + seat as u64) % seats as u64;
            let colour = ["black", "white"].get(seat).filter(|colour| game[colour].is_number());
            let by_colour =
                colour.map(|&colour| game[format!("{colour}_player")].as_str().unwrap_or(colour));
            let recorded = own
                .filter(|&(own, _)| own == at_table)
                .map(|(_, name)| name.trim_end_matches("/game"));
            let given = recorded.or(game["players"][seat].as_str()).or(by_colour);
            given.filter(|name| !name.is_empty()).map_or(format!("seat {at_table}"), str::to_owned)
        };
        (0..seats).map(name).collect()
    }
}

impl<'a> Receiver<'a> for Collector<'_> {
    fn introduce(&mut self, facts: Map<String, Value>, preface: Vec<String>) {
        self.remarks.game = facts.get("game").and_then(Value::as_str).map(str::to_owned);
        (self.facts, self.remarks.preface) = (facts, preface);
    }

    fn game(&mut self, number: u64, _: &str, report: GameReport) -> Result<(), ReplayError> {
        let names = self.names(&report.json);
        let (Some(name), Some(log)) = (&self.remarks.game, report.log) else { return Ok(()) };
        self.has_game = true;
        (self.sink)(name, LoggedGame { number, names, log })
    }

    fn damaged(&mut self, flaw: ReplayError) -> Result<(), ReplayError> {
        if self.remarks.errors.len() == MOST_ERRORS || !matches!(flaw, ReplayError::Flaw { .. }) {
            return Err(flaw);
        }
        self.remarks.errors.push(flaw.to_string());
        Ok(())
    }

    fn unfinished(&mut self, _: ReplayError) -> Result<(), ReplayError> {
        Ok(())
    }
}
