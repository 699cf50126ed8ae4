//! Who gets the games of a file.

use std::io::{self, Write};

use ggzbot_core::records::report::GameReport;
use serde_json::{Map, Value};

use super::error::{ReplayError, Result};
use super::trace::Traced;

/// Takes what a file holds, as it is followed.
pub(crate) trait Receiver<'a> {
    /// `facts` are the JSON fields beside the games, and `preface` is what a person reads first.
    fn introduce(&mut self, facts: Map<String, Value>, preface: Vec<String>);

    fn game(&mut self, number: u64, title: &str, report: GameReport) -> Result;

    /// A game cannot be followed, or differs from its record. `Ok` takes the flaw on, and else it
    /// is the file's error.
    fn damaged(&mut self, flaw: ReplayError) -> Result {
        Err(flaw)
    }

    /// The same for a record that is sound, but stops before the end of its game.
    fn unfinished(&mut self, flaw: ReplayError) -> Result {
        Err(flaw)
    }

    fn trace(&mut self, _traced: Traced) -> io::Result<()> {
        Ok(())
    }

    /// Where a capture is to be written again.
    fn export(&mut self) -> Option<&'a mut dyn Write> {
        None
    }

    /// `error` is why the file was not followed to its end.
    fn end(&mut self, _error: Option<&ReplayError>) -> io::Result<()> {
        Ok(())
    }
}
