//! Gathers the games of any file that `replay` reads.

use std::io::Read;

use ggzbot_core::records::report::GameReport;
use serde_json::{Map, Value};

use crate::catalog::Catalog;
use crate::judging::LoggedGame;
use crate::replay::{self, Receiver, Replay, ReplayError, Selection};

/// The games are held in memory, and so many would take days to judge.
const MOST_GAMES: usize = 20_000;
/// After so many damaged games, the rest is taken to be something else.
const MOST_ERRORS: usize = 1000;
const FIRST_ERRORS: usize = 4;

#[derive(Default)]
pub(crate) struct Collection {
    /// `None` if the file holds none that we know.
    pub game: Option<String>,
    pub games: Vec<LoggedGame>,
    pub preface: Vec<String>,
    /// Each is safe to print.
    pub errors: Vec<String>,
}

impl Collection {
    /// The first errors, and the last, which may say why the file was not read to its end.
    pub(crate) fn brief_errors(&self) -> impl Iterator<Item = String> {
        let (first, rest) = self.errors.split_at(self.errors.len().min(FIRST_ERRORS));
        let between = (rest.len() > 1).then(|| format!("... {} more ...", rest.len() - 1));
        first.iter().cloned().chain(between).chain(rest.last().cloned())
    }
}

struct Collector<'a> {
    catalog: &'a Catalog,
    facts: Map<String, Value>,
    collection: Collection,
}

/// Damage is noted in the collection. It is an error only where nothing comes before it.
pub(crate) fn collect(
    source: impl Read + 'static,
    catalog: &Catalog,
    selection: Selection<'_>,
) -> Result<Collection, ReplayError> {
    let mut collector = Collector { catalog, facts: Map::new(), collection: Collection::default() };
    let followed =
        replay::follow_source(source, Replay { catalog, selection, receiver: &mut collector });
    let mut collection = collector.collection;
    let has_begun = !collection.games.is_empty() || !collection.errors.is_empty();
    match followed {
        Err(flaw @ ReplayError::Flaw { .. }) if has_begun => {
            collection.errors.push(flaw.to_string())
        }
        other => other?,
    }
    Ok(collection)
}

impl Collector<'_> {
    fn names(&self, game: &Value) -> Vec<String> {
        let seats = self
            .collection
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
        self.collection.game = facts.get("game").and_then(Value::as_str).map(str::to_owned);
        (self.facts, self.collection.preface) = (facts, preface);
    }

    fn game(&mut self, number: u64, _: &str, report: GameReport) -> Result<(), ReplayError> {
        if self.collection.games.len() == MOST_GAMES {
            let problem =
                format!("it has more than {MOST_GAMES} games; pick one with --game, or split it");
            return Err(ReplayError::NotThere(problem));
        }
        let names = self.names(&report.json);
        self.collection.games.extend(report.log.map(|log| LoggedGame { number, names, log }));
        Ok(())
    }

    fn damaged(&mut self, flaw: ReplayError) -> Result<(), ReplayError> {
        if self.collection.errors.len() == MOST_ERRORS || !matches!(flaw, ReplayError::Flaw { .. })
        {
            return Err(flaw);
        }
        self.collection.errors.push(flaw.to_string());
        Ok(())
    }

    fn unfinished(&mut self, _: ReplayError) -> Result<(), ReplayError> {
        Ok(())
    }
}
