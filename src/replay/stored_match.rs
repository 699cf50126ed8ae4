//! Plays the games of a match file again.

use ggzbot_formats::text::{Escaped, join};
use ggzbot_formats::text_file::Lines;
use serde_json::{Value, json};

use super::{
    Printer, ReplayError, Selection, add_facts, advised_seats, facts, flaw, no_game, rerunner,
    title,
};
use crate::catalog::Catalog;
use crate::match_file::{ReadError, Reader, Settings};
use crate::matchup::record::GameRecord;

impl From<ReadError> for ReplayError {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Unreadable(error) => Self::Unreadable(error),
            ReadError::Damaged { line, cause } => Self::Flaw { line: Some(line), cause },
            ReadError::Foreign => flaw(error),
        }
    }
}

pub(super) fn follow(
    header: Value,
    lines: Lines,
    catalog: &Catalog,
    selection: Selection<'_>,
    printer: &mut Printer<'_>,
) -> Result<(), ReplayError> {
    let mut reader = Reader::after(header, lines)?;
    let settings = reader.settings.clone();
    let game = catalog.replay_game(&settings.game).map_err(flaw)?;
    let rerunner = rerunner(game, &settings.rules, selection.adviser)?;
    let advised = advised_seats(selection.viewpoint, game.seats())?;
    introduce(&settings, printer);
    while let Some(record) = reader.next()? {
        if selection.game.is_some_and(|wanted| wanted != record.game) {
            continue;
        }
        let rerun =
            rerunner.rerun(&reader.schedule.scheduled_game(reader.count - 1), &record, advised);
        let mut report = rerun
            .map_err(|error| flaw(format!("game {}: {error}", record.game)).at(&reader.lines))?;
        let names: Vec<_> =
            record.players.iter().map(|&player| &settings.strategies[player].strategy).collect();
        let more = [
            ("number", json!(record.game)),
            ("players", json!(names)),
            ("faults", json!(record.faults)),
        ];
        add_facts(&mut report, facts(more));
        report.text += &faults(&record);
        printer.game(&title(record.game, &names), report)?;
        if selection.game.is_some() {
            return Ok(());
        }
    }
    match selection.game {
        Some(number) => Err(no_game(number)),
        None if reader.is_torn => Err(flaw("the file is cut short in this line").at(&reader.lines)),
        None => Ok(()),
    }
}

fn introduce(settings: &Settings, printer: &mut Printer<'_>) {
    let Settings { game, seed, rules, .. } = settings;
    let names: Vec<_> = settings.strategies.iter().map(|entrant| &entrant.strategy).collect();
    let fields = [
        ("game", json!(game)),
        ("seed", json!(seed)),
        ("rules", json!(rules)),
        ("strategies", json!(names)),
    ];
    let preface = format!("A match of {game}: {}, seed {seed}", join(&names, " against "));
    printer.introduce(facts(fields), vec![preface]);
}

fn faults(record: &GameRecord) -> String {
    let lines = record.faults.iter().map(|fault| {
        format!(
            "Faults of seat {}: {}, the first at action {}: {}\n",
            fault.seat,
            fault.count,
            fault.first,
            Escaped(&fault.reason)
        )
    });
    lines.collect()
}
