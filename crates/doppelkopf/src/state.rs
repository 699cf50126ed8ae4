//! The referee's side: the table, the four hands and the sealed reservations.

use ggzbot_core::{
    Audience, BySeat, Contradiction, DealSource, Figure, Game, Hidden, Illegal, Next, RuleError,
    Seat, SeatSet, Tally,
};

use crate::contract::OPENING;
use crate::order::{CLUB_QUEEN, Order};
use crate::pile::{CardId, Pile};
use crate::{
    Action, Contract, Deed, Doppelkopf, Event, Hand, Party, Rules, SEATS, Snapshot, Stage, Table,
    Transcript, View, figures,
};

/// A game of Doppelkopf.
#[derive(Clone, Debug)]
pub struct State {
    table: Table,
    hands: BySeat<Hand, SEATS>,
    sealed: BySeat<Option<Contract>, SEATS>,
    /// Those who have declined since the last deed.
    declined: SeatSet,
    /// For the further deals of a round.
    source: Option<Box<DealSource>>,
    earlier: Vec<Table>,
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
    /// A game with a given deal, by seat.
    pub fn with_deal(
        rules: &Rules,
        hands: [Hand; SEATS],
        out: &mut impl Audience<Doppelkopf>,
    ) -> Result<Self, Illegal> {
        let all = Hand(hands.iter().fold(Pile::EMPTY, |all: Pile, hand| all + hand.0));
        let are_equal = hands.iter().all(|hand| hand.len() == usize::from(rules.tricks()));
        if all != Hand::deck(rules) || !are_equal {
            return Err(Illegal("a deal is the whole deck, in four equal hands"));
        } else if rules.tournament {
            return Err(Illegal("a tournament round needs more than one deal"));
        }
        Ok(Self::dealt(Table::new(*rules), hands, out))
    }

    fn dealt(table: Table, hands: [Hand; SEATS], out: &mut impl Audience<Doppelkopf>) -> Self {
        for (seat, cards) in Seat::all(SEATS).zip(hands) {
            out.tell(SeatSet::only(seat), &Event::Cards { seat, cards });
        }
        let (hands, sealed, declined) = (BySeat(hands), BySeat::default(), SeatSet::EMPTY);
        Self { table, hands, sealed, declined, source: None, earlier: Vec::new() }
    }

    fn deal_on(&mut self, out: &mut impl Audience<Doppelkopf>) {
        let Some((table, source)) = self.table.next_deal().zip(self.source.as_mut()) else {
            return;
        };
        let dealer = table.rules().first.after(SEATS - 1, SEATS);
        out.announce(&Event::NewDeal { number: table.standing().deals, dealer });
        let hands = deal(table.rules(), |deck| source.shuffle(deck)).0.map(Hand);
        let Self { table, source, mut earlier, .. } =
            std::mem::replace(self, Self::dealt(table, hands, out));
        earlier.push(table);
        (self.source, self.earlier) = (source, earlier);
    }

    /// A game that goes on from a table.
    pub(super) fn resumed(
        table: Table,
        hands: BySeat<Hand, SEATS>,
        sealed: BySeat<Option<Contract>, SEATS>,
        declined: SeatSet,
        deals: DealSource,
    ) -> Self {
        let source = table.rules().tournament.then(|| Box::new(deals));
        Self { table, hands, sealed, declined, source, earlier: Vec::new() }
    }

    /// What a seat knows if it is told the secrets of the `shown` seats.
    pub(super) fn view(&self, seat: Seat, shown: SeatSet) -> View {
        let hands = BySeat::from_fn(|other| shown.contains(other).then_some(self.hands[other]));
        let sealed = BySeat::from_fn(|other| self.sealed[other].filter(|_| shown.contains(other)));
        View::at(seat, self.table.clone(), hands, sealed, self.declined.contains(seat))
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
        if let Some(outcome) = self.table.outcome() {
            return Next::Over(outcome);
        }
        match self.undecided() {
            SeatSet::EMPTY => Next::Turn(self.table.turn()),
            seats => Next::Window(seats),
        }
    }

    fn party(&self, seat: Seat) -> Party {
        let Some(public) = self.table.public_state() else { return Party::Kontra };
        public.party(seat, public.order.arrange(self.hands[seat].0))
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
}

impl Game for Doppelkopf {
    const NAME: &'static str = "doppelkopf";
    const SEATS: usize = SEATS;
    const SEATINGS: &'static [&'static [u8]] = &[
        &[0, 1, 1, 1],
        &[1, 0, 0, 0],
        &[1, 0, 1, 1],
        &[0, 1, 0, 0],
        &[1, 1, 0, 1],
        &[0, 0, 1, 0],
        &[1, 1, 1, 0],
        &[0, 0, 0, 1],
    ];
    const FIGURES: &'static [Figure] = &figures::FIGURES;
    const CLEAR_LEAD: f64 = 0.2;
    const OMITTED_SWITCHES: &'static [&'static str] = &["tournament"];

    type Rules = Rules;
    type State = State;
    type View = View;
    type Event = Event;
    type Action = Action;
    type Transcript = Transcript;

    fn start(rules: &Rules, mut deals: DealSource, out: &mut impl Audience<Self>) -> State {
        let hands = deal(rules, |deck| deals.shuffle(deck)).0.map(Hand);
        let source = rules.tournament.then(|| Box::new(deals));
        State { source, ..State::dealt(Table::new(*rules), hands, out) }
    }

    fn next(state: &State) -> Next {
        state.next()
    }

    fn apply(
        state: &mut State,
        seat: Seat,
        action: Action,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        let next = state.next();
        if !next.seats().contains(seat) {
            return Err(Illegal::OUT_OF_TURN);
        }
        let (hand, own) = (state.hands[seat], SeatSet::only(seat));
        let deed = match action {
            Action::Decline if matches!(next, Next::Window(_)) => {
                state.decline(seat, out);
                return Ok(());
            }
            Action::Decline => return Err(Illegal("it is that seat's turn")),
            Action::Healthy => Deed::Healthy,
            Action::Reserve(Contract::Normal) => return Err(Illegal("that is no reservation")),
            Action::Reserve(_) => Deed::Reserved,
            Action::Announce(announcement) => Deed::Announced(state.party(seat), announcement),
            Action::Play(card) => Deed::Played(card),
        };
        state.table.check(seat, deed, Some(hand))?;
        match action {
            Action::Reserve(contract) => {
                state.table.check_reservation(seat, contract, Some(hand))?;
                state.sealed[seat] = Some(contract);
                out.tell(own, &Event::Sealed { seat, contract });
            }
            Action::Play(card) => state.hands[seat] = Hand(hand.0 - Hand::only(card).0),
            _ => {}
        }
        state.publish(seat, deed, out);
        if state.table.stage() == Stage::Declaring
            && let Some((declarer, contract)) = highest(state.table.rules(), &state.sealed)
        {
            state.publish(declarer, Deed::Declared(contract), out);
        }
        if let Some(settlement) = state.table.settlement() {
            out.announce(&Event::Scored { points: settlement.points });
            state.deal_on(out);
        }
        Ok(())
    }

    fn sit(rules: &Rules, seat: Seat) -> View {
        View::new(*rules, seat)
    }

    fn observe(view: &mut View, event: &Event) -> Result<(), Contradiction> {
        view.observe(event)
    }

    fn legal(view: &View, into: &mut Vec<Action>) {
        view.legal(into);
    }

    fn snapshot(state: &State, seat: Seat) -> Event {
        Event::Snapshot(Box::new(Snapshot {
            table: state.table.clone(),
            cards: state.hands[seat],
            sealed: state.sealed[seat],
            declined: state.declined.contains(seat),
        }))
    }

    /// Only cards whose twin is hidden too, since nothing tells which of the two a seat has seen.
    fn hidden(state: &State, seat: Seat) -> Option<Hidden> {
        let deck = Order::normal().deck(state.table.rules().nines);
        let mut unseen = (deck - state.table.played().0 - state.hands[seat].0).twins();
        // A denial is legal for either party, and shows which one the speaker is in.
        let levels = state.table.public_state().map_or([0; 2], |public| public.levels);
        if levels.iter().any(|&level| level > OPENING) {
            unseen &= !(1 << CLUB_QUEEN);
        }
        Some(Hidden::among(state.earlier.len(), deck.iter(), |id| unseen >> id & 1 == 1))
    }

    fn check_rules(rules: &Rules) -> Result<(), RuleError> {
        rules.check()
    }

    fn kind_of_choice(made: &Action, _: &[Action]) -> Option<&'static str> {
        Some(match made {
            Action::Healthy | Action::Reserve(_) => "reservation",
            Action::Announce(_) | Action::Decline => "announcement",
            Action::Play(_) => "card",
        })
    }

    fn declines(action: &Action) -> bool {
        *action == Action::Decline
    }

    fn figures(state: &State, seat: Seat, into: &mut [Tally]) {
        state
            .earlier
            .iter()
            .chain([&state.table])
            .for_each(|table| figures::tally(table, seat, into));
    }
}
