//! Games for training data. Unlike a match it plays each deal once, since a deal that comes again
//! teaches little.

use std::sync::atomic::AtomicBool;

use ggzbot_core::records::LoggedGame;
use ggzbot_core::{SeatSet, Seed};
use ggzbot_formats::text::Escaped;

use crate::matchup::conditions::{Conditions, OnFault};
use crate::matchup::fault::Activity;
use crate::matchup::play::{Halt, Matchup, ScheduledGame};
use crate::matchup::rerun::Rerunner;

#[derive(Debug, thiserror::Error)]
#[error("game {game}: {}", Escaped(.cause))]
pub(crate) struct SelfPlayError {
    game: u64,
    cause: String,
}

pub(crate) struct SelfPlay<'a> {
    pub matchup: &'a dyn Matchup,
    pub rerunner: &'a dyn Rerunner,
    /// One or two.
    pub strategies: &'a [String],
    /// Two strategies take them in turn.
    pub seatings: &'a [&'a [u8]],
    pub seed: Seed,
    pub stop: &'a AtomicBool,
}

impl SelfPlay<'_> {
    /// The game with this number, from 1. `None` once it is told to stop.
    pub(crate) fn game(&self, game: u64) -> Result<Option<LoggedGame>, SelfPlayError> {
        let seating = self.seatings[((game - 1) % self.seatings.len() as u64) as usize];
        let pair = [0, self.strategies.len() - 1];
        let scheduled = ScheduledGame { seed: self.seed, game, round: game, pair, seating };
        let (activity, failed) = (Activity::default(), |cause| SelfPlayError { game, cause });
        let plain = Conditions::new(OnFault::Stop, &activity);
        let conditions = Conditions { keeps_actions: true, stop: self.stop, ..plain };
        let record = match self.matchup.play(&scheduled, &conditions) {
            Ok(record) => record,
            Err(Halt::Abandoned) => return Ok(None),
            Err(Halt::Fault(halt)) => {
                return Err(failed(format!("seat {}: {}", halt.step.seat, halt.fault)));
            }
            Err(Halt::Referee(error)) => return Err(failed(error.to_string())),
        };
        let report = self.rerunner.rerun(&scheduled, &record, SeatSet::EMPTY);
        let names = record.players.iter().map(|&player| self.strategies[player].clone()).collect();
        let log = report.map_err(|error| failed(error.0))?.log;
        Ok(log.map(|log| LoggedGame { number: game, names, log }))
    }
}
