//! The host side of a game protocol: it wraps the referee and tells each client its share.

use std::sync::Arc;

use ggzbot_core::runner::Question;
use ggzbot_core::{Game, Outcome, Seat, Seed};
use ggzbot_ggz::control::Occupant;
use ggzbot_ggz::{Attendee, WireError};

use super::BotSeats;
pub(crate) use super::venue::{Told, Venue};

/// One protocol's host.
pub(crate) trait HostSide<G: Game>: Send {
    /// A seat has a new occupant. A player in it is a new client.
    fn seat_changed(&mut self, venue: &mut Venue<G>, seat: Seat);

    fn spectator_came(&mut self, venue: &mut Venue<G>, who: Attendee);

    /// Takes a client's bytes, split anywhere. After an error its stream cannot be read on.
    fn receive(
        &mut self,
        venue: &mut Venue<G>,
        from: Attendee,
        bytes: &[u8],
    ) -> Result<(), WireError>;

    /// Whether a client's stream stops in the middle of a message.
    fn is_inside_message(&self, who: Attendee) -> bool;

    /// Tells a client that its stream cannot be read on.
    fn give_up(&mut self, venue: &mut Venue<G>, who: Attendee);

    /// Takes the legal action of one of the table's own bots.
    fn bot_acts(&mut self, venue: &mut Venue<G>, seat: Seat, action: G::Action);
}

/// A table, with the game's types hidden.
pub(crate) trait Host: Send {
    fn set_seat(&mut self, seat: Seat, occupant: Occupant);
    fn occupants(&self) -> &[Occupant];
    fn set_spectator(&mut self, number: u32, is_present: bool);
    fn receive(&mut self, from: Attendee, bytes: &[u8]) -> Result<(), WireError>;
    fn is_inside_message(&self, who: Attendee) -> bool;
    fn give_up(&mut self, who: Attendee);
    /// The decision of one of the table's own bots, if one is due.
    fn question(&mut self) -> Option<Question>;
    /// Answers the latest question. It is dropped if the game has moved on since.
    fn answer(&mut self, choice: usize);
    fn take_output(&mut self) -> Vec<(Attendee, Vec<u8>)>;
    /// The games that have ended, by the table's seats.
    fn take_results(&mut self) -> Vec<Outcome>;
    /// Whether a game is under way, though it may wait for a seat to be filled.
    fn is_playing(&self) -> bool;
}

pub(crate) struct Hosted<G: Game> {
    pub(super) side: Box<dyn HostSide<G>>,
    pub(super) venue: Venue<G>,
    asked: Option<(Seat, G::View, Vec<G::Action>)>,
}

impl<G: Game> Hosted<G> {
    /// A table with open seats.
    pub(crate) fn new(side: Box<dyn HostSide<G>>, bot_seats: Arc<BotSeats<G>>, seed: Seed) -> Self {
        Self { side, venue: Venue::new(bot_seats, seed), asked: None }
    }
}

impl<G: Game> Host for Hosted<G> {
    fn set_seat(&mut self, seat: Seat, occupant: Occupant) {
        if seat.index() < G::SEATS {
            self.venue.set_seat(seat, occupant);
            self.side.seat_changed(&mut self.venue, seat);
        }
    }

    fn occupants(&self) -> &[Occupant] {
        self.venue.occupants()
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

    fn is_inside_message(&self, who: Attendee) -> bool {
        self.side.is_inside_message(who)
    }

    fn give_up(&mut self, who: Attendee) {
        self.side.give_up(&mut self.venue, who);
    }

    fn question(&mut self) -> Option<Question> {
        let seat = self.venue.awaited()?;
        let (question, legal) = self.venue.ask_bot(seat)?;
        self.asked = Some((seat, self.venue.view(seat)?.clone(), legal));
        Some(question)
    }

    fn answer(&mut self, choice: usize) {
        if let Some((seat, view, legal)) = self.asked.take()
            && self.venue.awaited() == Some(seat)
            && self.venue.occupant(seat).is_bot()
            && self.venue.view(seat) == Some(&view)
            && let Some(action) = legal.into_iter().nth(choice)
        {
            self.side.bot_acts(&mut self.venue, seat, action);
        }
    }

    fn take_output(&mut self) -> Vec<(Attendee, Vec<u8>)> {
        std::mem::take(&mut self.venue.output)
    }

    fn take_results(&mut self) -> Vec<Outcome> {
        std::mem::take(&mut self.venue.results)
    }

    fn is_playing(&self) -> bool {
        self.venue.is_playing()
    }
}
