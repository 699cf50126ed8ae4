//! Games that other programs recorded.

use std::rc::Rc;

use serde_json::{Map, Value};

pub use super::observers::ReplayObservers;
use super::report::{Adviser, GameReport};
use crate::{Game, SeatSet, Seed};

/// How many of a file's first bytes show whether it is in a binary format.
pub const HEAD: usize = 16;

/// The lines of a text that are not blank, with their numbers. Only tabs are left at their start.
pub type NumberedLines<'a> = Box<dyn Iterator<Item = (usize, String)> + 'a>;
/// The records of a file, in order.
pub type Records<'a, G> = Box<dyn Iterator<Item = Record<G>> + 'a>;

/// Splits a text as the readers take it.
pub fn numbered_lines(text: &str) -> NumberedLines<'_> {
    let lines = text.lines().map(|line| line.trim_end().trim_start_matches(' ').to_owned());
    Box::new((1..).zip(lines).filter(|(_, line)| !line.is_empty()))
}

/// A game's own record formats.
pub struct RecordFormat<G: Game> {
    /// Whether a line starts a text in one of them.
    pub recognises: fn(&str) -> bool,
    /// Splits a text into its records.
    pub read: fn(NumberedLines<'_>) -> Records<'_, G>,
    /// The format that is not text, if there is one.
    pub binary: Option<Binary<G>>,
}

/// A binary record format.
pub struct Binary<G: Game> {
    /// Whether a file that starts so is in this format.
    pub recognises: fn(&[u8; HEAD]) -> bool,
    /// Splits a file into its records.
    pub read: fn(&[u8]) -> Records<'_, G>,
}

/// One game of a file, which may be damaged.
pub struct Record<G: Game> {
    /// Where it starts in a text.
    pub line: Option<usize>,
    /// Follows it, or says why that cannot be done.
    pub play: Playback<G>,
}

/// Plays a game by the default rules, and tells the observers what happens.
pub type Playback<G> = Box<dyn FnOnce(&mut ReplayObservers<G>) -> Result<Notes, String>>;

/// What a record says beside its events.
#[derive(Default)]
pub struct Notes {
    /// Which game it is, such as its players' names.
    pub title: String,
    /// JSON fields, beside the transcript's or in their place.
    pub facts: Map<String, Value>,
    /// Lines after the transcript, with no foreign text.
    pub postscript: String,
    /// How the record breaks the rules, or how its own result differs from ours.
    pub discrepancy: Option<String>,
    /// Where it does so, in a record of many lines.
    pub discrepancy_line: Option<usize>,
    /// Whether the discrepancy is only that the record stops before the end of its game.
    pub stops_early: bool,
}

impl Notes {
    /// Adds the fields of a JSON object to the facts.
    pub fn add_facts(&mut self, object: Value) {
        if let Value::Object(fields) = object {
            self.facts.extend(fields);
        }
    }
}

/// A file whose format has been recognised.
pub enum Source<'a> {
    /// A text.
    Text(NumberedLines<'a>),
    /// A binary file.
    Bytes(&'a [u8]),
}

/// A record with the game's types hidden: its line, and the work of following it.
pub type PendingReplay<'a> = (Option<usize>, Box<dyn FnOnce() -> Replayed + 'a>);
/// A game that has been followed, or why it could not be.
pub type Replayed = Result<(GameReport, Notes), String>;
/// The records of a file, with the game's types hidden.
pub type PendingReplays<'a> = Box<dyn Iterator<Item = PendingReplay<'a>> + 'a>;

impl<G: Game> RecordFormat<G> {
    /// The records of a file. The adviser gives its opinion on the choices of the `advised` seats.
    pub fn replays<'a>(
        &self,
        source: Source<'a>,
        adviser: Option<Adviser<G>>,
        advised: SeatSet,
    ) -> PendingReplays<'a> {
        let records = match (source, &self.binary) {
            (Source::Text(lines), _) => (self.read)(lines),
            (Source::Bytes(bytes), Some(binary)) => (binary.read)(bytes),
            (Source::Bytes(_), None) => Box::new(std::iter::empty()),
        };
        let adviser = adviser.map(Rc::new);
        let pending = move |(deal, Record { line, play })| -> PendingReplay<'a> {
            let adviser = adviser.clone();
            (line, Box::new(move || replay(play, deal, adviser.as_deref(), advised)))
        };
        Box::new((1..).zip(records).map(pending))
    }
}

fn replay<G: Game>(
    play: Playback<G>,
    deal: u64,
    adviser: Option<&Adviser<G>>,
    advised: SeatSet,
) -> Replayed {
    // Fixed seeds, so that the advice on a record is the same each time.
    let seed = |seat: usize| Some(Seed::new(0).derive("seat", seat as u64));
    let mut observers = ReplayObservers::new(&G::Rules::default(), deal, adviser, advised, seed);
    let notes = play(&mut observers)?;
    let report = observers.finish().map_err(|contradiction| contradiction.0)?;
    Ok((report, notes))
}
