//! Plays stored games again before a match goes on with them, to find a strategy that has changed
//! where no checksum shows it.

use rayon::prelude::*;

use super::MatchError;
use crate::match_file::{Reader, Schedule, Settings};
use crate::matchup::conditions::{Conditions, OnFault};
use crate::matchup::fault::Activity;
use crate::matchup::play::Matchup;
use crate::matchup::record::GameRecord;

/// How many stored games are held at once.
const BATCH: usize = 1024;
/// An outside program is taken to have no chance in it if it repeats a game so often.
const REPEATS: usize = 3;

pub(super) struct Recheck<'a> {
    pub settings: &'a Settings,
    pub schedule: &'a Schedule,
    pub matchup: &'a dyn Matchup,
}

impl Recheck<'_> {
    /// For a file that does not say which code played it: every game must come out the same.
    pub(super) fn all_games(&self, mut reader: Reader) -> Result<(), MatchError> {
        let differs = |(index, stored): &&(u64, GameRecord)| {
            let on_fault = if stored.faults.is_empty() { OnFault::Stop } else { OnFault::Random };
            self.actions(*index, on_fault).as_ref() != Some(&stored.actions)
        };
        loop {
            let games = next_games(&mut reader, BATCH)?;
            if let Some((_, record)) = games.par_iter().find_first(differs) {
                return Err(changed(record));
            } else if games.len() < BATCH {
                return Ok(());
            }
        }
    }

    /// An outside program may depend on more than the files that we find. In the first round its
    /// processes are all new, so one with no chance in it must repeat those games.
    pub(super) fn first_round(&self, mut reader: Reader) -> Result<(), MatchError> {
        let has_changed = |(index, stored): &&(u64, GameRecord)| {
            let players = || stored.players.iter().map(|&player| &self.settings.strategies[player]);
            let should_repeat = self.settings.move_time().is_none()
                && stored.faults.is_empty()
                && !players().any(|player| player.learns);
            should_repeat
                && players().any(|player| player.is_outside)
                && self.has_settled_elsewhere(*index, stored)
        };
        let games = next_games(&mut reader, self.schedule.round_size() as usize)?;
        games.iter().find(has_changed).map_or(Ok(()), |(_, record)| Err(changed(record)))
    }

    fn actions(&self, index: u64, on_fault: OnFault) -> Option<Vec<String>> {
        let (move_time, activity) = (self.settings.move_time(), &Activity::default());
        let plain = Conditions::new(on_fault, activity);
        let conditions = Conditions { move_time, keeps_actions: true, ..plain };
        Some(self.matchup.play(&self.schedule.scheduled_game(index), &conditions).ok()?.actions)
    }

    /// Whether the game now goes another way each time, and always the same one.
    fn has_settled_elsewhere(&self, index: u64, stored: &GameRecord) -> bool {
        let again = || self.actions(index, OnFault::Stop);
        let other = again().filter(|actions| *actions != stored.actions);
        other.is_some() && (0..REPEATS).all(|_| again() == other)
    }
}

fn next_games(reader: &mut Reader, most: usize) -> Result<Vec<(u64, GameRecord)>, MatchError> {
    let indices = reader.count..;
    let records = std::iter::from_fn(|| reader.next().transpose()).take(most);
    Ok(indices.zip(records.collect::<Result<Vec<_>, _>>()?).collect())
}

fn changed(record: &GameRecord) -> MatchError {
    MatchError::Changed(format!("a strategy that now plays game {} differently", record.game))
}
