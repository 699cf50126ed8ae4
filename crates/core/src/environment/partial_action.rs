//! Choosing an action by its ids.

use super::encoding::{ActionIds, Encoding};
use crate::{Game, Seat};

/// A seat's legal actions that begin with the ids chosen so far. Most actions have a single id.
pub struct PartialAction<G: Game> {
    ids: fn(&G::Action, Seat) -> ActionIds,
    seat: Seat,
    chosen: ActionIds,
    left: Vec<G::Action>,
}

impl<G: Game> PartialAction<G> {
    /// With no action on offer.
    pub fn new(encoding: &Encoding<G>) -> Self {
        Self { ids: encoding.ids, seat: Seat::FIRST, chosen: ActionIds::new(), left: Vec::new() }
    }

    /// Starts over with the legal actions of a seat's view, and gives them.
    pub fn begin(&mut self, view: &G::View, seat: Seat) -> &[G::Action] {
        self.offer(seat, []);
        G::legal(view, &mut self.left);
        &self.left
    }

    /// Starts over with these actions.
    pub fn offer(&mut self, seat: Seat, legal: impl IntoIterator<Item = G::Action>) {
        self.seat = seat;
        self.chosen.clear();
        self.left.clear();
        self.left.extend(legal);
    }

    /// The ids so far.
    pub fn chosen(&self) -> &[u16] {
        &self.chosen
    }

    fn next_id(&self, action: &G::Action) -> Option<u16> {
        (self.ids)(action, self.seat).get(self.chosen.len()).copied()
    }

    /// The ids that may come next. One that several actions share comes several times.
    pub fn next_ids(&self) -> impl Iterator<Item = u16> {
        self.left.iter().filter_map(|action| self.next_id(action))
    }

    /// Sets the entries of those ids.
    pub fn mask(&self, into: &mut [bool]) {
        self.next_ids().for_each(|id| into[usize::from(id)] = true);
    }

    /// Adds one of the [next ids](Self::next_ids), and any that must follow it. Gives the action
    /// once only one is left.
    pub fn choose(&mut self, mut id: u16) -> Option<G::Action> {
        loop {
            let mut left = std::mem::take(&mut self.left);
            left.retain(|action| self.next_id(action) == Some(id));
            self.left = left;
            if self.left.len() < 2 {
                return self.left.pop();
            }
            self.chosen.push(id);
            id = self.next_ids().next()?;
            if self.next_ids().any(|other| other != id) {
                return None;
            }
        }
    }
}
