//! The fault at which a match stops, with the position in which it came.

use std::fmt;

use ggzbot_core::Seat;
use ggzbot_formats::text::{Escaped, join};
use serde::Serialize;
use serde_json::Value;

use crate::matchup::fault::Position;

/// How many legal actions the text lists.
const LEGAL_SHOWN: usize = 40;
/// A longer list of strings, such as a board, gets a line for each.
const WIDEST_LIST: usize = 70;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FaultReport {
    pub game: u64,
    /// The number of the action that was due, from 1.
    pub action: u64,
    pub seat: Seat,
    pub strategy: String,
    pub reason: String,
    #[serde(flatten)]
    pub position: Option<Position>,
    /// Whether the strategy has not returned, so that no random move can take its place.
    #[serde(skip)]
    pub is_hung: bool,
}

/// JSON without its quotes and commas, which a list of cards does not need.
fn plain(value: &Value) -> String {
    let inner = |value: &Value| match value {
        Value::Array(_) | Value::Object(_) => format!("({})", plain(value)),
        _ => plain(value),
    };
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => join(items.iter().map(inner), " "),
        Value::Object(map) => {
            join(map.iter().map(|(key, value)| format!("{key} {}", inner(value))), ", ")
        }
        other => other.to_string(),
    }
}

impl fmt::Display for FaultReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, action, seat, strategy, reason, .. } = self;
        let (strategy, reason) = (Escaped(strategy), Escaped(reason));
        write!(f, "game {game}, action {action}, {strategy} in seat {seat}: {reason}")?;
        let Some(Position { view, legal }) = &self.position else { return Ok(()) };
        let mut row = |key: &str, text: &str| write!(f, "\n  {key:<14}{}", Escaped(text));
        match view {
            Value::Object(fields) => fields.iter().try_for_each(|(key, value)| match value {
                Value::Array(items) if plain(value).len() > WIDEST_LIST && items.len() <= 8 => {
                    let keys = [key.as_str()].into_iter().chain(std::iter::repeat(""));
                    keys.zip(items).try_for_each(|(key, item)| row(key, &plain(item)))
                }
                _ => row(key, &plain(value)),
            }),
            other => row("view", &plain(other)),
        }?;
        let more = if legal.len() > LEGAL_SHOWN { " ..." } else { "" };
        row("legal", &(join(legal.iter().take(LEGAL_SHOWN), " ") + more))
    }
}
