//! What the readers of stored games share.

use std::fmt::Display;

use ggzbot_core::records::report::GameReport;
use ggzbot_core::rules::RuleMap;
use ggzbot_formats::text::join;
use serde_json::{Map, Value};

use super::error::{Result, flaw};
use crate::catalog::{CatalogError, ReplayGame};
use crate::matchup::rerun::Rerunner;

/// The rules come from the file, so a bad one is the file's flaw.
pub(super) fn rerunner(
    game: &dyn ReplayGame,
    rules: &RuleMap,
    adviser: Option<&str>,
) -> Result<Box<dyn Rerunner>> {
    game.rerunner(rules, adviser).map_err(|error| match error {
        CatalogError::Rule(_) => flaw(error),
        _ => error.into(),
    })
}

pub(super) fn facts<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Map<String, Value> {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

pub(super) fn add_facts(report: &mut GameReport, facts: Map<String, Value>) {
    if let Some(fields) = report.json.as_object_mut() {
        fields.extend(facts);
    }
}

pub(super) fn title(number: u64, players: &[impl Display]) -> String {
    let seats = players.iter().enumerate().map(|(seat, name)| format!("{name} in seat {seat}"));
    format!("Game {number}: {}", join(seats, ", "))
}
