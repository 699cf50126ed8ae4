//! What the nets for the exchange, grand Tichu, the wish and the hidden hands see, beside a hand.

use ggzbot_ai::net::{FeatureIndexer, flag};
use ggzbot_core::cards::{Rank, partner};
use ggzbot_core::{Seat, SeatSet};

use super::hand_features;
use super::hand_features::{power, size};
use super::play_features::stake;
use crate::card::{ACE, HEIGHTS};
use crate::counts::Counts;
use crate::plan::Plan;
use crate::round::{Round, later};
use crate::simulator::InfoSet;
use crate::{Call, Card, CardSet, SEATS};

pub(super) const FEATURES: usize = hand_features::FEATURES + 5;
/// The purposes have nets of their own, so they share their rows.
pub(super) const ROWS: usize = 3575;

fn indexer() -> FeatureIndexer {
    FeatureIndexer(hand_features::ROWS)
}

#[inline(always)]
fn height(height: u8) -> (u32, u32) {
    (height.into(), HEIGHTS as u32)
}

#[inline(always)]
fn has_called(info: &InfoSet<'_>, steps: usize) -> (u32, u32) {
    flag(info.round.calls[later(info.seat, steps)].is_some())
}

/// An exchange that is partly chosen: the card for the next seat, then for the seat before, and
/// last for the partner.
#[derive(Clone, Copy)]
pub(crate) struct Exchange<'a> {
    /// With the cards that are still in the hand.
    pub info: InfoSet<'a>,
    chosen: [Card; 3],
    pub step: usize,
}

impl<'a> Exchange<'a> {
    pub(crate) fn new(info: InfoSet<'a>) -> Self {
        Self { info, chosen: [Card::DOG; 3], step: 0 }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.step == self.chosen.len()
    }

    pub(crate) fn with(mut self, card: Card) -> Self {
        self.chosen[self.step % 3] = card;
        self.info.hand -= CardSet::only(card);
        Self { step: self.step + 1, ..self }
    }

    /// In the order of the seats.
    pub(crate) fn gifts(&self) -> [Card; 3] {
        let [next, before, partner] = self.chosen;
        [next, partner, before]
    }

    /// `plan` is that of the `rest`, after the gift.
    #[inline(always)]
    pub(super) fn of_gift(&self, card: Card, rest: CardSet, plan: &Plan) -> [usize; 5] {
        let (mut rows, info, gift) = (indexer(), &self.info, height(card.height()));
        let twins = size(rest & CardSet::of_rank(card.height()), 4);
        let features = [
            rows.row([gift, twins, has_called(info, 1), has_called(info, 3)]),
            rows.row([
                gift,
                has_called(info, 0),
                has_called(info, 2),
                size(rest.above(card.height()), 4),
            ]),
            rows.row([gift, height(self.chosen[0].height())]),
            rows.row([gift, (plan.cost / 4, 7), (power(rest), 6)]),
            rows.row([gift, size(rest - rest.above(card.height()), 6), has_called(info, 0)]),
        ];
        debug_assert!(rows.0 <= ROWS);
        features
    }
}

pub(super) fn of_grand(info: &InfoSet<'_>) -> [usize; 2] {
    let (mut rows, hand) = (indexer(), info.hand);
    let ranks = Counts::of(hand).at_least(1).count_ones();
    [
        rows.row([has_called(info, 1), has_called(info, 3), (power(hand), 8)]),
        rows.row([size(hand.above(10), 8), (ranks, 9)]),
    ]
}

/// `gifts` are the heights that the player gave.
pub(super) fn of_wish(info: &InfoSet<'_>, gifts: [u8; 3], wish: Option<Rank>) -> [usize; 4] {
    let (mut rows, rank) = (indexer(), wish.map_or(0, Rank::number));
    let (wished, cards) = ((rank.into(), ACE as u32 + 1), CardSet::of_rank(rank));
    let is_straight = flag(info.round.top.is_some_and(|top| top.length > 1));
    let [next, partner, before] = gifts.map(|gift| flag(gift == rank));
    let features = [
        rows.row([wished, next, partner, before, is_straight]),
        rows.row([wished, size(info.hand & cards, 4), size(info.unseen() & cards, 5), is_straight]),
        rows.row([
            wished,
            has_called(info, 0),
            has_called(info, 1),
            has_called(info, 2),
            has_called(info, 3),
        ]),
        rows.row([wished, (info.round.sizes[later(info.seat, 1)].into(), 15)]),
    ];
    debug_assert!(rows.0 <= ROWS);
    features
}

/// What an observer knows about the fourteen cards with which another seat began to play.
#[derive(Clone, Copy)]
pub(crate) struct HandEvidence {
    /// Whether it has yet to play, has played with no call, or has called either Tichu.
    pub(super) net: usize,
    partners_call: Option<Call>,
    is_opposed: bool,
    is_partner: bool,
    /// The height that it gave to the observer.
    pub gift: u8,
}

impl HandEvidence {
    pub(super) const NETS: usize = 4;

    pub(crate) fn new(round: &Round, seat: Seat, observer: Seat, gift: u8) -> Self {
        let callers: SeatSet =
            Seat::all(SEATS).filter(|&other| round.calls[other].is_some()).collect();
        Self {
            net: round.calls[seat]
                .map_or(usize::from(!round.may_call(seat)), |call| 2 + call as usize),
            partners_call: round.calls[partner(seat)],
            is_opposed: callers.contains(later(seat, 1)) || callers.contains(later(seat, 3)),
            is_partner: partner(seat) == observer,
            gift,
        }
    }

    #[inline(always)]
    pub(super) fn of_holding(&self, hand: CardSet) -> [usize; 5] {
        let (mut rows, gift, is_partner) = (indexer(), height(self.gift), flag(self.is_partner));
        let holds = |card| flag(hand.contains(card));
        let calls = (stake(self.partners_call), flag(self.is_opposed));
        let features = [
            rows.row([
                is_partner,
                gift,
                size(hand.above(self.gift), 6),
                size(hand & CardSet::of_rank(self.gift), 3),
            ]),
            rows.row([is_partner, gift, (power(hand), 7)]),
            rows.row([is_partner, gift, size(hand - hand.above(self.gift.saturating_sub(1)), 6)]),
            rows.row([
                is_partner,
                calls.0,
                calls.1,
                holds(Card::DRAGON),
                holds(Card::PHOENIX),
                holds(Card::DOG),
                size(hand & CardSet::of_rank(ACE), 4),
            ]),
            rows.row([is_partner, size(hand - hand.above(4), 8), size(hand.above(10), 10)]),
        ];
        debug_assert!(rows.0 <= ROWS);
        features
    }
}
