//! What is told the events and choices of a recorded game as it is replayed.

use std::sync::Arc;

use super::log::{GameLog, LogEntry};
use super::report::{Adviser, Decision, GameReport, TranscriptBuilder, describe};
use crate::runner::StrategyRunner;
use crate::{Audience, Contradiction, Game, Outcome, Seat, SeatSet, Seed};

/// One action of a recorded game.
pub struct Turn<G: Game> {
    /// Who acted.
    pub seat: Seat,
    /// What that seat knew just before. [`Game::legal`] gives its other choices.
    pub view: G::View,
    /// What it did.
    pub action: G::Action,
}

/// A seat's own view and transcript.
struct SeatObserver<G: Game> {
    view: G::View,
    builder: TranscriptBuilder<G>,
}

impl<G: Game> SeatObserver<G> {
    fn new(rules: &G::Rules, seat: Seat, adviser: Option<StrategyRunner<G>>) -> Self {
        let mut builder = TranscriptBuilder::new(describe::<G>, adviser);
        builder.begin(G::sit(rules, seat));
        Self { view: G::sit(rules, seat), builder }
    }
}

/// One observer that is told everything, and one for each advised seat.
pub struct ReplayObservers<G: Game> {
    all: SeatObserver<G>,
    advised: Vec<(Seat, SeatObserver<G>)>,
    adviser_sees_all: bool,
    decisions: Vec<Decision>,
    result: Result<(), Contradiction>,
    /// Kept only for a recording.
    turns: Option<Vec<Turn<G>>>,
    log: GameLog<G>,
}

impl<G: Game> ReplayObservers<G> {
    /// Games with the same cards have the same `deal`, counted from 1. `seed` gives the adviser's
    /// random stream in the seat with that number.
    pub fn new(
        rules: &G::Rules,
        deal: u64,
        adviser: Option<&Adviser<G>>,
        advised: SeatSet,
        seed: impl Fn(usize) -> Option<Seed>,
    ) -> Self {
        let observer = |seat: Seat| {
            let runner = adviser?.runner(deal, seed(seat.index())?);
            Some((seat, SeatObserver::new(rules, seat, Some(runner))))
        };
        let seats = Seat::all(G::SEATS).filter(|&seat| advised.contains(seat));
        Self {
            all: SeatObserver::new(rules, Seat::FIRST, None),
            advised: seats.filter_map(observer).collect(),
            adviser_sees_all: adviser.is_some_and(|adviser| adviser.sees_all_hands),
            decisions: Vec::new(),
            result: Ok(()),
            turns: None,
            log: GameLog { is_whole: true, ..GameLog::of_seat(G::sit(rules, Seat::FIRST)) },
        }
    }

    /// Observers with no adviser, which keep every seat's turns.
    pub(super) fn recording(rules: &G::Rules) -> Self {
        let observer = |seat| (seat, SeatObserver::new(rules, seat, None));
        let advised = Seat::all(G::SEATS).map(observer).collect();
        let plain = Self::new(rules, 1, None, SeatSet::EMPTY, |_| None);
        Self { advised, turns: Some(Vec::new()), ..plain }
    }

    pub(super) fn take_recording(&mut self) -> (Vec<Turn<G>>, Option<Outcome>) {
        (self.turns.take().unwrap_or_default(), self.log.outcome)
    }

    /// Notes an action before it is taken, and asks the adviser about it.
    pub fn note_choice(&mut self, seat: Seat, action: &G::Action) {
        self.log.entries.push(LogEntry::Choice(Some(seat), action.clone()));
        let own = self.advised.iter_mut().find(|(own, _)| *own == seat);
        let Some((_, SeatObserver { view, builder })) = own else { return };
        if let Some(turns) = &mut self.turns {
            return turns.push(Turn { seat, view: view.clone(), action: action.clone() });
        }
        builder.turn(Some(view.clone()), G::legal_actions(view));
        builder.answered(action);
        self.decisions.extend(builder.take_decision(seat));
    }

    /// Tells the advisers the result.
    pub fn end(&mut self, outcome: Outcome) {
        self.log.outcome = Some(outcome);
        self.advised.iter_mut().for_each(|(_, observer)| observer.builder.end(outcome));
    }

    /// The report of a game that has ended.
    pub fn finish(self) -> Result<GameReport, Contradiction> {
        self.advised.into_iter().for_each(|(_, observer)| drop(observer.builder.finish()));
        self.result?;
        let report = self.all.builder.finish().pop();
        let report = report.ok_or_else(|| Contradiction("it has no event".to_owned()))?;
        let log = Some(Arc::new(self.log) as _);
        Ok(GameReport { decisions: self.decisions, is_finished: true, log, ..report })
    }
}

impl<G: Game> Audience<G> for ReplayObservers<G> {
    fn tell(&mut self, seats: SeatSet, event: &G::Event) {
        self.log.entries.push(LogEntry::Event(seats, event.clone()));
        let is_told = |seat| self.adviser_sees_all || seats.contains(seat);
        let told = self.advised.iter_mut().filter(|(seat, _)| is_told(*seat));
        for observer in told.map(|(_, observer)| observer).chain([&mut self.all]) {
            match G::observe(&mut observer.view, event) {
                Ok(()) => observer.builder.observe(event.clone(), &observer.view),
                contradiction => self.result = contradiction,
            }
        }
    }
}
