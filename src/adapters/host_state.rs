//! What every host side works with: the seats, the running game and the outgoing bytes.
//!
//! A game may count its seats from any seat of the table, so that the deal goes round. A seat is
//! the table's unless it is called a position. The referee and its events know only positions.

use std::collections::BTreeSet;
use std::sync::Arc;

use ggzbot_core::runner::{Notification, Question, StrategyRunner};
use ggzbot_core::{
    DealSource, Game, Illegal, Next, Outcome, Referee, RefereeError, Seat, SeatSet, Seed,
};
use ggzbot_ggz::Attendee;
use ggzbot_ggz::control::Occupant;

use super::levels::{BotSeats, Level};

/// Events with the positions that may know them.
pub(crate) type AddressedEvents<G> = Vec<(SeatSet, <G as Game>::Event)>;

/// Two cards that change places in one shuffle.
#[cfg(test)]
#[derive(Default)]
pub(super) struct Swap {
    pub shuffle: usize,
    pub one: usize,
    pub other: usize,
}

pub(crate) struct HostState<G: Game> {
    occupants: Vec<Occupant>,
    pub(super) spectators: BTreeSet<u32>,
    referee: Option<Referee<G>>,
    /// The seat in position 0.
    first: Seat,
    bot_seats: Arc<BotSeats<G>>,
    /// For each seat that a bot has.
    runners: Vec<Option<StrategyRunner<G>>>,
    seed: Seed,
    games: u64,
    #[cfg(test)]
    pub(super) swap: Swap,
    pub(super) output: Vec<(Attendee, Vec<u8>)>,
    /// By seat.
    pub(super) results: Vec<Outcome>,
}

impl<G: Game> HostState<G> {
    pub(super) fn new(bot_seats: Arc<BotSeats<G>>, seed: Seed) -> Self {
        Self {
            occupants: vec![Occupant::Open; G::SEATS],
            spectators: BTreeSet::new(),
            referee: None,
            first: Seat::FIRST,
            bot_seats,
            runners: (0..G::SEATS).map(|_| None).collect(),
            seed,
            games: 0,
            #[cfg(test)]
            swap: Default::default(),
            output: Vec::new(),
            results: Vec::new(),
        }
    }

    pub(super) fn occupants(&self) -> &[Occupant] {
        &self.occupants
    }

    pub(super) fn occupant(&self, seat: Seat) -> &Occupant {
        &self.occupants[seat.index() % G::SEATS]
    }

    pub(super) fn set_seat(&mut self, seat: Seat, occupant: Occupant) {
        let index = seat.index() % G::SEATS;
        self.runners[index] = match &occupant {
            Occupant::Bot(name) => {
                let seed = self.seed.derive("seat", index as u64);
                Some(self.bot_seats.runner(Level::named(name), seed))
            }
            _ => None,
        };
        self.occupants[index] = match (&self.occupants[index], occupant) {
            (Occupant::Player(name), Occupant::Open) if self.is_playing() => {
                Occupant::Abandoned(name.clone())
            }
            (_, occupant) => occupant,
        };
        // What waits for the last client of this seat is not for the next.
        self.output.retain(|(to, _)| *to != Attendee::Player(seat));
        if let Some(view) = self.view(seat).cloned() {
            let own = SeatSet::only(self.position(seat));
            self.notify_bots(own, |_| Notification::Begin(view.clone()));
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.occupants.iter().all(Occupant::is_filled)
    }

    /// The seats that clients hold.
    pub(super) fn clients(&self) -> SeatSet {
        Seat::all(G::SEATS).filter(|&seat| self.occupant(seat).player().is_some()).collect()
    }

    pub(super) fn attendees(&self) -> Vec<Attendee> {
        let spectators = self.spectators.iter().copied().map(Attendee::Spectator);
        self.clients().iter().map(Attendee::Player).chain(spectators).collect()
    }

    /// The running game, or the last one.
    pub(super) fn referee(&self) -> Option<&Referee<G>> {
        self.referee.as_ref()
    }

    pub(super) fn first(&self) -> Seat {
        self.first
    }

    pub(super) fn position(&self, seat: Seat) -> Seat {
        seat.counted_from(self.first, G::SEATS)
    }

    pub(super) fn seat_in(&self, position: Seat) -> Seat {
        self.first.after(position.index(), G::SEATS)
    }

    pub(super) fn view(&self, seat: Seat) -> Option<&G::View> {
        Some(self.referee()?.view(self.position(seat)))
    }

    pub(super) fn is_playing(&self) -> bool {
        self.referee().is_some_and(|referee| !matches!(referee.next(), Next::Over(_)))
    }

    /// The seat whose action is awaited first. Play stops while a seat is empty.
    pub(super) fn awaited(&self) -> Option<Seat> {
        Some(self.seat_in(self.referee().filter(|_| self.is_full())?.next().seats().first()?))
    }

    pub(super) fn send(&mut self, to: Attendee, bytes: Vec<u8>) {
        match self.output.iter_mut().find(|(attendee, _)| *attendee == to) {
            Some((_, waiting)) => waiting.extend(bytes),
            None => self.output.push((to, bytes)),
        }
    }

    pub(super) fn start(&mut self, rules: &G::Rules) -> Result<AddressedEvents<G>, RefereeError> {
        self.games += 1;
        let (deals, mut events) = (DealSource::new(self.seed.derive("deals", self.games)), vec![]);
        #[cfg(test)]
        let deals = deals.swapping(self.swap.shuffle, (self.swap.one, self.swap.other));
        let mut keep = |to: SeatSet, event: &G::Event| events.push((to, event.clone()));
        self.referee = Some(Referee::start(rules, deals, SeatSet::EMPTY, &mut keep)?);
        self.notify_bots(SeatSet::all(G::SEATS), |own| Notification::Begin(G::sit(rules, own)));
        Ok(self.share(events))
    }

    /// Moves position 0 on by one seat for each game that has been played. Only between games.
    pub(super) fn pass_the_deal(&mut self) {
        self.first = Seat::FIRST.after((self.games % G::SEATS as u64) as usize, G::SEATS);
    }

    /// Whether the referee would take the action.
    pub(super) fn check(&self, seat: Seat, action: G::Action) -> Result<(), RefereeError> {
        let mut state = self.referee().ok_or(Illegal::OUT_OF_TURN)?.state().clone();
        Ok(G::apply(&mut state, self.position(seat), action, &mut |_, _: &G::Event| {})?)
    }

    pub(super) fn apply(
        &mut self,
        seat: Seat,
        action: G::Action,
    ) -> Result<AddressedEvents<G>, RefereeError> {
        let (position, mut events) = (self.position(seat), Vec::new());
        let mut keep = |to: SeatSet, event: &G::Event| events.push((to, event.clone()));
        self.referee.as_mut().ok_or(Illegal::OUT_OF_TURN)?.apply(position, action, &mut keep)?;
        Ok(self.share(events))
    }

    /// Puts the seat's turn to its bot, if it has one.
    pub(super) fn ask_bot(&mut self, seat: Seat) -> Option<(Question, Vec<G::Action>)> {
        let position = self.position(seat);
        let runner = self.runners.get_mut(seat.index())?.as_mut()?;
        let referee = self.referee.as_ref()?;
        let legal = referee.legal(position);
        Some((runner.ask(Some(referee.view(position).clone()), legal.clone()), legal))
    }

    fn share(&mut self, events: AddressedEvents<G>) -> AddressedEvents<G> {
        for (to, event) in &events {
            self.notify_bots(*to, |_| Notification::Event(event.clone()));
        }
        if let Some(Next::Over(outcome)) = self.referee().map(Referee::next) {
            self.notify_bots(SeatSet::all(G::SEATS), |_| Notification::End(outcome));
            self.results.push(Outcome::new(G::SEATS, |seat| {
                let position = self.position(seat);
                (outcome.points(position), outcome.verdict(position))
            }));
        }
        events
    }

    fn notify_bots(&mut self, positions: SeatSet, notification: impl Fn(Seat) -> Notification<G>) {
        for position in positions.iter() {
            let seat = self.seat_in(position);
            if let Some(runner) = &mut self.runners[seat.index()] {
                runner.notify(notification(position));
            }
        }
    }
}
