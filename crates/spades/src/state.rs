//! The referee's side: the table and all four hands.

use ggzbot_core::cards::{Card, CardSet, Rank, Suit};
use ggzbot_core::{
    Audience, BySeat, Contradiction, DealSource, Figure, Game, Hidden, Illegal, Next, RuleError,
    Seat, SeatSet, Tally, ViewOf, add_tallies,
};

use crate::figures::Tallies;
use crate::{
    Action, Event, Rules, SEATS, Score, Snapshot, Spades, Stage, Table, Transcript, View, figures,
};

/// A whole game of Spades.
#[derive(Clone, Debug)]
pub struct State {
    /// Holds the table. Its seat and hands are those of the last [`State::view`].
    lent: View,
    hands: BySeat<CardSet, SEATS>,
    dealer: Seat,
    deals: DealSource,
    tallies: BySeat<Tallies, SEATS>,
}

/// Thirteen cards for each seat.
#[inline]
pub(super) fn deal(shuffle: impl FnOnce(&mut [Card])) -> BySeat<CardSet, SEATS> {
    let mut deck = [Card::new(Rank::ACE, Suit::Spades); 52];
    deck.iter_mut().zip(CardSet::DECK.iter()).for_each(|(slot, card)| *slot = card);
    shuffle(&mut deck);
    BySeat::from_fn(|seat| deck[seat.index() * 13..][..13].iter().copied().collect())
}

impl State {
    fn undealt(table: Table, dealer: Seat, deals: DealSource) -> Self {
        let lent = View { seat: Seat::FIRST, table, hands: BySeat::default() };
        Self { lent, hands: BySeat::default(), dealer, deals, tallies: BySeat::default() }
    }

    /// A game whose first hand is given, starting from the given totals. Later hands come from
    /// `deals`.
    pub fn with_deal(
        rules: &Rules,
        scores: [Score; 2],
        dealer: Seat,
        hands: [CardSet; SEATS],
        deals: DealSource,
    ) -> Result<Self, Illegal> {
        if CardSet::union(hands) != CardSet::DECK || hands.iter().any(|hand| hand.len() != 13) {
            return Err(Illegal("a deal is four hands of thirteen different cards"));
        }
        let before = Snapshot { scores, ..Table::new(*rules).snapshot(BySeat::default()) };
        let mut state = Self::undealt(Table::resume(*rules, &before), dealer, deals);
        state.hands = BySeat(hands);
        state.lent.table.begin_hand(dealer);
        Ok(state)
    }

    /// A game that goes on from a table.
    pub(super) fn resumed(
        table: Table,
        dealer: Seat,
        hands: BySeat<CardSet, SEATS>,
        deals: DealSource,
    ) -> Self {
        Self { hands, ..Self::undealt(table, dealer, deals) }
    }

    /// What all seats know.
    #[inline]
    pub fn table(&self) -> &Table {
        &self.lent.table
    }

    /// The cards that a seat holds.
    pub fn hand(&self, seat: Seat) -> CardSet {
        self.hands[seat]
    }

    fn begin_hand(&mut self, out: &mut impl Audience<Spades>) {
        self.hands = deal(|deck| self.deals.shuffle(deck));
        self.lent.table.begin_hand(self.dealer);
        out.announce(&Event::NewHand { number: self.table().hands_played(), dealer: self.dealer });
        for seat in Seat::all(SEATS) {
            self.show(seat, out);
        }
    }

    /// The seats that may see the cards of `holder`.
    fn viewers(&self, holder: Seat) -> SeatSet {
        match (self.lent.table.rules().open_hands, self.lent.table.is_blind(holder)) {
            (true, _) => SeatSet::all(SEATS),
            (false, true) => SeatSet::EMPTY,
            (false, false) => SeatSet::only(holder),
        }
    }

    fn show(&self, seat: Seat, out: &mut impl Audience<Spades>) {
        out.tell(self.viewers(seat), &Event::Cards { seat, cards: self.hands[seat] });
    }

    fn end_hand(&mut self, out: &mut impl Audience<Spades>) {
        for seat in Seat::all(SEATS) {
            figures::tally(&self.lent.table, seat, &mut self.tallies[seat]);
        }
        out.announce(&Event::Scored { scores: self.lent.table.scores() });
        if self.lent.table.stage() == Stage::Dealing {
            self.dealer = self.dealer.after(1, SEATS);
            self.begin_hand(out);
        }
    }

    pub(super) fn visible(&self, seat: Seat) -> BySeat<Option<CardSet>, SEATS> {
        BySeat::from_fn(|holder| self.viewers(holder).contains(seat).then_some(self.hands[holder]))
    }

    #[inline]
    fn view(&mut self, seat: Seat) -> &View {
        self.lent.seat = seat;
        if self.lent.table.rules().open_hands {
            self.lent.hands = self.visible(seat);
        } else {
            self.lent.hands = BySeat::default();
            self.lent.hands[seat] = (!self.lent.table.is_blind(seat)).then_some(self.hands[seat]);
        }
        &self.lent
    }
}

impl Game for Spades {
    const NAME: &'static str = "spades";
    const SEATS: usize = SEATS;
    const SEATINGS: &'static [&'static [u8]] = &[&[0, 1, 0, 1], &[1, 0, 1, 0]];
    const FIGURES: &'static [Figure] = &figures::FIGURES;
    const VIEW_OF: Option<ViewOf<Self>> = Some(State::view);

    type Rules = Rules;
    type State = State;
    type View = View;
    type Event = Event;
    type Action = Action;
    type Transcript = Transcript;

    fn start(rules: &Rules, mut deals: DealSource, out: &mut impl Audience<Self>) -> State {
        let dealer = Seat::FIRST.after(deals.draw(SEATS), SEATS);
        let mut state = State::undealt(Table::new(*rules), dealer, deals);
        state.begin_hand(out);
        state
    }

    #[inline]
    fn next(state: &State) -> Next {
        match state.table().outcome() {
            None => Next::Turn(state.table().turn()),
            Some(outcome) => Next::Over(outcome),
        }
    }

    #[inline]
    fn apply(
        state: &mut State,
        seat: Seat,
        action: Action,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        state.lent.table.check(seat, action, Some(state.hands[seat]))?;
        let was_blind = state.lent.table.is_blind(seat);
        if let Action::Play(card) = action {
            state.hands[seat] -= CardSet::only(card);
        }
        let winner = state.lent.table.advance(action);
        out.announce(&Event::Acted { seat, action });
        if was_blind {
            state.show(seat, out);
        }
        if let Some(winner) = winner {
            out.announce(&Event::Trick { winner });
            if state.lent.table.stage() != Stage::Playing {
                state.end_hand(out);
            }
        }
        Ok(())
    }

    fn sit(rules: &Rules, seat: Seat) -> View {
        View::new(*rules, seat)
    }

    #[inline]
    fn observe(view: &mut View, event: &Event) -> Result<(), Contradiction> {
        view.observe(event)
    }

    #[inline]
    fn legal(view: &View, into: &mut Vec<Action>) {
        view.legal(into);
    }

    fn snapshot(state: &State, seat: Seat) -> Event {
        Event::Snapshot(Box::new(state.lent.table.snapshot(state.visible(seat))))
    }

    fn hidden(state: &State, seat: Seat) -> Option<Hidden> {
        let seen =
            state.table().played() | CardSet::union(state.visible(seat).0.into_iter().flatten());
        let shuffle = state.lent.table.hands_played() as usize;
        Some(Hidden::among(shuffle, CardSet::DECK.iter(), |card| !seen.contains(card)))
    }

    fn check_rules(rules: &Rules) -> Result<(), RuleError> {
        rules.check()
    }

    fn figures(state: &State, seat: Seat, into: &mut [Tally]) {
        add_tallies(into, &state.tallies[seat]);
    }
}
