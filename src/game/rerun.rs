//! Plays a stored game again, checking it against the rules.

use super::account::{Account, Chronicle, describe};
use super::play::Fixture;
use super::record::GameRecord;
use super::{Audience, Contradiction, Game, Next, Recipe, Referee, Seat, SeatSet};

/// A match's rules, with the game's types hidden.
pub(crate) trait Rerunner {
    /// `advised` are the seats on whose choices the adviser gives its opinion.
    fn rerun(
        &self,
        fixture: &Fixture,
        record: &GameRecord,
        advised: SeatSet,
    ) -> Result<Account, Contradiction>;
}

pub(crate) struct Rerun<G: Game> {
    pub rules: G::Rules,
    pub adviser: Option<Recipe<G>>,
}

/// A seat's own view and account.
struct Witness<G: Game> {
    view: G::View,
    chronicle: Chronicle<G>,
}

/// One witness that is told everything, and one for each advised seat.
struct Witnesses<G: Game> {
    all: Witness<G>,
    advised: Vec<(Seat, Witness<G>)>,
    result: Result<(), Contradiction>,
}

impl<G: Game> Witness<G> {
    fn new(rules: &G::Rules, seat: Seat, mut chronicle: Chronicle<G>) -> Self {
        chronicle.begin(G::sit(rules, seat));
        Self { view: G::sit(rules, seat), chronicle }
    }
}

impl<G: Game> Audience<G> for Witnesses<G> {
    fn tell(&mut self, seats: SeatSet, event: &G::Event) {
        let told = self.advised.iter_mut().filter(|(seat, _)| seats.contains(*seat));
        for witness in told.map(|(_, witness)| witness).chain([&mut self.all]) {
            match G::observe(&mut witness.view, event) {
                Ok(()) => witness.chronicle.observe(event.clone(), &witness.view),
                contradiction => self.result = contradiction,
            }
        }
    }
}

fn conflict(problem: impl ToString) -> Contradiction {
    Contradiction(problem.to_string())
}

impl<G: Game> Rerunner for Rerun<G> {
    fn rerun(
        &self,
        fixture: &Fixture,
        record: &GameRecord,
        advised: SeatSet,
    ) -> Result<Account, Contradiction> {
        // With the seat's own random stream, a strategy repeats the choices that it made itself.
        let witness = |seat: Seat| {
            let adviser = (self.adviser.clone()?, *fixture.seat_seeds().get(seat.index())?);
            Some((
                seat,
                Witness::new(&self.rules, seat, Chronicle::new(describe::<G>, Some(adviser))),
            ))
        };
        let mut witnesses = Witnesses {
            all: Witness::new(&self.rules, Seat::FIRST, Chronicle::new(describe::<G>, None)),
            advised: Seat::all(G::SEATS)
                .filter(|&s| advised.contains(s))
                .filter_map(witness)
                .collect(),
            result: Ok(()),
        };
        let sees_all = self.adviser.as_ref().is_some_and(|recipe| recipe.sees_all_hands);
        let all_seeing = if sees_all { advised } else { SeatSet::EMPTY };
        let mut referee =
            Referee::<G>::start(&self.rules, fixture.deals(), all_seeing, &mut witnesses)
                .map_err(conflict)?;
        let mut decisions = Vec::new();
        for (number, text) in (1..).zip(&record.actions) {
            let at = |problem: &dyn ToString| {
                conflict(format!("action {number}: {}", problem.to_string()))
            };
            let seat = referee.next().seats().first().ok_or_else(|| at(&"the game is over"))?;
            let action: G::Action = text.parse().map_err(|error| at(&error))?;
            if let Some((_, witness)) = witnesses.advised.iter_mut().find(|(own, _)| *own == seat) {
                witness.chronicle.turn(Some(witness.view.clone()), referee.legal(seat));
                witness.chronicle.answered(&action);
                decisions.extend(witness.chronicle.take_decision(seat));
            }
            let applied = referee.apply(seat, action, &mut witnesses);
            applied.map_err(|error| at(&format!("seat {seat} chooses {text}, but {error}")))?;
        }
        witnesses.result?;
        let Next::Over(outcome) = referee.next() else {
            return Err(conflict("the actions stop before the game has ended"));
        };
        let ours = Seat::all(G::SEATS).map(|seat| (outcome.points(seat), outcome.verdict(seat)));
        if !ours.eq(record.points.iter().copied().zip(record.results.iter().copied())) {
            return Err(conflict(
                "the stored points or results are not those that the actions give",
            ));
        }
        // A file may be older than some of the game's figures.
        let figures = fixture.figures::<G>(referee.state());
        let fit =
            figures.iter().zip(&record.figures).all(|(ours, stored)| ours.starts_with(stored));
        if !fit || record.decisions != record.actions.len() as u64 {
            return Err(conflict("the stored figures are not those that the actions give"));
        }
        witnesses.all.chronicle.end(outcome);
        let account =
            witnesses.all.chronicle.finish().pop().ok_or_else(|| conflict("it has no event"))?;
        Ok(Account { decisions, ..account })
    }
}
