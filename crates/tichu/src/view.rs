//! What one seat knows.

use ggzbot_core::checks::told::{Told, require};
use ggzbot_core::{BySeat, Contradiction, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use crate::round::later;
use crate::simulator::InfoSet;
use crate::table::{History, Step};
use crate::{Action, Card, CardSet, Event, Rules, SEATS, Stage, Table};

/// All that a seat may know of a running game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    #[serde(flatten)]
    pub(super) history: History,
    pub(super) hand: Option<CardSet>,
    pub(super) given: Option<[Card; 3]>,
    pub(super) received: Option<[Card; 3]>,
    pub(super) has_answered: bool,
}

impl Snapshot {
    /// The start of a round, before its deal.
    pub fn before_round(round: u16, scores: [i32; 2]) -> Self {
        Self::of(&Table::new(Rules::default(), round, scores))
    }

    /// For somebody who has no cards.
    pub(super) fn of(table: &Table) -> Self {
        let history = table.history().clone();
        Self { history, hand: None, given: None, received: None, has_answered: false }
    }
}

/// A game of Tichu as one seat knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    seat: Seat,
    table: Table,
    hands: BySeat<Option<CardSet>, SEATS>,
    given: Option<[Card; 3]>,
    received: Option<[Card; 3]>,
    /// Those who are known to have declined in this window, or to have given their cards.
    answered: SeatSet,
}

impl View {
    pub(super) fn new(rules: Rules, seat: Seat) -> Self {
        Self::at(Table::new(rules, 1, [0; 2]), seat)
    }

    fn at(table: Table, seat: Seat) -> Self {
        let (hands, given, received, answered) = Default::default();
        Self { seat, table, hands, given, received, answered }
    }

    /// What a seat knows, where `hands` are those in its sight.
    pub(super) fn of(
        table: Table,
        seat: Seat,
        hands: BySeat<Option<CardSet>, SEATS>,
        [given, received]: [Option<[Card; 3]>; 2],
        has_answered: bool,
    ) -> Self {
        let answered = SeatSet::from_iter(has_answered.then_some(seat));
        Self { seat, table, hands, given, received, answered }
    }

    /// Whether it has declined in this window, or given its cards.
    pub(super) fn has_answered(&self) -> bool {
        self.answered.contains(self.seat)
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

    /// The cards that are neither played nor in a known hand.
    pub fn unseen(&self) -> CardSet {
        CardSet::DECK - self.table.played() - CardSet::union(self.hands.0.into_iter().flatten())
    }

    pub(super) fn info(&self) -> InfoSet<'_> {
        InfoSet { round: self.table.round(), seat: self.seat, hand: self.hand() }
    }

    /// The cards that it gave to the next seat, the partner and the seat before.
    pub fn given(&self) -> Option<[Card; 3]> {
        self.given
    }

    /// The cards that it got from those seats.
    pub fn received(&self) -> Option<[Card; 3]> {
        self.received
    }

    /// The cards that a seat is known to hold: its whole hand, or a gift and the Mah Jong.
    pub fn known_cards(&self, seat: Seat) -> CardSet {
        let gifts = self.given.filter(|_| self.received.is_some()).into_iter().flatten();
        let gift = (1..).zip(gifts).filter(|&(steps, _)| later(self.seat, steps) == seat);
        let known = gift.map(|(_, card)| card).collect::<CardSet>() | self.table.shown_by(seat);
        self.hands[seat].unwrap_or(known - self.table.played())
    }

    /// The cards that a seat may hold.
    fn possible_cards(&self, seat: Seat) -> CardSet {
        let others = Seat::all(SEATS).filter(|&other| other != seat);
        let unplayed = CardSet::DECK - self.table.played();
        let unplaced = || others.fold(unplayed, |cards, other| cards - self.known_cards(other));
        self.hands[seat].unwrap_or_else(unplaced)
    }

    pub(super) fn legal(&self, into: &mut Vec<Action>) {
        if self.table.awaited().contains(self.seat) && !self.answered.contains(self.seat) {
            self.table.offer(self.seat, self.hand(), |action| into.push(action));
        }
    }

    pub(super) fn observe(&mut self, event: &Event) -> Told {
        match *event {
            Event::Acted { seat, action } => self.follow(seat, action),
            Event::Closed => self.take(Step::Closed),
            Event::Opens { leader } => {
                let may_open = self.possible_cards(leader).contains(Card::MAH_JONG);
                require(may_open, || format!("seat {leader} opens without the Mah Jong"))?;
                self.take(Step::Opens(leader))
            }
            Event::Cards { seat, cards } => self.see_hand(seat, cards, 0),
            Event::Received { seat, cards } => self.receive(seat, cards),
            Event::Trick { owner, .. } => {
                let round = self.table.round();
                require(round.tricks > 0 && round.top.is_none(), || {
                    format!("seat {owner} is given a trick that is not over")
                })
            }
            Event::Scored { points } => require(self.table.points() == Some(points), || {
                format!("the round is scored {points:?}, which our rules do not give")
            }),
            Event::Round { number } => {
                let next = self.table.next_round();
                let is_due = self.table.stage() == Stage::Over && !self.table.is_over();
                require(is_due && number == next.round_number(), || {
                    format!("round {number} begins before its time")
                })?;
                *self = Self::at(next, self.seat);
                Ok(())
            }
            Event::Snapshot(ref snapshot) => self.resume(snapshot).map(|view| *self = view),
        }
    }

    fn take(&mut self, step: Step) -> Told {
        self.table.check_step(step).map_err(|illegal| Contradiction(illegal.to_string()))?;
        self.advance(step);
        Ok(())
    }

    fn advance(&mut self, step: Step) {
        self.table.advance(step);
        if self.table.stage() != Stage::Grand {
            self.answered = SeatSet::EMPTY;
        }
    }

    fn follow(&mut self, seat: Seat, action: Action) -> Told {
        let refusal = |reason| format!("seat {seat} chooses {action}, but {reason}");
        require(!self.answered.contains(seat), || refusal("it has answered already"))?;
        let checked = self.table.check_stored(seat, action, self.hands[seat]);
        checked.map_err(|illegal| Contradiction(refusal(illegal.0)))?;
        let cards = match action {
            Action::Give(cards) => CardSet::from_iter(cards),
            Action::Play(play) => play.cards,
            _ => CardSet::EMPTY,
        };
        let may_hold = cards.is_empty() || (cards - self.possible_cards(seat)).is_empty();
        require(may_hold, || refusal("a card of those lies elsewhere"))?;
        self.hands[seat].iter_mut().for_each(|hand| *hand -= cards);
        match action {
            Action::Give(cards) if seat == self.seat => self.given = Some(cards),
            Action::Give(_) | Action::Decline => {}
            _ => {
                self.advance(Step::Acted(seat, action));
                return Ok(());
            }
        }
        self.answered = self.answered | SeatSet::only(seat);
        Ok(())
    }

    /// `away` is how many of its cards are on their way to others.
    fn see_hand(&mut self, seat: Seat, cards: CardSet, away: usize) -> Told {
        let earlier = self.hands[seat].take();
        let fits = seat.index() < SEATS
            && cards.len() + away == self.table.hand_size(seat)
            && (cards - self.possible_cards(seat)).is_empty()
            && (earlier.unwrap_or_default() - cards).is_empty();
        self.hands[seat] = if fits { Some(cards) } else { earlier };
        require(fits, || format!("seat {seat} cannot hold {cards}"))
    }

    fn receive(&mut self, seat: Seat, cards: [Card; 3]) -> Told {
        let is_due = self.table.stage() == Stage::Exchange && self.answered.contains(seat);
        require(is_due, || format!("seat {seat} gets cards before it has given any"))?;
        let hand = self.hands[seat].unwrap_or_default() | CardSet::from_iter(cards);
        self.see_hand(seat, hand, 0)?;
        if seat == self.seat {
            self.received = Some(cards);
        }
        Ok(())
    }

    fn resume(&self, snapshot: &Snapshot) -> Result<Self, Contradiction> {
        let table = Table::try_from((*self.table.rules(), snapshot.history.clone()));
        let table =
            table.map_err(|illegal| Contradiction(format!("in the snapshot, {illegal}")))?;
        let mut view = Self::at(table, self.seat);
        let has_given = snapshot.has_answered && view.table.stage() == Stage::Exchange;
        (view.given, view.received) = (snapshot.given, snapshot.received);
        view.answered = SeatSet::from_iter(snapshot.has_answered.then_some(self.seat));
        let away = if has_given { 3 } else { 0 };
        snapshot.hand.map_or(Ok(()), |cards| view.see_hand(self.seat, cards, away))?;
        Ok(view)
    }
}
