//! Plays a stored game again, checking it against the rules.

use std::fmt::Display;

use ggzbot_core::records::observers::ReplayObservers;
use ggzbot_core::records::report::{Adviser, GameReport};
use ggzbot_core::{Contradiction, DealSource, Game, Next, RESIGN, Referee, Seat, SeatSet, Seed};

use super::play::ScheduledGame;
use super::record::GameRecord;
use crate::human::local_table::SavedGame;

type Checked = Result<GameReport, Contradiction>;

/// A match's rules, with the game's types hidden.
pub(crate) trait Rerunner: Sync {
    /// `advised` are the seats on whose choices the adviser gives its opinion.
    fn rerun(&self, scheduled: &ScheduledGame, record: &GameRecord, advised: SeatSet) -> Checked;

    /// The game need not have ended.
    fn rerun_saved(&self, seed: Seed, game: &SavedGame, advised: SeatSet) -> Checked;
}

pub(crate) struct Rerun<G: Game> {
    pub rules: G::Rules,
    pub adviser: Option<Adviser<G>>,
}

fn conflict(problem: impl ToString) -> Contradiction {
    Contradiction(problem.to_string())
}

impl<G: Game> Rerun<G> {
    /// `seed` gives the adviser's random stream in the seat with that number.
    fn replay(
        &self,
        deal: u64,
        deals: DealSource,
        actions: &[String],
        advised: SeatSet,
        seed: &dyn Fn(usize) -> Option<Seed>,
    ) -> Result<(GameReport, Referee<G>), Contradiction> {
        let mut observers =
            ReplayObservers::new(&self.rules, deal, self.adviser.as_ref(), advised, seed);
        let mut referee = Referee::<G>::start(&self.rules, deals, SeatSet::EMPTY, &mut observers)
            .map_err(conflict)?;
        for (number, text) in (1..).zip(actions) {
            let at = |problem: &dyn Display| conflict(format!("action {number}: {problem}"));
            let seat = referee.next().seats().first().ok_or_else(|| at(&"the game is over"))?;
            let applied = if text == RESIGN {
                referee.resign(seat, &mut observers)
            } else {
                let action: G::Action = text.parse().map_err(|error| at(&error))?;
                observers.note_choice(seat, &action);
                referee.apply_stored(seat, action, &mut observers)
            };
            applied.map_err(|error| at(&format!("seat {seat} chooses {text}, but {error}")))?;
        }
        if let Next::Over(outcome) = referee.next() {
            observers.end(outcome);
        }
        let is_finished = matches!(referee.next(), Next::Over(_));
        Ok((GameReport { is_finished, ..observers.finish()? }, referee))
    }
}

impl<G: Game> Rerunner for Rerun<G> {
    fn rerun_saved(&self, seed: Seed, game: &SavedGame, advised: SeatSet) -> Checked {
        let own = |seat: usize| Some(seed.derive("seat", seat as u64));
        Ok(self.replay(game.number, game.deals(seed), &game.actions, advised, &own)?.0)
    }

    fn rerun(&self, scheduled: &ScheduledGame, record: &GameRecord, advised: SeatSet) -> Checked {
        // With the seat's own random stream, a strategy repeats the choices that it made itself.
        let seed = |seat: usize| scheduled.seat_seeds().get(seat).copied();
        let (report, referee) =
            self.replay(scheduled.round, scheduled.deals(), &record.actions, advised, &seed)?;
        let Next::Over(outcome) = referee.next() else {
            return Err(conflict("the actions stop before the game has ended"));
        };
        let ours = Seat::all(G::SEATS).map(|seat| (outcome.points(seat), outcome.verdict(seat)));
        let mismatch =
            |what| Err(conflict(format!("the stored {what} are not those that the actions give")));
        if !ours.eq(record.points.iter().copied().zip(record.results.iter().copied())) {
            return mismatch("points or results");
        }
        // A file may be older than some of the game's figures.
        let figures = scheduled.figures::<G>(referee.state());
        let fit =
            figures.iter().zip(&record.figures).all(|(ours, stored)| ours.starts_with(stored));
        if !fit || record.decisions != record.actions.len() as u64 {
            return mismatch("figures");
        }
        Ok(report)
    }
}
