//! The games that a person has saved. `protocols/saved-games.md` describes the file.

use ggzbot_core::Seed;
use ggzbot_core::rules::RuleMap;
use ggzbot_formats::text::{escaped_json, join};
use ggzbot_formats::text_file::{Lines, read_header};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Replay, Result, add_facts, advised_seats, facts, flaw, next_json, no_game, rerunner, title,
};
use crate::human::local_table::SavedGame;

const VERSION: u32 = 1;

/// The first line.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedHeader {
    saved: u32,
    game: String,
    seed: u64,
    rules: RuleMap,
}

impl SavedHeader {
    pub(crate) fn new(game: &str, seed: u64, rules: RuleMap) -> Self {
        Self { saved: VERSION, game: game.to_owned(), seed, rules }
    }

    /// The whole file. A game in which nobody has acted is left out.
    pub(crate) fn file(&self, games: &[SavedGame]) -> String {
        let games = games.iter().filter(|game| !game.actions.is_empty()).map(escaped_json);
        join([escaped_json(self)].into_iter().chain(games), "\n") + "\n"
    }
}

pub(super) fn follow(header: Value, lines: &mut Lines, replay: &mut Replay) -> Result {
    let SavedHeader { game, seed, rules, .. } =
        read_header(header, "saved", VERSION).map_err(flaw)?;
    let game = replay.catalog.replay_game(&game).map_err(flaw)?;
    let rerunner = rerunner(game, &rules, replay.selection.adviser)?;
    let advised = advised_seats(replay.selection.viewpoint, game.seats())?;
    let fields = [("game", json!(game.name())), ("seed", json!(seed)), ("rules", json!(rules))];
    let preface = format!("Saved games of {}, seed {seed}", game.name());
    replay.receiver.introduce(facts(fields), vec![preface]);
    let mut missing = replay.selection.game;
    loop {
        let saved = match next_json::<SavedGame>(lines) {
            Ok(Some(saved)) => saved,
            Ok(None) => break,
            Err(error) => {
                replay.receiver.damaged(error.at(lines))?;
                continue;
            }
        };
        let SavedGame { number, players, .. } = &saved;
        if replay.selection.game.is_some_and(|wanted| wanted != *number) {
            continue;
        }
        missing = None;
        match rerunner.rerun_saved(Seed::new(seed), &saved, advised) {
            Ok(mut report) => {
                add_facts(
                    &mut report,
                    facts([("number", json!(number)), ("players", json!(players))]),
                );
                replay.receiver.game(*number, &title(*number, players), report)?;
            }
            Err(error) => {
                replay.receiver.damaged(flaw(format!("game {number}: {error}")).at(lines))?
            }
        }
    }
    missing.map_or(Ok(()), |number| Err(no_game(number)))
}
