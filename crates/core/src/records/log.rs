//! A recorded game in the form from which any of its moments can be rebuilt.

use std::any::Any;
use std::sync::Arc;

use crate::{Game, Outcome, Seat, SeatSet};

/// A [`GameLog`] with the game's types hidden.
pub type AnyLog = Arc<dyn Any + Send + Sync>;

/// One game of a file.
#[derive(Clone)]
pub struct LoggedGame {
    /// Its number in the file, from 1.
    pub number: u64,
    /// The players, by seat.
    pub names: Vec<String>,
    /// What happened in it.
    pub log: AnyLog,
}

/// What happened in a game, in order.
pub struct GameLog<G: Game> {
    /// A view that has been told nothing yet.
    pub start: G::View,
    /// Whether it holds what every seat was told, and not only the seat of `start`.
    pub is_whole: bool,
    /// The events and choices.
    pub entries: Vec<LogEntry<G>>,
    /// The result, if the game has ended.
    pub outcome: Option<Outcome>,
}

/// One step of a [`GameLog`].
pub enum LogEntry<G: Game> {
    /// These seats are told an event.
    Event(SeatSet, G::Event),
    /// A seat chooses an action, whose events follow. `None` is the seat of the log's start.
    Choice(Option<Seat>, G::Action),
}

impl<G: Game> GameLog<G> {
    /// An empty log of what one seat is told.
    pub fn of_seat(start: G::View) -> Self {
        Self { start, is_whole: false, entries: Vec::new(), outcome: None }
    }
}

impl<G: Game> Clone for GameLog<G> {
    fn clone(&self) -> Self {
        let entry = |entry: &LogEntry<G>| match entry {
            LogEntry::Event(seats, event) => LogEntry::Event(*seats, event.clone()),
            LogEntry::Choice(seat, action) => LogEntry::Choice(*seat, action.clone()),
        };
        Self {
            start: self.start.clone(),
            entries: self.entries.iter().map(entry).collect(),
            ..*self
        }
    }
}
