//! Choosing an action by its ids.

use super::encoding::{ActionIds, Encoding};
use crate::{Game, Seat};

/// A seat's legal actions that begin with the ids chosen so far. Most actions have a single id.
pub struct PartialAction<G: Game> {
    ids: fn(&G::Action, Seat) -> ActionIds,
    seat: Seat,
    chosen: ActionIds,
    left: Vec<G::Action>,
    /// The next id of each action that is left.
    next: Vec<u16>,
}

impl<G: Game> PartialAction<G> {
    /// With no action on offer.
    pub fn new(encoding: &Encoding<G>) -> Self {
        let (seat, chosen, left, next) = Default::default();
        Self { ids: encoding.ids, seat, chosen, left, next }
    }

    /// Starts over with the legal actions of a seat's view, and gives them.
    pub fn begin(&mut self, view: &G::View, seat: Seat) -> &[G::Action] {
        self.offer(seat, []);
        G::legal(view, &mut self.left);
        self.look_ahead();
        &self.left
    }

    /// Starts over with these actions.
    pub fn offer(&mut self, seat: Seat, legal: impl IntoIterator<Item = G::Action>) {
        self.seat = seat;
        self.chosen.clear();
        self.left.clear();
        self.left.extend(legal);
        self.look_ahead();
    }

    /// The ids so far.
    pub fn chosen(&self) -> &[u16] {
        &self.chosen
    }

    fn look_ahead(&mut self) {
        let next = |action| (self.ids)(action, self.seat).get(self.chosen.len()).copied();
        self.next.clear();
        self.next.extend(self.left.iter().map(|action| next(action).unwrap_or_default()));
    }

    /// The ids that may come next. One that several actions share comes several times.
    pub fn next_ids(&self) -> impl Iterator<Item = u16> {
        self.next.iter().copied()
    }

    /// Sets the entries of those ids.
    pub fn mask(&self, into: &mut [bool]) {
        self.next_ids().for_each(|id| into[usize::from(id)] = true);
    }

    /// Adds one of the [next ids](Self::next_ids), and any that must follow it. Gives the action
    /// once only one is left.
    pub fn choose(&mut self, mut id: u16) -> Option<G::Action> {
        loop {
            let mut kept = 0;
            for place in 0..self.next.len() {
                self.left.swap(kept, place);
                kept += usize::from(self.next[place] == id);
            }
            self.left.truncate(kept);
            if kept < 2 {
                self.next.clear();
                return self.left.pop();
            }
            self.chosen.push(id);
            self.look_ahead();
            id = self.next_ids().next()?;
            if self.next_ids().any(|other| other != id) {
                return None;
            }
        }
    }
}
