//! Reads a match file a game at a time, and checks that each is the one that is due.

use std::io;
use std::path::Path;

use ggzbot_formats::text::Escaped;
use ggzbot_formats::text_file::{Line, Lines, json_problem, read_header};
use serde_json::Value;

use super::{Schedule, Settings, VERSIONS};
use crate::matchup::record::GameRecord;

/// After damage, the next game is looked for among so many.
const MOST_SKIPPED: u64 = 1000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("cannot read it: {0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not a match file")]
    Foreign,
    #[error("line {line}: {}", Escaped(.cause))]
    Damaged { line: usize, cause: String },
}

pub(crate) struct Reader {
    pub settings: Settings,
    pub schedule: Schedule,
    pub lines: Lines,
    /// How many games have been read.
    pub count: u64,
    /// Whether the last line stops short, as a kill or a full disk leaves it.
    pub is_torn: bool,
    /// Whether games may be missing before the next.
    may_skip: bool,
    /// A line that has been read too early.
    ahead: Option<Line>,
}

impl Reader {
    /// How the first line begins.
    pub(super) const START: &str = "{\"match\":";

    /// `None` if the file has not even a whole first line.
    pub(crate) fn open(path: &Path) -> Result<Option<Self>, ReadError> {
        let mut lines = Lines::open(path)?;
        let Some(top) = lines.next_line()? else { return Ok(None) };
        let has_title = !top.is_json();
        let first = if has_title { lines.find_header()?.ok_or(ReadError::Foreign)? } else { top };
        let looks_like_ours =
            first.text.starts_with(Self::START) || Self::START.starts_with(&first.text);
        match serde_json::from_str::<Value>(&first.text) {
            Ok(header) if header.get("match").is_some() => Self::after(header, lines).map(Some),
            Err(error) if looks_like_ours && error.is_eof() && !first.is_ended && !has_title => {
                Ok(None)
            }
            Err(error) if looks_like_ours => Err(damaged(&lines, json_problem(&first, &error))),
            _ => Err(ReadError::Foreign),
        }
    }

    /// Goes on from a first line that has been read.
    pub(crate) fn after(header: Value, lines: Lines) -> Result<Self, ReadError> {
        let version = VERSIONS[usize::from(header["match"] != VERSIONS[0])];
        let settings: Settings =
            read_header(header, "match", version).map_err(|cause| damaged(&lines, cause))?;
        let unsound = |cause| damaged(&lines, format!("the settings are damaged: {cause}"));
        settings.check().map_err(unsound)?;
        let (schedule, (count, is_torn, may_skip, ahead)) =
            (Schedule::new(&settings), Default::default());
        Ok(Self { schedule, settings, lines, count, is_torn, may_skip, ahead })
    }

    /// Goes on after damage, with whichever later game comes next.
    pub(crate) fn resynchronize(&mut self) {
        self.may_skip = true;
    }

    pub(crate) fn next(&mut self) -> Result<Option<GameRecord>, ReadError> {
        let line =
            self.ahead.take().map_or_else(|| self.lines.next_record(), |line| Ok(Some(line)));
        let line = line.map_err(|error| damaged(&self.lines, error.to_string()))?;
        let Some(line) = line else { return Ok(None) };
        let record = match serde_json::from_str::<GameRecord>(&line.text) {
            Ok(record) => record,
            Err(_) if line.text.starts_with(Self::START) => {
                let cause = "another match file begins here; keep each shard in a file of its own";
                return Err(damaged(&self.lines, cause.to_owned()));
            }
            Err(error) => {
                let problem = damaged(&self.lines, json_problem(&line, &error));
                // Anything but the sound beginning of a record may be someone's own work.
                let is_beginning = error.is_eof() && line.text.starts_with('{');
                match is_beginning.then(|| self.lines.next_line()) {
                    Some(Ok(None)) => self.is_torn = true,
                    Some(Ok(next)) => self.ahead = next.filter(Line::is_json),
                    _ => {}
                }
                return if self.is_torn { Ok(None) } else { Err(problem) };
            }
        };
        let is_due = |count: &u64| self.schedule.scheduled_game(*count).game == record.game;
        let later = self.count..self.schedule.games_in_shard().min(self.count + MOST_SKIPPED);
        if std::mem::take(&mut self.may_skip) {
            self.count = later.clone().find(is_due).unwrap_or(self.count);
        }
        let (due, found) = (self.schedule.scheduled_game(self.count), record.game);
        let seats = due.seating.len();
        let problem = if self.count == self.schedule.games_in_shard() {
            format!("game {found} comes after the last one")
        } else if found != due.game {
            self.ahead = later.clone().any(|count| is_due(&count)).then_some(line);
            format!("game {found} stands where game {} is due", due.game)
        } else if record.players != due.players()
            || [record.points.len(), record.results.len()] != [seats; 2]
        {
            format!("the seats of game {found} do not fit the settings")
        } else {
            self.count += 1;
            return Ok(Some(record));
        };
        Err(damaged(&self.lines, problem))
    }
}

fn damaged(lines: &Lines, cause: String) -> ReadError {
    ReadError::Damaged { line: lines.number(), cause }
}
