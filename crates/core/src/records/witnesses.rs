//! Those who watch a recorded game as it is played again.

use super::account::{Account, Adviser, Chronicle, Decision, describe};
use crate::mind::Mind;
use crate::{Audience, Contradiction, Game, Outcome, Seat, SeatSet, Seed};

/// A seat's own view and account.
struct Witness<G: Game> {
    view: G::View,
    chronicle: Chronicle<G>,
}

impl<G: Game> Witness<G> {
    fn new(rules: &G::Rules, seat: Seat, adviser: Option<Mind<G>>) -> Self {
        let mut chronicle = Chronicle::new(describe::<G>, adviser);
        chronicle.begin(G::sit(rules, seat));
        Self { view: G::sit(rules, seat), chronicle }
    }
}

/// One witness that is told everything, and one for each advised seat.
pub struct Witnesses<G: Game> {
    all: Witness<G>,
    advised: Vec<(Seat, Witness<G>)>,
    adviser_sees_all: bool,
    decisions: Vec<Decision>,
    result: Result<(), Contradiction>,
}

impl<G: Game> Witnesses<G> {
    /// Games with the same cards have the same `deal`, counted from 1. `seed` gives the adviser's
    /// random stream in the seat with that number.
    pub fn new(
        rules: &G::Rules,
        deal: u64,
        adviser: Option<&Adviser<G>>,
        advised: SeatSet,
        seed: impl Fn(usize) -> Option<Seed>,
    ) -> Self {
        let witness = |seat: Seat| {
            Some((seat, Witness::new(rules, seat, Some(adviser?.mind(deal, seed(seat.index())?)))))
        };
        Self {
            all: Witness::new(rules, Seat::FIRST, None),
            advised: Seat::all(G::SEATS)
                .filter(|&it| advised.contains(it))
                .filter_map(witness)
                .collect(),
            adviser_sees_all: adviser.is_some_and(|it| it.sees_all_hands),
            decisions: Vec::new(),
            result: Ok(()),
        }
    }

    /// Asks the adviser, before the action is taken.
    pub fn note_choice(&mut self, seat: Seat, action: &G::Action) {
        if let Some((_, witness)) = self.advised.iter_mut().find(|(own, _)| *own == seat) {
            let mut legal = Vec::new();
            G::legal(&witness.view, &mut legal);
            witness.chronicle.turn(Some(witness.view.clone()), legal);
            witness.chronicle.answered(action);
            self.decisions.extend(witness.chronicle.take_decision(seat));
        }
    }

    /// Tells the advisers the result.
    pub fn end(&mut self, outcome: Outcome) {
        self.advised.iter_mut().for_each(|(_, witness)| witness.chronicle.end(outcome));
    }

    /// The account of a game that has ended.
    pub fn finish(self) -> Result<Account, Contradiction> {
        self.advised.into_iter().for_each(|(_, witness)| drop(witness.chronicle.finish()));
        self.result?;
        let account = self.all.chronicle.finish().pop();
        let account = account.ok_or_else(|| Contradiction("it has no event".to_owned()))?;
        Ok(Account { decisions: self.decisions, is_finished: true, ..account })
    }
}

impl<G: Game> Audience<G> for Witnesses<G> {
    fn tell(&mut self, seats: SeatSet, event: &G::Event) {
        let told = self
            .advised
            .iter_mut()
            .filter(|(seat, _)| self.adviser_sees_all || seats.contains(*seat));
        for witness in told.map(|(_, witness)| witness).chain([&mut self.all]) {
            match G::observe(&mut witness.view, event) {
                Ok(()) => witness.chronicle.observe(event.clone(), &witness.view),
                contradiction => self.result = contradiction,
            }
        }
    }
}
