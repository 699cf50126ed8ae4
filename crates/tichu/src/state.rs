//! The referee's side: the table and the four hands.

use ggzbot_core::cards::team;
use ggzbot_core::{Audience, BySeat, DealSource, Hidden, Illegal, Next, Outcome, Seat, SeatSet};

use crate::dealing::{Dealt, deal, received};
use crate::figures::Tallies;
use crate::table::Step;
use crate::{
    Action, Card, CardSet, Event, FIRST_CARDS, HAND, Rules, SEATS, Snapshot, Stage, Table, Tichu,
    figures,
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

    pub(super) fn start(
        rules: Rules,
        mut deals: DealSource,
        out: &mut impl Audience<Tichu>,
    ) -> Self {
        let dealt = deal(|deck| deals.shuffle(deck));
        let mut state = Self::new(Table::new(rules, 1, [0; 2]), dealt, Some(deals));
        state.hand_out(0, out);
        state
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
        let all = dealt.0.iter().fold(CardSet::EMPTY, |all, piles| all | piles[1]);
        if all != CardSet::DECK || !dealt.0.into_iter().all(is_whole) {
            return Err(Illegal(
                "a deal is 56 different cards, and a hand includes its first eight",
            ));
        }
        let mut state = Self::new(table, dealt, None);
        state.hand_out(0, out);
        Ok(state)
    }

    /// What all seats know.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The cards that a seat holds.
    pub fn hand(&self, seat: Seat) -> CardSet {
        self.hands[seat]
    }

    pub(super) fn tallies(&self, seat: Seat) -> &Tallies {
        &self.tallies[seat]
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

    pub(super) fn apply(
        &mut self,
        seat: Seat,
        action: Action,
        out: &mut impl Audience<Tichu>,
    ) -> Result<(), Illegal> {
        self.apply_if(Table::check, seat, action, out)
    }

    pub(super) fn apply_if(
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
        taken.inspect(|taken| {
            out.announce(&Event::Trick { owner: taken.owner, points: taken.points })
        });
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

    pub(super) fn snapshot(&self, seat: Seat) -> Snapshot {
        Snapshot {
            hand: Some(self.hands[seat]),
            given: self.gifts[seat],
            received: self.received(seat),
            has_answered: self.answered.contains(seat),
            ..Snapshot::of(&self.table)
        }
    }

    pub(super) fn hidden(&self, seat: Seat) -> Hidden {
        let known = self.gifts[seat].into_iter().chain(self.received(seat)).flatten();
        let shown = self.table.opener().map(|_| Card::MAH_JONG);
        let seen = self.hands[seat] | self.table.played() | known.chain(shown).collect();
        let shuffle = usize::from(self.table.round_number().saturating_sub(1));
        Hidden::among(shuffle, CardSet::DECK.iter(), |card| !seen.contains(card))
    }
}
