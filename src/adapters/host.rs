//! The host side of a game protocol: it wraps the referee and tells each client its share.

use std::sync::Arc;

use ggzbot_core::runner::Question;
use ggzbot_core::{Game, Outcome, Seat, Seed};
use ggzbot_ggz::control::Occupant;
use ggzbot_ggz::{Attendee, WireError};

use super::BotSeats;
pub(crate) use super::host_state::{AddressedEvents, HostState};

/// Whether a client's stream can be read on.
pub(super) type WireResult = Result<(), WireError>;

/// One protocol's host.
pub(crate) trait HostSide<G: Game>: Send {
    /// A seat has a new occupant. A player in it is a new client.
    fn seat_changed(&mut self, state: &mut HostState<G>, seat: Seat);

    fn spectator_came(&mut self, state: &mut HostState<G>, who: Attendee);

    /// Takes a client's bytes, split anywhere. After an error its stream cannot be read on.
    fn receive(&mut self, state: &mut HostState<G>, from: Attendee, bytes: &[u8]) -> WireResult;

    /// Whether a client's stream stops in the middle of a message.
    fn is_inside_message(&self, who: Attendee) -> bool;

    /// Tells a client that its stream cannot be read on.
    fn report_broken_stream(&mut self, state: &mut HostState<G>, who: Attendee);

    /// Takes the legal action of one of the table's own bots.
    fn bot_acts(&mut self, state: &mut HostState<G>, seat: Seat, action: G::Action);
}

/// A table, with the game's types hidden.
pub(crate) trait Host: Send {
    fn set_seat(&mut self, seat: Seat, occupant: Occupant);
    fn occupants(&self) -> &[Occupant];
    fn set_spectator(&mut self, number: u32, is_present: bool);
    fn receive(&mut self, from: Attendee, bytes: &[u8]) -> Result<(), WireError>;
    fn is_inside_message(&self, who: Attendee) -> bool;
    fn report_broken_stream(&mut self, who: Attendee);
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

pub(crate) struct TableHost<G: Game> {
    pub(super) side: Box<dyn HostSide<G>>,
    pub(super) state: HostState<G>,
    asked: Option<(Seat, G::View, Vec<G::Action>)>,
}

impl<G: Game> TableHost<G> {
    /// A table with open seats.
    pub(crate) fn new(side: Box<dyn HostSide<G>>, bot_seats: Arc<BotSeats<G>>, seed: Seed) -> Self {
        Self { side, state: HostState::new(bot_seats, seed), asked: None }
    }
}

impl<G: Game> Host for TableHost<G> {
    fn set_seat(&mut self, seat: Seat, occupant: Occupant) {
        if seat.index() < G::SEATS {
            self.state.set_seat(seat, occupant);
            self.side.seat_changed(&mut self.state, seat);
        }
    }

    fn occupants(&self) -> &[Occupant] {
        self.state.occupants()
    }

    fn set_spectator(&mut self, number: u32, is_present: bool) {
        if is_present {
            self.state.spectators.insert(number);
            self.side.spectator_came(&mut self.state, Attendee::Spectator(number));
        } else {
            self.state.spectators.remove(&number);
        }
    }

    fn receive(&mut self, from: Attendee, bytes: &[u8]) -> Result<(), WireError> {
        self.side.receive(&mut self.state, from, bytes)
    }

    fn is_inside_message(&self, who: Attendee) -> bool {
        self.side.is_inside_message(who)
    }

    fn report_broken_stream(&mut self, who: Attendee) {
        self.side.report_broken_stream(&mut self.state, who);
    }

    fn question(&mut self) -> Option<Question> {
        let seat = self.state.awaited()?;
        let (question, legal) = self.state.ask_bot(seat)?;
        self.asked = Some((seat, self.state.view(seat)?.clone(), legal));
        Some(question)
    }

    fn answer(&mut self, choice: usize) {
        if let Some((seat, view, legal)) = self.asked.take()
            && self.state.awaited() == Some(seat)
            && self.state.occupant(seat).is_bot()
            && self.state.view(seat) == Some(&view)
            && let Some(action) = legal.into_iter().nth(choice)
        {
            self.side.bot_acts(&mut self.state, seat, action);
        }
    }

    fn take_output(&mut self) -> Vec<(Attendee, Vec<u8>)> {
        std::mem::take(&mut self.state.output)
    }

    fn take_results(&mut self) -> Vec<Outcome> {
        std::mem::take(&mut self.state.results)
    }

    fn is_playing(&self) -> bool {
        self.state.is_playing()
    }
}
