//! The referee's side: the table, the three hands and the skat.

use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::{
    Audience, BySeat, Contradiction, DealSource, Figure, Game, Hidden, Illegal, Next, Outcome,
    Seat, SeatSet, Tally, Verdict, ViewOf,
};

use crate::scoring::list_points;
use crate::{
    Action, DECK, Event, Rules, SEATS, Settlement, Skat, Snapshot, Stage, TRICKS, Table,
    Transcript, View, figures,
};

/// One deal of Skat.
#[derive(Clone, Debug)]
pub struct State {
    /// Holds the table. Its seat and cards are those of the last [`State::lend`].
    lent: View,
    hands: BySeat<CardSet, SEATS>,
    skat: CardSet,
}

/// Ten cards for each seat, and the skat.
pub(super) fn deal(shuffle: impl FnOnce(&mut [Card])) -> (BySeat<CardSet, SEATS>, CardSet) {
    let mut deck: arrayvec::ArrayVec<Card, 32> = DECK.iter().collect();
    shuffle(&mut deck);
    let mut piles = deck.chunks(TRICKS.into()).map(|pile| pile.iter().copied().collect());
    (BySeat::from_fn(|_| piles.next().unwrap_or_default()), piles.next().unwrap_or_default())
}

impl State {
    /// A game with a given deal, from forehand to rearhand. The two other cards are the skat.
    pub fn with_deal(
        rules: &Rules,
        hands: [CardSet; SEATS],
        out: &mut impl Audience<Skat>,
    ) -> Result<Self, Illegal> {
        let skat = hands.iter().fold(DECK, |rest, &hand| rest - hand);
        if skat.len() != 2 || hands.iter().any(|hand| hand.len() != usize::from(TRICKS)) {
            return Err(Illegal("a deal is 32 different cards, from the sevens up"));
        }
        Ok(Self::dealt(*rules, BySeat(hands), skat, out))
    }

    fn dealt(
        rules: Rules,
        hands: BySeat<CardSet, SEATS>,
        skat: CardSet,
        out: &mut impl Audience<Skat>,
    ) -> Self {
        let state = Self::resumed(Table::new(rules), hands, skat);
        Seat::all(SEATS).for_each(|seat| state.show(seat, out));
        // Only those who see all hands hear this.
        out.tell(SeatSet::EMPTY, &Event::Skat { cards: skat });
        state
    }

    /// A deal that goes on from a table.
    pub(super) fn resumed(table: Table, hands: BySeat<CardSet, SEATS>, skat: CardSet) -> Self {
        Self { lent: View::at(Seat::FIRST, table, BySeat::default(), None), hands, skat }
    }

    pub(super) fn view(&self, seat: Seat) -> View {
        let (hands, skat) = self.visible(seat);
        View::at(seat, self.lent.table.clone(), hands, skat)
    }

    #[inline]
    fn lend(&mut self, seat: Seat) -> &View {
        ((self.lent.hands, self.lent.skat), self.lent.seat) = (self.visible(seat), seat);
        &self.lent
    }

    /// What all seats know.
    pub fn table(&self) -> &Table {
        &self.lent.table
    }

    /// The cards that a seat holds.
    pub fn hand(&self, seat: Seat) -> CardSet {
        self.hands[seat]
    }

    /// The cards that lie in the skat.
    pub fn skat(&self) -> CardSet {
        self.skat
    }

    /// How the game ended; `None` before that, and in a passed deal.
    pub fn settlement(&self) -> Option<Settlement> {
        self.lent.table.settle(self.hands[self.lent.table.game()?.0], self.skat)
    }

    fn show(&self, seat: Seat, out: &mut impl Audience<Skat>) {
        out.tell(self.seats_that_see(seat), &Event::Cards { seat, cards: self.hands[seat] });
    }

    /// The seats that may see the cards of `holder`. A game's end shows the matadors.
    fn seats_that_see(&self, holder: Seat) -> SeatSet {
        let is_open = self.lent.table.game().is_some_and(|(declarer, contract)| {
            holder == declarer && (contract.is_ouvert() || self.lent.table.stage() == Stage::Over)
        });
        if is_open { SeatSet::all(SEATS) } else { SeatSet::only(holder) }
    }

    fn knows_skat(&self, seat: Seat) -> bool {
        self.table().stage() == Stage::Over || self.table().has_picked_up(seat)
    }

    /// The outcome if the game is settled so.
    pub(super) fn outcome_of(&self, settlement: Option<Settlement>) -> Outcome {
        let game = self.lent.table.auction().declarer().zip(settlement);
        Outcome::new(SEATS, |seat| {
            let Some((declarer, settlement)) = game else { return (0, Verdict::Draw) };
            let (own, others) = list_points(self.lent.table.rules(), settlement.value);
            let has_won = settlement.is_won() == (seat == declarer);
            let verdict = if has_won { Verdict::Win } else { Verdict::Loss };
            (if seat == declarer { own } else { others }, verdict)
        })
    }

    fn visible(&self, seat: Seat) -> (BySeat<Option<CardSet>, SEATS>, Option<CardSet>) {
        let hand =
            |holder| self.seats_that_see(holder).contains(seat).then_some(self.hands[holder]);
        (BySeat::from_fn(hand), self.knows_skat(seat).then_some(self.skat))
    }
}

impl Game for Skat {
    const NAME: &'static str = "skat";
    const SEATS: usize = SEATS;
    const SEATINGS: &'static [&'static [u8]] =
        &[&[0, 1, 1], &[1, 0, 0], &[1, 0, 1], &[0, 1, 0], &[1, 1, 0], &[0, 0, 1]];
    const FIGURES: &'static [Figure] = &figures::FIGURES;
    const CLEAR_LEAD: f64 = 4.0;
    const VIEW_OF: Option<ViewOf<Self>> = Some(State::lend);

    type Rules = Rules;
    type State = State;
    type View = View;
    type Event = Event;
    type Action = Action;
    type Transcript = Transcript;

    fn start(rules: &Rules, mut deals: DealSource, out: &mut impl Audience<Self>) -> State {
        let (hands, skat) = deal(|deck| deals.shuffle(deck));
        State::dealt(*rules, hands, skat, out)
    }

    fn next(state: &State) -> Next {
        match state.lent.table.stage() {
            Stage::Over => Next::Over(state.outcome_of(state.settlement())),
            _ => Next::Turn(state.lent.table.turn()),
        }
    }

    fn apply(
        state: &mut State,
        seat: Seat,
        action: Action,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        state.lent.table.check(seat, action, Some(state.hands[seat]))?;
        let winner = state.lent.table.advance(action);
        let is_secret = matches!(action, Action::Discard(_));
        let told = if is_secret { SeatSet::only(seat) } else { SeatSet::all(SEATS) };
        out.tell(told, &Event::Acted { seat, action });
        match action {
            Action::PickUp => {
                let cards = std::mem::take(&mut state.skat);
                state.hands[seat] |= cards;
                out.tell(SeatSet::only(seat), &Event::PickedUp { cards });
            }
            Action::Discard(card) => {
                state.hands[seat] -= CardSet::only(card);
                state.skat |= CardSet::only(card);
            }
            Action::Declare(contract) if contract.is_ouvert() => state.show(seat, out),
            Action::Play(card) => state.hands[seat] -= CardSet::only(card),
            _ => {}
        }
        winner.inspect(|&winner| out.announce(&Event::Trick { winner }));
        if state.lent.table.stage() == Stage::Over {
            state.lent.table.game().inspect(|&(declarer, _)| state.show(declarer, out));
            out.announce(&Event::Skat { cards: state.skat });
            let value = state.settlement().map_or(0, |settlement| settlement.value);
            out.announce(&Event::Scored { value });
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
        let (hands, skat) = state.visible(seat);
        Event::Snapshot(Box::new(Snapshot {
            actions: state.lent.table.actions().to_vec(),
            hands,
            skat,
        }))
    }

    fn hidden(state: &State, seat: Seat) -> Option<Hidden> {
        let (hands, skat) = state.visible(seat);
        let seen =
            state.lent.table.played() | CardSet::union(hands.0.into_iter().chain([skat]).flatten());
        Some(Hidden::among(0, DECK.iter(), |card| !seen.contains(card)))
    }

    /// With jumps, `random` would win nearly every auction at a hopeless height.
    fn match_rules() -> Rules {
        Rules { jump_bids: false, ..Rules::default() }
    }

    fn figures(state: &State, seat: Seat, into: &mut [Tally]) {
        figures::tally(state.table(), state.settlement(), seat, into);
    }
}
