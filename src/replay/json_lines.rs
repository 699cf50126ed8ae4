//! Reads the lines of our own formats.

use ggzbot_formats::text_file::{Line, Lines, json_problem};

use super::error::{ReplayError, flaw};

pub(super) fn json<T: serde::de::DeserializeOwned>(line: &Line) -> Result<T, ReplayError> {
    serde_json::from_str(&line.text).map_err(|error| flaw(json_problem(line, &error)))
}

pub(super) fn next_json<T: serde::de::DeserializeOwned>(
    lines: &mut Lines,
) -> Result<Option<T>, ReplayError> {
    lines.next_record().map_err(flaw)?.as_ref().map(json).transpose()
}
