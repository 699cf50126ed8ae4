//! What one seat knows.

use ggzbot_core::cards::CardSet;
use ggzbot_core::checks::told::{Told, require};
use ggzbot_core::{BySeat, Contradiction, Seat};
use serde::{Deserialize, Serialize};

use crate::{Action, DECK, Event, Rules, SEATS, Settlement, Stage, TRICKS, Table};

/// All that a seat may know of a running deal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(super) actions: Vec<(Seat, Action)>,
    pub(super) hands: BySeat<Option<CardSet>, SEATS>,
    pub(super) skat: Option<CardSet>,
}

/// A deal of Skat as one seat knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub(super) seat: Seat,
    pub(super) table: Table,
    pub(super) hands: BySeat<Option<CardSet>, SEATS>,
    pub(super) skat: Option<CardSet>,
}

impl View {
    pub(super) fn new(rules: Rules, seat: Seat) -> Self {
        Self::at(seat, Table::new(rules), BySeat::default(), None)
    }

    pub(super) fn at(
        seat: Seat,
        table: Table,
        hands: BySeat<Option<CardSet>, SEATS>,
        skat: Option<CardSet>,
    ) -> Self {
        Self { seat, table, hands, skat }
    }

    /// Whose view it is.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The table's options.
    #[inline]
    pub fn rules(&self) -> &Rules {
        self.table.rules()
    }

    /// What all seats know.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The seat's own cards.
    pub fn hand(&self) -> CardSet {
        self.hands[self.seat].unwrap_or_default()
    }

    /// Any seat's cards, if they have been shown.
    pub fn hand_of(&self, seat: Seat) -> Option<CardSet> {
        self.hands[seat]
    }

    /// The cards that lie in the skat, if they are known. After picking up, the discards so far.
    pub fn skat(&self) -> Option<CardSet> {
        self.skat
    }

    /// The cards that are neither played nor in a known place.
    pub fn unseen(&self) -> CardSet {
        let known = self.hands.0.into_iter().chain([self.skat]).flatten();
        DECK - self.table.played() - CardSet::union(known)
    }

    /// How the game ended; `None` before that, and in a passed deal.
    pub fn settlement(&self) -> Option<Settlement> {
        self.table.settle(self.hands[self.table.game()?.0]?, self.skat?)
    }

    pub(super) fn legal(&self, into: &mut Vec<Action>) {
        if self.table.turn() == self.seat {
            self.table.offer(self.hand(), |action| into.push(action));
        }
    }

    pub(super) fn observe(&mut self, event: &Event) -> Told {
        match *event {
            Event::Acted { seat, action } => self.follow(seat, action),
            Event::Cards { seat, cards } => self.see_hand(seat, cards, 0),
            Event::Skat { cards } => self.see_skat(cards, 2),
            Event::PickedUp { cards } => {
                let is_due = self.table.stage() == Stage::Declaring;
                require(is_due, || "nobody has picked up the skat".to_owned())?;
                self.see_skat(cards, 2)?;
                self.hands[self.table.turn()].iter_mut().for_each(|hand| *hand |= cards);
                self.skat = Some(CardSet::EMPTY);
                Ok(())
            }
            Event::Trick { winner } => {
                let is_complete = self.table.trick().is_empty() && self.table.tricks() != [0; 2];
                require(is_complete && winner == self.table.turn(), || {
                    format!("seat {winner} is given a trick that it has not won by our rules")
                })
            }
            Event::Scored { value } => {
                let is_over = self.table.stage() == Stage::Over;
                require(is_over, || "a score is given, but the deal is not over".to_owned())?;
                let ours = self.settlement().map_or(0, |settlement| settlement.value);
                require(value == ours, || format!("the score is {value}, but by our rules {ours}"))
            }
            Event::Snapshot(ref snapshot) => self.resume(snapshot).map(|view| *self = view),
        }
    }

    fn follow(&mut self, seat: Seat, action: Action) -> Told {
        let refusal = |reason| Contradiction(format!("seat {seat} chooses {action}, but {reason}"));
        self.table.check(seat, action, self.hands[seat]).map_err(|illegal| refusal(illegal.0))?;
        if let Action::Play(card) | Action::Discard(card) = action {
            let is_unseen = self.unseen().contains(card);
            match (&mut self.hands[seat], action) {
                (Some(hand), _) => *hand -= CardSet::only(card),
                (None, Action::Discard(_)) => return Err(refusal("its discards are secret")),
                (None, _) if is_unseen => {}
                (None, _) => return Err(refusal("that card lies elsewhere")),
            }
        }
        if let Action::Discard(card) = action {
            self.skat.iter_mut().for_each(|skat| *skat |= CardSet::only(card));
        }
        self.table.advance(action);
        Ok(())
    }

    /// `spare` is how many cards it has yet to discard.
    fn see_hand(&mut self, seat: Seat, cards: CardSet, spare: usize) -> Told {
        let possible = self.hands[seat].unwrap_or(self.unseen() - self.table.lacks(seat));
        let fits = cards.len() == self.table.hand_size(seat) + spare && seat.index() < SEATS;
        require(fits && (cards - possible).is_empty(), || {
            format!("seat {seat} cannot hold {cards}")
        })?;
        self.hands[seat] = Some(cards);
        Ok(())
    }

    fn see_skat(&mut self, cards: CardSet, size: usize) -> Told {
        let fits = cards.len() == size && (cards - self.skat.unwrap_or(self.unseen())).is_empty();
        require(fits, || format!("the skat cannot be {cards}"))?;
        self.skat = Some(cards);
        Ok(())
    }

    fn resume(&self, snapshot: &Snapshot) -> Result<Self, Contradiction> {
        let mut view = Self::new(*self.table.rules(), self.seat);
        snapshot.actions.iter().try_for_each(|&(seat, action)| view.follow(seat, action))?;
        let discarder = (view.table.stage() == Stage::Declaring).then(|| view.table.turn());
        let held = discarder.and_then(|seat| snapshot.hands[seat]).map_or(0, CardSet::len);
        let spare = held.saturating_sub(TRICKS.into()).min(2);
        for seat in Seat::all(SEATS) {
            let spare = if Some(seat) == discarder { spare } else { 0 };
            snapshot.hands[seat].map_or(Ok(()), |cards| view.see_hand(seat, cards, spare))?;
        }
        snapshot.skat.map_or(Ok(()), |cards| view.see_skat(cards, 2 - spare))?;
        Ok(view)
    }
}
