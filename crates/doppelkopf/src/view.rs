//! What one seat knows.

use ggzbot_core::checks::told::{Told, require};
use ggzbot_core::{BySeat, Contradiction, Seat, SeatSet};
use ggzbot_formats::text::join;
use serde::{Deserialize, Serialize};

use crate::pile::card_ids;
use crate::play::{InfoSet, Play};
use crate::public_state::bit;
use crate::{Action, Announcement, Contract, Deed, Event, Hand, Party, Rules, SEATS, Stage, Table};

/// All that a seat may know of a running deal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(super) table: Table,
    pub(super) cards: Hand,
    pub(super) sealed: Option<Contract>,
    pub(super) declined: bool,
}

/// A deal of Doppelkopf as one seat knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    seat: Seat,
    table: Table,
    hands: BySeat<Option<Hand>, SEATS>,
    sealed: BySeat<Option<Contract>, SEATS>,
    /// Whether the seat has declined since the last deed.
    declined: bool,
}

impl View {
    pub(super) fn new(rules: Rules, seat: Seat) -> Self {
        let (hands, sealed) = Default::default();
        Self { seat, table: Table::new(rules), hands, sealed, declined: false }
    }

    pub(super) fn at(
        seat: Seat,
        table: Table,
        hands: BySeat<Option<Hand>, SEATS>,
        sealed: BySeat<Option<Contract>, SEATS>,
        declined: bool,
    ) -> Self {
        Self { seat, table, hands, sealed, declined }
    }

    pub(super) fn has_declined(&self) -> bool {
        self.declined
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
    pub fn hand(&self) -> Hand {
        self.hands[self.seat].unwrap_or_default()
    }

    /// Any seat's cards, if they have been shown.
    pub fn hand_of(&self, seat: Seat) -> Option<Hand> {
        self.hands[seat]
    }

    /// The cards that are neither played nor in a known hand.
    pub fn unseen(&self) -> Hand {
        let live = Hand::deck(self.table.rules()).0 - self.table.played().0;
        Hand(self.hands.0.into_iter().flatten().fold(live, |unseen, hand| unseen - hand.0))
    }

    /// A seat's party, if this seat can be sure of it.
    pub fn party_of(&self, seat: Seat) -> Option<Party> {
        let public = self.table.public_state()?;
        if let Some(hand) = self.hands[seat].filter(|_| !public.is_marriage_open) {
            return Some(public.party(seat, public.order.arrange(hand.0)));
        }
        let shown = self.info().map_or(public.shown, |info| info.certain_parties());
        Party::BOTH.into_iter().find(|&party| shown[party as usize] & bit(seat) != 0)
    }

    pub(super) fn sealed(&self, seat: Seat) -> Option<Contract> {
        self.sealed[seat]
    }

    /// `None` before the game is settled.
    pub(super) fn info(&self) -> Option<InfoSet<'_>> {
        let public = self.table.public_state()?;
        Some(InfoSet::new(public, self.seat, public.order.arrange(self.hands[self.seat]?.0)))
    }

    /// `None` unless the seat sees every hand.
    pub(super) fn open_play(&self) -> Option<Play> {
        let public =
            self.table.public_state().filter(|_| self.hands.0.iter().all(Option::is_some))?;
        let hand = |seat| public.order.arrange(self.hands[seat].unwrap_or_default().0);
        Some(Play::new(*public, BySeat::from_fn(hand)))
    }

    pub(super) fn legal(&self, into: &mut Vec<Action>) {
        let (table, window) = (&self.table, self.table.window());
        let has_turn = table.turn() == self.seat && window == SeatSet::EMPTY;
        let is_asked = window.contains(self.seat) && !self.declined;
        if has_turn && table.stage() == Stage::Reserving {
            let may = |&game: &Contract| {
                table.check_reservation(self.seat, game, Some(self.hand())).is_ok()
            };
            into.extend(Contract::ALL.iter().copied().filter(may).map(Action::asking_for));
        }
        if (has_turn || is_asked)
            && let Some(InfoSet { public, hand, party, .. }) = self.info()
        {
            let cards = card_ids(if has_turn { public.legal(hand) } else { 0 });
            into.extend(cards.map(|id| Action::Play(public.order.card(id))));
            into.extend(is_asked.then_some(Action::Decline));
            let levels = public.open_levels(self.seat, party);
            into.extend(levels.map(|level| Action::Announce(Announcement::new(party, level))));
        }
    }

    pub(super) fn observe(&mut self, event: &Event) -> Told {
        match *event {
            Event::Cards { seat, cards } => self.see_hand(seat, cards)?,
            Event::Acted { seat, deed } => self.follow(seat, deed)?,
            Event::Sealed { seat, contract } => self.sealed[seat] = Some(contract),
            Event::Declined { seat } => self.declined |= seat == self.seat,
            Event::Closed => self.table.close(),
            Event::Trick { winner } => {
                let public = self.table.public_state();
                let is_complete =
                    public.is_some_and(|public| public.done > 0 && public.trick.len == 0);
                require(is_complete && winner == self.table.turn(), || {
                    format!("seat {winner} is given a trick that it has not won by our rules")
                })?;
            }
            Event::Scored { points } => {
                let early = || Contradiction("a score is given, but the deal is not over".into());
                let ours = self.table.settlement().ok_or_else(early)?.points;
                require(points == ours, || {
                    let [told, ours] = [points, ours].map(|points| join(points, " "));
                    format!("the points are {told}, but by our rules {ours}")
                })?;
            }
            Event::NewDeal { number, dealer } => {
                let is_due = |next: &Table| {
                    next.standing().deals == number
                        && next.rules().first.after(SEATS - 1, SEATS) == dealer
                };
                let undue = || {
                    Contradiction(format!(
                        "seat {dealer} deals after {number} deals, which our rules do not give"
                    ))
                };
                let table = self.table.next_deal().filter(is_due).ok_or_else(undue)?;
                *self = Self { table, ..Self::new(*self.rules(), self.seat) };
            }
            Event::Snapshot(ref snapshot) => {
                let mut view = Self::new(*self.table.rules(), self.seat);
                (view.table, view.declined) = (snapshot.table.clone(), snapshot.declined);
                view.sealed[self.seat] = snapshot.sealed;
                view.see_hand(self.seat, snapshot.cards)?;
                *self = view;
            }
        }
        Ok(())
    }

    fn follow(&mut self, seat: Seat, deed: Deed) -> Told {
        let refusal = |reason| {
            let deed = match deed {
                Deed::Healthy => "is healthy".to_owned(),
                Deed::Reserved => "reserves".to_owned(),
                Deed::Declared(contract) => format!("declares {contract}"),
                Deed::Announced(party, announcement) => {
                    format!("announces {announcement} for {party}")
                }
                Deed::Played(card) => format!("plays {card}"),
            };
            Contradiction(format!("seat {seat} {deed}, but {reason}"))
        };
        self.table.check(seat, deed, self.hands[seat]).map_err(|illegal| refusal(illegal.0))?;
        match (deed, self.hands[seat]) {
            (Deed::Played(card), Some(hand)) => {
                self.hands[seat] = Some(Hand(hand.0 - Hand::only(card).0))
            }
            (Deed::Played(card), None) if self.unseen().copies(card) == 0 => {
                return Err(refusal("that card lies elsewhere"));
            }
            (Deed::Declared(Contract::Marriage), None) if self.unseen().club_queens() < 2 => {
                return Err(refusal("it lacks a queen of clubs"));
            }
            (Deed::Announced(party, _), None) if self.party_of(seat) == Some(party.other()) => {
                return Err(refusal("it is not of that party"));
            }
            _ => {}
        }
        self.table.advance(seat, deed);
        self.declined = false;
        Ok(())
    }

    fn see_hand(&mut self, seat: Seat, cards: Hand) -> Told {
        let possible = self.hands[seat].unwrap_or_else(|| self.unseen());
        let fits = seat.index() < SEATS && cards.len() == self.table.hand_size(seat);
        require(fits && possible.0.holds(cards.0), || format!("seat {seat} cannot hold {cards}"))?;
        self.hands[seat] = Some(cards);
        Ok(())
    }
}
