//! Reads the lines of our own formats.

use ggzbot_formats::text_file::{Line, Lines, json_problem};
use serde::de::DeserializeOwned;

use super::error::{Result, flaw};

pub(super) fn json<T: DeserializeOwned>(line: &Line) -> Result<T> {
    serde_json::from_str(&line.text).map_err(|error| flaw(json_problem(line, &error)))
}

pub(super) fn next_json<T: DeserializeOwned>(lines: &mut Lines) -> Result<Option<T>> {
    lines.next_record().map_err(flaw)?.as_ref().map(json).transpose()
}
