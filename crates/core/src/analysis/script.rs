//! What the games share in turning a typed position into events, and back.

use std::fmt::{Display, Write};

use ggzbot_formats::text::join;

use super::position_text::PositionError;
use crate::records::{GameLog, LogEntry};
use crate::{Contradiction, Game, Seat, SeatSet};

/// The events that lead to a position, each checked against all the cards that are given.
pub struct Script<G: Game> {
    seat: Seat,
    open: G::View,
    log: GameLog<G>,
}

impl<G: Game> Script<G> {
    /// For the seat that will have to choose.
    pub fn new(rules: &G::Rules, seat: Seat) -> Self {
        Self { seat, open: G::sit(rules, seat), log: GameLog::of_seat(G::sit(rules, seat)) }
    }

    /// Tells an event to some seats. `line` is to blame if it is impossible.
    pub fn tell(
        &mut self,
        seats: SeatSet,
        event: G::Event,
        line: Option<usize>,
    ) -> Result<(), PositionError> {
        let blame = |Contradiction(cause)| PositionError { line, cause };
        G::observe(&mut self.open, &event).map_err(blame)?;
        self.log.entries.push(LogEntry::Event(seats, event));
        Ok(())
    }

    /// The same for the whole table.
    pub fn announce(&mut self, event: G::Event, line: Option<usize>) -> Result<(), PositionError> {
        self.tell(SeatSet::all(G::SEATS), event, line)
    }

    /// Checks that the seat is to choose, where the moves leave the turn to `next`.
    pub fn finish(self, next: Seat) -> Result<GameLog<G>, PositionError> {
        if G::legal_actions(&self.open).is_empty() {
            let seat = self.seat;
            return Err(PositionError::new(format!(
                "after these moves seat {next} is to act, and not seat {seat}"
            )));
        }
        Ok(self.log)
    }
}

/// Adds a line, unless it would have no value.
pub fn write_field<T: Display>(text: &mut String, key: &str, values: impl IntoIterator<Item = T>) {
    let values = join(values, " ");
    if !values.is_empty() {
        _ = writeln!(text, "{key}: {values}");
    }
}

/// Adds the seat that is to choose, its hand, and then the other hands that are known.
pub fn write_hands<C: Display>(
    text: &mut String,
    own: Seat,
    seats: usize,
    hand: impl Fn(Seat) -> Vec<C>,
) {
    write_field(text, "seat", [own]);
    write_field(text, "hand", hand(own));
    for seat in Seat::all(seats).filter(|&seat| seat != own) {
        write_field(text, &format!("hand {seat}"), hand(seat));
    }
}

/// Adds a line for each trick of `length` cards.
pub fn write_tricks<C: Display>(text: &mut String, cards: &[C], length: usize) {
    cards.chunks(length).for_each(|trick| write_field(text, "play", trick));
}
