//! The players and rounds of several matches together.

use std::collections::BTreeMap;

use super::Report;
use super::summary::Summary;
use crate::match_file::{Schedule, Settings};
use crate::matchup::record::{Entrant, GameRecord};

const MOST_PLAYERS: usize = 128;

/// Each pair's games on one set of deals. The pairs are places among the pool's players.
pub(super) type Round = BTreeMap<[usize; 2], Vec<GameRecord>>;

/// The players of all matches. One name is one player.
#[derive(Default)]
pub(super) struct Roster(Vec<Entrant>);

impl Roster {
    /// Adds a match's players, and gives their places.
    pub(super) fn enter(&mut self, settings: &Settings) -> Result<Vec<usize>, String> {
        let enter = |(name, entrant): (String, &Entrant)| {
            let Some(place) = self.0.iter().position(|known| known.label() == name) else {
                self.0.push(Entrant { name: Some(name), ..entrant.clone() });
                let is_room = self.0.len() <= MOST_PLAYERS;
                return is_room
                    .then_some(self.0.len() - 1)
                    .ok_or(format!("over {MOST_PLAYERS} players"));
            };
            match &self.0[place] {
                known if known.in_full != entrant.in_full => {
                    Err(format!("{name} is {} in it, not {}", entrant.in_full, known.in_full))
                }
                known if known.models != entrant.models => {
                    Err(format!("{name} has other model files"))
                }
                _ => Ok(place),
            }
        };
        settings.names().into_iter().zip(&settings.strategies).map(enter).collect()
    }
}

/// Gives a pair's games the places that its players have in the pool, with the lower as side 0.
pub(super) fn renumbered(
    pair: [usize; 2],
    mut games: Vec<GameRecord>,
    places: &[usize],
) -> ([usize; 2], Vec<GameRecord>) {
    let [first, second] = pair.map(|player| places[player]);
    for game in &mut games {
        game.players.iter_mut().for_each(|player| *player = places[*player]);
        if first > second {
            game.figures.reverse();
            game.thinking.iter_mut().for_each(|sides| sides.reverse());
        }
    }
    ([first.min(second), first.max(second)], games)
}

/// Rounds with the same pairs share a summary.
pub(super) struct Pool {
    settings: Settings,
    schedule: Schedule,
    summaries: BTreeMap<Vec<[usize; 2]>, Summary>,
    rounds: u64,
}

impl Pool {
    /// `first` are the settings of the first match.
    pub(super) fn new(first: Settings, roster: Roster) -> Self {
        let schedule = Schedule::new(&first);
        let settings = Settings { strategies: roster.0, ..first };
        Self { settings, schedule, summaries: BTreeMap::new(), rounds: 0 }
    }

    /// `place` is that of the round in its match, if the pool has only one.
    pub(super) fn add(&mut self, round: Round, place: Option<u64>) {
        let summary =
            self.summaries.entry(round.keys().copied().collect()).or_insert_with_key(|pairs| {
                let mut schedule = self.schedule.clone();
                schedule.pairs.clone_from(pairs);
                Summary::of(schedule, self.settings.clone())
            });
        let games: Vec<_> = round.into_values().flatten().collect();
        summary.add_round(&games, place.unwrap_or(self.rounds));
        self.rounds += 1;
    }

    pub(super) fn report(self, problems: Vec<String>) -> Report {
        let mut summaries: Vec<_> = self.summaries.into_values().collect();
        summaries.sort_by_key(|summary| summary.games);
        let largest = summaries.pop().unwrap_or_else(|| Summary::of(self.schedule, self.settings));
        Report::new(&largest, &summaries, problems)
    }
}
