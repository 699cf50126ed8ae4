//! The referee's side: the table, the four hands and the sealed reservations.

use ggzbot_core::{
    Audience, BySeat, DealSource, Hidden, Illegal, Next, Outcome, Seat, SeatSet, Verdict,
};

use crate::contract::OPENING;
use crate::order::{CLUB_QUEEN, Order};
use crate::pile::{CardId, Pile};
use crate::{
    Action, Contract, Deed, Doppelkopf, Event, Hand, Party, Rules, SEATS, Snapshot, Stage, Table,
};

/// One deal of Doppelkopf.
#[derive(Clone, Debug)]
pub struct State {
    table: Table,
    hands: BySeat<Hand, SEATS>,
    sealed: BySeat<Option<Contract>, SEATS>,
    /// Those who have declined since the last deed.
    declined: SeatSet,
}

/// Each seat's cards, in the normal order.
pub(super) fn deal(rules: &Rules, shuffle: impl FnOnce(&mut [CardId])) -> BySeat<Pile, SEATS> {
    let mut deck: arrayvec::ArrayVec<CardId, 48> = Hand::deck(rules).0.iter().collect();
    shuffle(&mut deck);
    let mut piles = deck.chunks(rules.tricks().into()).map(|pile| pile.iter().copied().collect());
    BySeat::from_fn(|_| piles.next().unwrap_or_default())
}

/// The reservation that is played: a compulsory solo, else a solo, else a marriage, and among
/// equals that of the earlier seat.
pub(super) fn highest(
    rules: &Rules,
    reservations: &BySeat<Option<Contract>, SEATS>,
) -> Option<(Seat, Contract)> {
    let reserved = rules.seats().rev().filter_map(|seat| Some((seat, reservations[seat]?)));
    reserved
        .max_by_key(|&(seat, contract)| (rules.is_compulsory(seat, contract), contract.is_solo()))
}

impl State {
    pub(super) fn start(
        rules: Rules,
        mut deals: DealSource,
        out: &mut impl Audience<Doppelkopf>,
    ) -> Self {
        Self::dealt(rules, deal(&rules, |deck| deals.shuffle(deck)).0.map(Hand), out)
    }

    /// A game with a given deal, by seat.
    pub fn with_deal(
        rules: &Rules,
        hands: [Hand; SEATS],
        out: &mut impl Audience<Doppelkopf>,
    ) -> Result<Self, Illegal> {
        let all = Hand(hands.iter().fold(Pile::EMPTY, |all: Pile, hand| all + hand.0));
        if all != Hand::deck(rules)
            || hands.iter().any(|hand| hand.len() != usize::from(rules.tricks()))
        {
            return Err(Illegal("a deal is the whole deck, in four equal hands"));
        }
        Ok(Self::dealt(*rules, hands, out))
    }

    fn dealt(rules: Rules, hands: [Hand; SEATS], out: &mut impl Audience<Doppelkopf>) -> Self {
        for (seat, cards) in Seat::all(SEATS).zip(hands) {
            out.tell(SeatSet::only(seat), &Event::Cards { seat, cards });
        }
        let (table, hands) = (Table::new(rules), BySeat(hands));
        Self { table, hands, sealed: BySeat::default(), declined: SeatSet::EMPTY }
    }

    /// What all seats know.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The cards that a seat holds.
    pub fn hand(&self, seat: Seat) -> Hand {
        self.hands[seat]
    }

    fn undecided(&self) -> SeatSet {
        self.table.window().iter().filter(|&seat| !self.declined.contains(seat)).collect()
    }

    pub(super) fn next(&self) -> Next {
        if let Some(settlement) = self.table.settlement() {
            return Next::Over(Outcome::new(SEATS, |seat| {
                let verdict = match settlement.winner {
                    Some(party) if party == settlement.party(seat) => Verdict::Win,
                    Some(_) => Verdict::Loss,
                    None => Verdict::Draw,
                };
                (settlement.points[seat.index()], verdict)
            }));
        }
        match self.undecided() {
            SeatSet::EMPTY => Next::Turn(self.table.turn()),
            seats => Next::Window(seats),
        }
    }

    pub(super) fn apply(
        &mut self,
        seat: Seat,
        action: Action,
        out: &mut impl Audience<Doppelkopf>,
    ) -> Result<(), Illegal> {
        let next = self.next();
        if !next.seats().contains(seat) {
            return Err(Illegal::OUT_OF_TURN);
        }
        let (hand, own) = (self.hands[seat], SeatSet::only(seat));
        let deed = match action {
            Action::Decline if matches!(next, Next::Window(_)) => {
                self.decline(seat, out);
                return Ok(());
            }
            Action::Decline => return Err(Illegal("it is that seat's turn")),
            Action::Healthy => Deed::Healthy,
            Action::Reserve(Contract::Normal) => return Err(Illegal("that is no reservation")),
            Action::Reserve(_) => Deed::Reserved,
            Action::Announce(announcement) => Deed::Announced(self.party(seat), announcement),
            Action::Play(card) => Deed::Played(card),
        };
        self.table.check(seat, deed, Some(hand))?;
        match action {
            Action::Reserve(contract) => {
                self.table.check_reservation(seat, contract, Some(hand))?;
                self.sealed[seat] = Some(contract);
                out.tell(own, &Event::Sealed { seat, contract });
            }
            Action::Play(card) => self.hands[seat] = Hand(hand.0 - Hand::only(card).0),
            _ => {}
        }
        self.publish(seat, deed, out);
        if self.table.stage() == Stage::Declaring
            && let Some((declarer, contract)) = highest(self.table.rules(), &self.sealed)
        {
            self.publish(declarer, Deed::Declared(contract), out);
        }
        if let Some(settlement) = self.table.settlement() {
            out.announce(&Event::Scored { points: settlement.points });
        }
        Ok(())
    }

    fn party(&self, seat: Seat) -> Party {
        let public = self.table.public_state();
        public.map_or(Party::Kontra, |public| {
            public.party(seat, public.order.arrange(self.hands[seat].0))
        })
    }

    fn decline(&mut self, seat: Seat, out: &mut impl Audience<Doppelkopf>) {
        self.declined = self.declined | SeatSet::only(seat);
        out.tell(SeatSet::only(seat), &Event::Declined { seat });
        if self.undecided() == SeatSet::EMPTY {
            self.table.close();
            out.announce(&Event::Closed);
        }
    }

    fn publish(&mut self, seat: Seat, deed: Deed, out: &mut impl Audience<Doppelkopf>) {
        self.declined = SeatSet::EMPTY;
        let winner = self.table.advance(seat, deed);
        out.announce(&Event::Acted { seat, deed });
        winner.inspect(|&winner| out.announce(&Event::Trick { winner }));
    }

    pub(super) fn snapshot(&self, seat: Seat) -> Snapshot {
        Snapshot {
            table: self.table.clone(),
            cards: self.hands[seat],
            sealed: self.sealed[seat],
            declined: self.declined.contains(seat),
        }
    }

    /// Only cards whose twin is hidden too, since nothing tells which of the two a seat has seen.
    pub(super) fn hidden(&self, seat: Seat) -> Hidden {
        let deck = Order::normal().deck(self.table.rules().nines);
        let mut unseen = (deck - self.table.played().0 - self.hands[seat].0).twins();
        // A denial is legal for either party, and shows which one the speaker is in.
        if self
            .table
            .public_state()
            .is_some_and(|public| public.levels.iter().any(|&level| level > OPENING))
        {
            unseen &= !(1 << CLUB_QUEEN);
        }
        Hidden::among(0, deck.iter(), |card_id| unseen >> card_id & 1 == 1)
    }
}
