//! Reading a file of records into games that a program can step through.

use ggzbot_formats::text::Escaped;

use super::format::{Notes, Record, RecordFormat, Records, numbered_lines};
use super::observers::{ReplayObservers, Turn};
use super::report::GameReport;
use crate::{Game, Outcome};

/// One game of a file, as far as it follows the rules.
pub struct RecordedGame<G: Game> {
    /// The line at which it starts, in a text.
    pub line: Option<usize>,
    /// The players' actions in order, each with what its seat knew.
    pub turns: Vec<Turn<G>>,
    /// The result by our rules; `None` if the record stops before the end.
    pub outcome: Option<Outcome>,
    /// Its transcript.
    pub report: GameReport,
    /// Its title, and how it departs from the rules, if it does.
    pub notes: Notes,
}

/// A record that cannot be read. The others of its file are not affected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .line.map(|line| format!("line {line}: ")).unwrap_or_default(), Escaped(.cause))]
pub struct RecordError {
    /// The line at which it starts, in a text.
    pub line: Option<usize>,
    /// What is wrong with it.
    pub cause: String,
}

impl<G: Game> RecordFormat<G> {
    /// The games of a file, which is binary or text in UTF-8. Each is followed when the iterator
    /// reaches it. `None` if the file is in none of this game's formats.
    pub fn games<'a>(
        &self,
        file: &'a [u8],
    ) -> Option<impl Iterator<Item = Result<RecordedGame<G>, RecordError>> + use<'a, G>> {
        Some(self.records(file)?.map(|Record { line, play }| {
            let error = |cause| RecordError { line, cause };
            let mut observers = ReplayObservers::recording(&G::Rules::default());
            let notes = play(&mut observers).map_err(error)?;
            let (turns, outcome) = observers.take_recording();
            let report = observers.finish().map_err(|contradiction| error(contradiction.0))?;
            Ok(RecordedGame { line, turns, outcome, report, notes })
        }))
    }

    fn records<'a>(&self, file: &'a [u8]) -> Option<Records<'a, G>> {
        if let Some(binary) = &self.binary
            && file.first_chunk().is_some_and(binary.recognises)
        {
            return Some((binary.read)(file));
        }
        let text = String::from_utf8_lossy(file);
        let lines: Vec<_> = numbered_lines(text.trim_start_matches('\u{feff}')).collect();
        let is_recognised = lines.iter().any(|(_, line)| (self.recognises)(line));
        is_recognised.then(|| (self.read)(Box::new(lines.into_iter())))
    }
}
