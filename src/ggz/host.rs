//! The host side of a game protocol: it wraps the referee and tells each client its share.

use std::collections::BTreeSet;

use super::WireError;
use super::control::Occupant;
use crate::game::mind::{Cue, Mind, Question};
use crate::game::{DealSource, Game, Next, Recipe, Referee, RefereeError, Seat, SeatSet, Seed};

/// A client of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Attendee {
    Player(Seat),
    Spectator(u32),
}

/// Events with the seats that may know them.
pub(crate) type Told<G> = Vec<(SeatSet, <G as Game>::Event)>;

/// One protocol's host.
pub(crate) trait HostSide<G: Game>: Send {
    /// A seat has a new occupant. A player in it is a new client.
    fn seat_changed(&mut self, venue: &mut Venue<G>, seat: Seat);

    fn spectator_came(&mut self, venue: &mut Venue<G>, who: Attendee);

    /// Takes a client's bytes, split anywhere.
    fn receive(
        &mut self,
        venue: &mut Venue<G>,
        from: Attendee,
        bytes: &[u8],
    ) -> Result<(), WireError>;

    /// Takes the legal action of one of the table's own bots.
    fn bot_acts(&mut self, venue: &mut Venue<G>, seat: Seat, action: G::Action);
}

/// What every host side works with: the seats, the running game and the outgoing bytes.
pub(crate) struct Venue<G: Game> {
    occupants: Vec<Occupant>,
    spectators: BTreeSet<u32>,
    referee: Option<Referee<G>>,
    minds: Vec<Mind<G>>,
    seed: Seed,
    games: u64,
    output: Vec<(Attendee, Vec<u8>)>,
}

impl<G: Game> Venue<G> {
    pub(super) fn occupant(&self, seat: Seat) -> &Occupant {
        &self.occupants[seat.index() % G::SEATS]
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

    pub(super) fn is_playing(&self) -> bool {
        self.referee().is_some_and(|referee| !matches!(referee.next(), Next::Over(_)))
    }

    /// The seat whose action is awaited. Play stops while a seat is empty.
    pub(super) fn awaited(&self) -> Option<Seat> {
        self.referee().filter(|_| self.is_full())?.next().seats().first()
    }

    pub(super) fn send(&mut self, to: Attendee, bytes: Vec<u8>) {
        match self.output.iter_mut().find(|(attendee, _)| *attendee == to) {
            Some((_, waiting)) => waiting.extend(bytes),
            None => self.output.push((to, bytes)),
        }
    }

    pub(super) fn start(&mut self, rules: &G::Rules) -> Result<Told<G>, RefereeError> {
        self.games += 1;
        let (deals, mut told) = (DealSource::new(self.seed.derive("deals", self.games)), vec![]);
        let mut keep = |to: SeatSet, event: &G::Event| told.push((to, event.clone()));
        self.referee = Some(Referee::start(rules, deals, SeatSet::EMPTY, &mut keep)?);
        self.cue_bots(SeatSet::all(G::SEATS), |seat| Cue::Begin(G::sit(rules, seat)));
        Ok(self.share(told))
    }

    pub(super) fn apply(&mut self, seat: Seat, action: G::Action) -> Result<Told<G>, RefereeError> {
        let mut told = Vec::new();
        let referee = self.referee.as_mut().ok_or(crate::game::Illegal::OUT_OF_TURN)?;
        referee.apply(seat, action, &mut |to, event: &G::Event| told.push((to, event.clone())))?;
        Ok(self.share(told))
    }

    fn share(&mut self, told: Told<G>) -> Told<G> {
        for (to, event) in &told {
            self.cue_bots(*to, |_| Cue::Event(event.clone()));
        }
        if let Some(Next::Over(outcome)) = self.referee().map(Referee::next) {
            self.cue_bots(SeatSet::all(G::SEATS), |_| Cue::End(outcome));
        }
        told
    }

    fn cue_bots(&mut self, seats: SeatSet, cue: impl Fn(Seat) -> Cue<G>) {
        for (seat, mind) in Seat::all(G::SEATS).zip(&mut self.minds) {
            if seats.contains(seat) && self.occupants[seat.index()] == Occupant::Bot {
                mind.cue(cue(seat));
            }
        }
    }
}

/// A table, with the game's types hidden.
pub(crate) trait Host: Send {
    fn set_seat(&mut self, seat: Seat, occupant: Occupant);
    fn set_spectator(&mut self, number: u32, is_present: bool);
    fn receive(&mut self, from: Attendee, bytes: &[u8]) -> Result<(), WireError>;
    /// The decision of one of the table's own bots, if one is due.
    fn question(&mut self) -> Option<Question>;
    /// Answers the latest question. It is dropped if the game has moved on since.
    fn answer(&mut self, choice: usize);
    fn take_output(&mut self) -> Vec<(Attendee, Vec<u8>)>;
    /// Whether a game is under way, though it may wait for a seat to be filled.
    fn is_playing(&self) -> bool;
}

pub(crate) struct Hosted<G: Game> {
    side: Box<dyn HostSide<G>>,
    venue: Venue<G>,
    asked: Option<(Seat, G::View, Vec<G::Action>)>,
}

impl<G: Game> Hosted<G> {
    /// A table with open seats, whose own bots follow `recipe`.
    pub(crate) fn new(side: Box<dyn HostSide<G>>, recipe: &Recipe<G>, seed: Seed) -> Self {
        let mind = |seat| Mind::new(recipe.clone(), seed.derive("seat", seat as u64));
        let venue = Venue {
            occupants: vec![Occupant::Open; G::SEATS],
            spectators: BTreeSet::new(),
            referee: None,
            minds: (0..G::SEATS).map(mind).collect(),
            seed,
            games: 0,
            output: Vec::new(),
        };
        Self { side, venue, asked: None }
    }

    #[cfg(test)]
    pub(super) fn referee(&self) -> Option<&Referee<G>> {
        self.venue.referee()
    }
}

impl<G: Game> Host for Hosted<G> {
    fn set_seat(&mut self, seat: Seat, occupant: Occupant) {
        let is_playing = self.venue.is_playing();
        let Some(slot) = self.venue.occupants.get_mut(seat.index()) else { return };
        *slot = match (&*slot, occupant) {
            (Occupant::Player(name), Occupant::Open) if is_playing => {
                Occupant::Abandoned(name.clone())
            }
            (_, occupant) => occupant,
        };
        // What waits for the last client of this seat is not for the next.
        self.venue.output.retain(|(to, _)| *to != Attendee::Player(seat));
        if let Some(view) = self.venue.referee().map(|referee| referee.view(seat).clone()) {
            self.venue.cue_bots(SeatSet::only(seat), |_| Cue::Begin(view.clone()));
        }
        self.side.seat_changed(&mut self.venue, seat);
    }

    fn set_spectator(&mut self, number: u32, is_present: bool) {
        if is_present {
            self.venue.spectators.insert(number);
            self.side.spectator_came(&mut self.venue, Attendee::Spectator(number));
        } else {
            self.venue.spectators.remove(&number);
        }
    }

    fn receive(&mut self, from: Attendee, bytes: &[u8]) -> Result<(), WireError> {
        self.side.receive(&mut self.venue, from, bytes)
    }

    fn question(&mut self) -> Option<Question> {
        let seat =
            self.venue.awaited().filter(|&seat| *self.venue.occupant(seat) == Occupant::Bot)?;
        let referee = self.venue.referee()?;
        let (view, legal) = (referee.view(seat).clone(), referee.legal(seat));
        self.asked = Some((seat, view.clone(), legal.clone()));
        Some(self.venue.minds.get_mut(seat.index())?.ask(Some(view), legal))
    }

    fn answer(&mut self, choice: usize) {
        if let Some((seat, view, legal)) = self.asked.take()
            && self.venue.awaited() == Some(seat)
            && *self.venue.occupant(seat) == Occupant::Bot
            && self.venue.referee().is_some_and(|referee| *referee.view(seat) == view)
            && let Some(action) = legal.into_iter().nth(choice)
        {
            self.side.bot_acts(&mut self.venue, seat, action);
        }
    }

    fn take_output(&mut self) -> Vec<(Attendee, Vec<u8>)> {
        std::mem::take(&mut self.venue.output)
    }

    fn is_playing(&self) -> bool {
        self.venue.is_playing()
    }
}
