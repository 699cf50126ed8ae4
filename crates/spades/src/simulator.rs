//! One hand with every card known, as rollouts play it by the million.

use arrayvec::ArrayVec;
use ggzbot_ai::Simulator;
use ggzbot_core::cards::{Card, CardSet, team};
use ggzbot_core::{BotRng, BySeat, Seat};

use crate::state::deal;
use crate::table::TRUMPS;
use crate::{Action, Rules, SEATS, Score, Stage, Table};

/// What a bag costs in the long run: a tenth of the penalty, less the bags left when a game ends.
const BAG: i32 = 8;

/// Unlike a [`super::State`] it checks nothing, tells nobody and ends with the hand.
#[derive(Clone, Debug)]
pub(super) struct Deal {
    pub table: Table,
    pub hands: BySeat<CardSet, SEATS>,
}

impl Deal {
    /// The first hand of a game. Seat 0 bids first.
    pub(super) fn shuffled(rules: Rules, rng: &mut BotRng) -> Self {
        let hands = deal(|deck| rng.shuffle(deck));
        let mut table = Table::new(rules);
        table.begin_hand(Seat::FIRST.after(SEATS - 1, SEATS));
        Self { table, hands }
    }

    /// The cards of the seat on turn.
    #[inline(always)]
    pub(super) fn hand(&self) -> CardSet {
        self.hands[self.table.turn()]
    }

    /// The cards of the other three.
    #[inline(always)]
    pub(super) fn others(&self) -> CardSet {
        self.hands.0.iter().fold(CardSet::EMPTY, |all, &hand| all | hand) - self.hand()
    }

    /// A table that was joined late does not know of the spades in earlier tricks.
    pub(super) fn break_spades_if_any_is_gone(&mut self) {
        if (self.hand() | self.others()) & TRUMPS != TRUMPS {
            self.table.break_spades();
        }
    }

    /// The bids open to the seat on turn.
    pub(super) fn bids(&self) -> ArrayVec<Action, 16> {
        let mut bids = ArrayVec::new();
        self.table.offer_bids(self.hand(), |bid| _ = bids.try_push(bid));
        bids
    }

    #[inline(always)]
    pub(super) fn act(&mut self, action: Action) {
        if let Action::Play(card) = action {
            self.hands[self.table.turn()] -= CardSet::only(card);
        }
        self.table.advance(action);
    }
}

/// Only the card play, since the bids have a net of their own.
impl Simulator for Deal {
    type Move = Card;
    type InfoSet<'a> = InfoSet<'a>;

    #[inline(always)]
    fn next_to_move(&mut self) -> Option<Seat> {
        (self.table.stage() == Stage::Playing).then(|| self.table.turn())
    }

    #[inline(always)]
    fn info_set(&self, _: Seat) -> InfoSet<'_> {
        InfoSet::new(&self.table, self.hand(), self.others())
    }

    #[inline(always)]
    fn apply(&mut self, _: Seat, card: Card) {
        self.act(Action::Play(card));
    }

    /// The points by which a seat's team has won the first hand of a game.
    fn utility(&self, seat: Seat) -> f32 {
        let worth =
            self.table.scores().map(|Score { points, bags }| points - BAG * i32::from(bags));
        (worth[team(seat)] - worth[1 - team(seat)]) as f32
    }
}

/// A turn to play, as its player sees it.
#[derive(Clone, Copy)]
pub(crate) struct InfoSet<'a> {
    pub table: &'a Table,
    pub hand: CardSet,
    /// The cards that the others hold between them.
    pub others: CardSet,
    pub legal: CardSet,
}

impl<'a> InfoSet<'a> {
    #[inline(always)]
    pub(crate) fn new(table: &'a Table, hand: CardSet, others: CardSet) -> Self {
        Self { table, hand, others, legal: table.playable(hand) }
    }

    /// The legal cards, in groups within which the choice makes no difference.
    #[inline(always)]
    pub(crate) fn runs(&self) -> impl Iterator<Item = CardSet> + use<> {
        self.legal.runs(self.others | self.top().map_or(CardSet::EMPTY, CardSet::only))
    }

    #[inline(always)]
    pub(crate) fn top(&self) -> Option<Card> {
        self.table.trick().winning().map(|(_, card)| card)
    }
}
