//! Plays the games of a match file again.

use ggzbot_formats::text::{Escaped, join};
use ggzbot_formats::text_file::Lines;
use serde_json::{Value, json};

use super::{
    Receiver, Replay, ReplayError, Result, add_facts, advised_seats, facts, flaw, no_game,
    rerunner, title,
};
use crate::match_file::{ReadError, Reader, Settings};
use crate::matchup::record::{Entrant, FaultCount};

impl From<ReadError> for ReplayError {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Unreadable(error) => Self::Unreadable(error),
            ReadError::Damaged { line, cause } => Self::Flaw { line: Some(line), cause },
            ReadError::Foreign => flaw(error),
        }
    }
}

pub(super) fn follow(header: Value, lines: Lines, replay: &mut Replay) -> Result {
    let mut reader = Reader::after(header, lines)?;
    let settings = reader.settings.clone();
    let game = replay.catalog.replay_game(&settings.game).map_err(flaw)?;
    let rerunner = rerunner(game, &settings.rules, replay.selection.adviser)?;
    let advised = advised_seats(replay.selection.viewpoint, game.seats())?;
    introduce(&settings, replay.receiver);
    loop {
        let record = match reader.next() {
            Ok(Some(record)) => record,
            Ok(None) => break,
            Err(error) => {
                replay.receiver.damaged(error.into())?;
                reader.resynchronize();
                continue;
            }
        };
        if replay.selection.game.is_some_and(|wanted| wanted != record.game) {
            continue;
        }
        let scheduled = reader.schedule.scheduled_game(reader.count - 1);
        let mut report = match rerunner.rerun(&scheduled, &record, advised) {
            Ok(report) => report,
            Err(error) => {
                replay
                    .receiver
                    .damaged(flaw(format!("game {}: {error}", record.game)).at(&reader.lines))?;
                if replay.selection.game.is_some() {
                    return Ok(());
                }
                continue;
            }
        };
        let names: Vec<_> =
            record.players.iter().map(|&player| settings.strategies[player].label()).collect();
        let (number, faults) = (json!(record.game), json!(record.faults));
        let more = [("number", number), ("players", json!(names)), ("faults", faults)];
        add_facts(&mut report, facts(more));
        report.text.extend(record.faults.iter().map(fault_line));
        replay.receiver.game(record.game, &title(record.game, &names), report)?;
        if replay.selection.game.is_some() {
            return Ok(());
        }
    }
    match replay.selection.game {
        Some(number) => Err(no_game(number)),
        None if reader.is_torn => Err(flaw("the file is cut short in this line").at(&reader.lines)),
        None => Ok(()),
    }
}

fn introduce(settings: &Settings, receiver: &mut dyn Receiver<'_>) {
    let Settings { game, seed, rules, .. } = settings;
    let names: Vec<_> = settings.strategies.iter().map(Entrant::label).collect();
    let fields = [
        ("game", json!(game)),
        ("seed", json!(seed)),
        ("rules", json!(rules)),
        ("strategies", json!(names)),
    ];
    let preface = format!("A match of {game}: {}, seed {seed}", join(&names, " against "));
    receiver.introduce(facts(fields), vec![preface]);
}

fn fault_line(FaultCount { seat, count, first, reason, .. }: &FaultCount) -> String {
    format!("Faults of seat {seat}: {count}, the first at action {first}: {}\n", Escaped(reason))
}
