//! The referee's side: the table and the four hands.

use ggzbot_core::cards::team;
use ggzbot_core::checks::require;
use ggzbot_core::{
    Audience, BySeat, Contradiction, DealSource, Figure, Game, Hidden, Illegal, Next, Outcome,
    RuleError, Seat, SeatSet, Tally, add_tallies,
};

use crate::dealing::{Dealt, deal, received};
use crate::figures::Tallies;
use crate::round::Taken;
use crate::table::Step;
use crate::{
    Action, Card, CardSet, Event, FIRST_CARDS, HAND, Rules, SEATS, Snapshot, Stage, Table, Tichu,
    Transcript, View, figures,
};

/// A game of Tichu.
#[derive(Clone, Debug)]
pub struct State {
    table: Table,
    dealt: Dealt,
    hands: BySeat<CardSet, SEATS>,
    gifts: BySeat<Option<[Card; 3]>, SEATS>,
    /// Those who have declined in this window, or given their cards.
    answered: SeatSet,
    /// `None` for a single round with a given deal.
    deals: Option<DealSource>,
    tallies: BySeat<Tallies, SEATS>,
}

/// The result of a game that ends with these totals of both teams.
pub(super) fn outcome(scores: [i32; 2]) -> Outcome {
    Outcome::new(SEATS, |seat| {
        let own = scores[team(seat)];
        (own, own.cmp(&scores[1 - team(seat)]).into())
    })
}

impl State {
    fn new(table: Table, dealt: Dealt, deals: Option<DealSource>) -> Self {
        let (hands, gifts, answered, tallies) = Default::default();
        Self { table, dealt, hands, gifts, answered, deals, tallies }
    }

    /// One round at a table that has just been set for it, as its audience knows.
    pub(super) fn with_deal(
        table: Table,
        dealt: Dealt,
        out: &mut impl Audience<Tichu>,
    ) -> Result<Self, Illegal> {
        let is_whole = |[first, all]: [CardSet; 2]| {
            (first.len(), all.len()) == (FIRST_CARDS, HAND) && (first - all).is_empty()
        };
        let all = CardSet::union(dealt.0.map(|[_, all]| all));
        let is_deal = all == CardSet::DECK && dealt.0.into_iter().all(is_whole);
        require(is_deal, "a deal is 56 different cards, and a hand includes its first eight")?;
        let mut state = Self::new(table, dealt, None);
        state.hand_out(0, out);
        Ok(state)
    }

    /// A game that goes on from a table. Before the exchange is done, `dealt` has the cards as they
    /// were dealt, and else as they lie now.
    pub(super) fn resumed(
        table: Table,
        dealt: Dealt,
        gifts: BySeat<Option<[Card; 3]>, SEATS>,
        answered: SeatSet,
        deals: DealSource,
    ) -> Self {
        let hands = BySeat::from_fn(|seat| match table.stage() {
            Stage::Grand => dealt[seat][0],
            Stage::Exchange => dealt[seat][1] - gifts[seat].into_iter().flatten().collect(),
            _ => dealt[seat][1],
        });
        Self { hands, gifts, answered, ..Self::new(table, dealt, Some(deals)) }
    }

    /// What a seat knows if it sees the cards of the `shown` seats.
    pub(super) fn view(&self, seat: Seat, shown: SeatSet) -> View {
        let hands = BySeat::from_fn(|holder| shown.contains(holder).then_some(self.hands[holder]));
        let exchange = [self.gifts[seat], self.received(seat)];
        View::of(self.table.clone(), seat, hands, exchange, self.answered.contains(seat))
    }

    /// What all seats know.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The cards that a seat holds.
    pub fn hand(&self, seat: Seat) -> CardSet {
        self.hands[seat]
    }

    fn pending(&self) -> SeatSet {
        self.table.awaited().iter().filter(|&seat| !self.answered.contains(seat)).collect()
    }

    pub(super) fn next(&self) -> Next {
        match self.table.stage() {
            Stage::Exchange => Next::Together(self.pending()),
            Stage::Over => Next::Over(outcome(self.table.scores())),
            _ if self.table.window().is_some() => Next::Window(self.pending()),
            _ => Next::Turn(self.table.round().turn),
        }
    }

    fn hand_out(&mut self, pile: usize, out: &mut impl Audience<Tichu>) {
        for seat in Seat::all(SEATS) {
            self.hands[seat] = self.dealt[seat][pile];
            out.tell(SeatSet::only(seat), &Event::Cards { seat, cards: self.hands[seat] });
        }
    }

    fn apply_if(
        &mut self,
        check: impl FnOnce(&Table, Seat, Action, Option<CardSet>) -> Result<(), Illegal>,
        seat: Seat,
        action: Action,
        out: &mut impl Audience<Tichu>,
    ) -> Result<(), Illegal> {
        if self.answered.contains(seat) {
            return Err(Illegal::OUT_OF_TURN);
        }
        check(&self.table, seat, action, Some(self.hands[seat]))?;
        match action {
            Action::Give(cards) => {
                self.hands[seat] -= CardSet::from_iter(cards);
                self.gifts[seat] = Some(cards);
            }
            Action::Play(play) => self.hands[seat] -= play.cards,
            _ => {}
        }
        if matches!(action, Action::Decline | Action::Give(_)) {
            self.answered = self.answered | SeatSet::only(seat);
            out.tell(SeatSet::only(seat), &Event::Acted { seat, action });
        } else {
            self.take(Step::Acted(seat, action), out);
        }
        while self.pending() == SeatSet::EMPTY && self.go_on(out) {}
        Ok(())
    }

    fn take(&mut self, step: Step, out: &mut impl Audience<Tichu>) {
        let taken = self.table.advance(step);
        // Whoever has declined grand Tichu has picked up his cards, and is not asked again.
        if self.table.stage() != Stage::Grand {
            self.answered = SeatSet::EMPTY;
        }
        out.announce(&match step {
            Step::Acted(seat, action) => Event::Acted { seat, action },
            Step::Closed => Event::Closed,
            Step::Opens(leader) => Event::Opens { leader },
        });
        if let Some(Taken { owner, points }) = taken {
            out.announce(&Event::Trick { owner, points });
        }
        if let Some(points) = self.table.points() {
            out.announce(&Event::Scored { points });
            Seat::all(SEATS)
                .for_each(|seat| figures::tally(&self.table, seat, &mut self.tallies[seat]));
        }
    }

    /// Takes the step that is due when nobody is to act. False if the game is over.
    fn go_on(&mut self, out: &mut impl Audience<Tichu>) -> bool {
        match self.table.stage() {
            Stage::Over => {
                let Some(deals) = self.deals.as_mut().filter(|_| !self.table.is_over()) else {
                    return false;
                };
                self.dealt = deal(|deck| deals.shuffle(deck));
                (self.table, self.gifts) = (self.table.next_round(), BySeat::default());
                out.announce(&Event::Round { number: self.table.round_number() });
                self.hand_out(0, out);
            }
            Stage::Grand => {
                self.take(Step::Closed, out);
                self.hand_out(1, out);
            }
            Stage::Exchange => {
                for seat in Seat::all(SEATS) {
                    let Some(cards) = self.received(seat) else { return false };
                    self.hands[seat] |= CardSet::from_iter(cards);
                    out.tell(SeatSet::only(seat), &Event::Received { seat, cards });
                }
                let leader =
                    Seat::all(SEATS).find(|&seat| self.hands[seat].contains(Card::MAH_JONG));
                self.take(Step::Opens(leader.unwrap_or_default()), out);
            }
            _ => self.take(Step::Closed, out),
        }
        true
    }

    fn received(&self, seat: Seat) -> Option<[Card; 3]> {
        let [a, b, c, d] = self.gifts.0;
        Some(received(seat, &BySeat([a?, b?, c?, d?])))
    }
}

impl Game for Tichu {
    const NAME: &'static str = "tichu";
    const SEATS: usize = SEATS;
    const SEATINGS: &'static [&'static [u8]] = &[&[0, 1, 0, 1], &[1, 0, 1, 0]];
    const FIGURES: &'static [Figure] = &figures::FIGURES;

    type Rules = Rules;
    type State = State;
    type View = View;
    type Event = Event;
    type Action = Action;
    type Transcript = Transcript;

    fn start(rules: &Rules, mut deals: DealSource, out: &mut impl Audience<Self>) -> State {
        let dealt = deal(|deck| deals.shuffle(deck));
        let mut state = State::new(Table::new(*rules, 1, [0; 2]), dealt, Some(deals));
        state.hand_out(0, out);
        state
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
        state.apply_if(Table::check, seat, action, out)
    }

    fn apply_stored(
        state: &mut State,
        seat: Seat,
        action: Action,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        state.apply_if(Table::check_stored, seat, action, out)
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
            hand: Some(state.hands[seat]),
            given: state.gifts[seat],
            received: state.received(seat),
            has_answered: state.answered.contains(seat),
            ..Snapshot::of(&state.table)
        }))
    }

    fn hidden(state: &State, seat: Seat) -> Option<Hidden> {
        let known = state.gifts[seat].into_iter().chain(state.received(seat)).flatten();
        let shown = state.table.opener().map(|_| Card::MAH_JONG);
        let seen = state.hands[seat] | state.table.played() | known.chain(shown).collect();
        let shuffle = usize::from(state.table.round_number().saturating_sub(1));
        Some(Hidden::among(shuffle, CardSet::DECK.iter(), |card| !seen.contains(card)))
    }

    fn check_rules(rules: &Rules) -> Result<(), RuleError> {
        rules.check()
    }

    /// Random players lose so many calls that they never reach the target.
    fn trial_rules() -> Rules {
        Rules { max_rounds: 2, ..Rules::default() }
    }

    fn are_alike(action: &Action, other: &Action) -> bool {
        action.is_alike(other)
    }

    fn kind_of_choice(made: &Action, legal: &[Action]) -> Option<&'static str> {
        Some(made.kind_among(legal))
    }

    fn declines(action: &Action) -> bool {
        *action == Action::Decline
    }

    fn figures(state: &State, seat: Seat, into: &mut [Tally]) {
        add_tallies(into, &state.tallies[seat]);
    }
}
