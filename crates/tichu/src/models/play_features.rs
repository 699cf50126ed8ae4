//! What the nets for play see of the turn, and of each choice.

use ggzbot_ai::net::{FeatureIndexer, flag};
use ggzbot_core::cards::partner;

use super::hand_features;
use super::hand_features::{of_hand, power, size};
use crate::card::{ACE, HEIGHTS};
use crate::combination::Shape;
use crate::counts::{Counts, RANKS, run_starts, up_to};
use crate::plan::{Plan, Sets};
use crate::round::later;
use crate::simulator::{Choice, InfoSet};
use crate::{Call, Card, CardSet, Kind, SEATS};

/// A net for each way that the trick stands, and for each side that may be out to make a call.
pub(super) const NETS: usize = 12;
const OF_TURN: usize = 10;
const OF_CHOICE: usize = 8;
pub(super) const FEATURES: usize = hand_features::FEATURES + OF_TURN + OF_CHOICE;
/// Where the rows of a choice begin, and where they end.
const CHOICE_ROWS: usize = 4971;
pub(super) const ROWS: usize = 7891;

/// Hands of nearly the same size are told apart only when they are small.
const SIZE_CLASSES: [u32; 16] = [0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 8, 8];

pub(super) fn stake(call: Option<Call>) -> (u32, u32) {
    (call.map_or(0, |call| call as u32 + 1), 3)
}

#[inline(always)]
fn points(cards: CardSet) -> (u32, u32) {
    ((cards.points() + 14).max(0) as u32 / 10, 7)
}

/// What holds for every choice of a turn.
pub(super) struct TurnFeatures<'a> {
    info: &'a InfoSet<'a>,
    pub plan: Plan,
    unseen: CardSet,
    /// The ranks of which the others have one, two and three cards.
    unseen_masks: [u64; 3],
    /// The hands of the next seat, the partner and the seat before.
    sizes: [u32; 3],
}

impl<'a> TurnFeatures<'a> {
    #[inline(always)]
    pub(super) fn new(info: &'a InfoSet<'a>) -> Self {
        let (unseen, sizes) = (info.unseen(), &info.round.sizes);
        let counts = Counts::of(unseen);
        let unseen_masks = [counts.at_least(1), counts.at_least(2), counts.at_least(3)];
        let size = |steps| u32::from(sizes[later(info.seat, steps)]);
        let sizes = [size(1), size(2), size(3)];
        Self { info, plan: Plan::of(info.hand), unseen, unseen_masks, sizes }
    }

    /// How many seats after the player the top's owner sits.
    #[inline(always)]
    fn owner(&self) -> u32 {
        ((self.info.round.owner.index() + SEATS - self.info.seat.index()) % SEATS) as u32
    }

    #[inline(always)]
    pub(super) fn net(&self) -> usize {
        let InfoSet { round, seat, .. } = *self.info;
        let trick = if round.top.is_none() { 0 } else { 1 + self.owner() as usize % 2 };
        let caller = if round.has_open_call(seat) {
            1
        } else if round.has_open_call(partner(seat)) {
            2
        } else {
            3 * usize::from(
                round.has_open_call(later(seat, 1)) || round.has_open_call(later(seat, 3)),
            )
        };
        4 * trick + caller
    }

    #[inline(always)]
    fn size_class(&self, place: usize) -> (u32, u32) {
        (SIZE_CLASSES[self.sizes[place] as usize % 16], 9)
    }

    /// How many cards, or ranks, the others could beat it with, short of a bomb.
    #[inline(always)]
    fn beaters(&self, Shape { kind, length, height }: Shape) -> u32 {
        let [ones, twos, threes] = self.unseen_masks;
        let tops = |mask, ranks: u8| run_starts(mask, ranks) << (4 * (ranks - 1));
        let mask = match kind {
            Kind::Single => return self.unseen.above(height).len() as u32,
            Kind::Pair => twos,
            Kind::Triple | Kind::FullHouse => threes,
            Kind::Stairs => tops(twos, length / 2),
            Kind::Straight => tops(ones, length),
            Kind::Bomb => 0,
        };
        (mask & RANKS & !up_to(height)).count_ones()
    }

    #[inline(always)]
    pub(super) fn of_turn(&self) -> [usize; OF_TURN] {
        let (InfoSet { round, seat, hand }, mut rows) =
            (*self.info, FeatureIndexer(hand_features::ROWS));
        let (unseen, sets) = (self.unseen, Sets::of(self.plan.loose));
        let status =
            |card| (u32::from(unseen.contains(card)) + 2 * u32::from(hand.contains(card)), 3);
        let call = |steps| round.calls[later(seat, steps)];
        let place = |steps| u32::from(round.places[later(seat, steps)]);
        let taken =
            |steps| ((i32::from(round.taken[later(seat, steps)]) + 10).max(0) as u32 / 20, 4);
        let (kind, height) = round.top.map_or((0, 0), |top| (top.kind as u32, top.height.into()));
        let owner = if round.top.is_some() { self.owner() } else { 0 };
        let owners_size = SIZE_CLASSES[usize::from(round.sizes[round.owner]) % 16];
        let features = [
            rows.row([size(hand, 15), (self.plan.turns(), 10)]),
            rows.row([self.size_class(0), self.size_class(1), self.size_class(2)]),
            rows.row([
                status(Card::DRAGON),
                status(Card::PHOENIX),
                status(Card::DOG),
                size(hand & CardSet::of_rank(ACE), 4),
                size(unseen & CardSet::of_rank(ACE), 4),
            ]),
            rows.row([(sets.low_singles(), 6), (sets.low_pairs(), 3), (power(hand), 6)]),
            rows.row([
                stake(call(0)),
                stake(call(2)),
                flag(call(1).is_some()),
                flag(call(3).is_some()),
                (place(2), 3),
                (place(1).min(1) + 2 * place(3).min(1), 4),
            ]),
            rows.row([(kind, 7), (height, HEIGHTS as u32), (owner, 4)]),
            rows.row([points(round.trick), (owner, 4), (owners_size, 9)]),
            rows.row([
                flag(!self.info.is_at_turn()),
                (round.wish.map_or(0, |rank| u32::from(rank.number()) / 3 + 1), 6),
                flag(hand.meets(round.wished())),
                status(Card::MAH_JONG),
                (self.unseen_masks[2].count_ones() / 3, 4),
            ]),
            rows.row([taken(0), points(hand), (round.gone_out.into(), 3)]),
            rows.row([(round.top.map_or(0, |top| self.beaters(top)), 7), (kind, 7), (owner, 4)]),
        ];
        debug_assert_eq!(rows.0, CHOICE_ROWS);
        features
    }

    /// The rows of the hand that is left, and of the choice itself.
    #[inline(always)]
    pub(super) fn of_choice(
        &self,
        choice: Choice,
    ) -> ([usize; hand_features::FEATURES], [usize; OF_CHOICE]) {
        const PASS: u32 = 7;
        let (InfoSet { round, hand, .. }, mut rows) = (*self.info, FeatureIndexer(CHOICE_ROWS));
        let cards = choice.map_or(CardSet::EMPTY, |play| play.cards);
        let (rest, length) = (hand - cards, cards.len() as u32);
        let plan = if choice.is_some() { Plan::of(rest) } else { self.plan };
        let kind = (choice.map_or(PASS, |play| play.shape.kind as u32), 8);
        let height = choice.map_or(0, |play| u32::from(play.shape.height));
        let lying = choice.map(|play| play.shape.upon(round.top)).or(round.top);
        let beaters = lying.map_or(0, |shape| self.beaters(shape));
        let rise = height.saturating_sub(round.top.map_or(height, |top| top.height.into()));
        let fit = |place: usize| {
            let size = self.sizes[place];
            (u32::from(size >= length) + u32::from(size > length) + u32::from(size > length + 2), 4)
        };
        let small = |place: usize| (self.sizes[place], 4);
        let recapture = choice.and_then(|play| highest_like(play.shape, rest));
        let features = [
            rows.row([kind, (height, HEIGHTS as u32), flag(cards.contains(Card::PHOENIX))]),
            rows.row([kind, (beaters, 7), (plan.turns(), 7)]),
            rows.row([
                kind,
                ((plan.cost + 7).saturating_sub(self.plan.cost), 14),
                (rise.div_ceil(2), 4),
            ]),
            rows.row([kind, fit(0), fit(1), fit(2)]),
            rows.row([(length, 3), (height / 3, 6), small(0), small(1)]),
            rows.row([
                kind,
                (recapture.map_or(0, |shape| self.beaters(shape) + 1), 6),
                (beaters, 5),
            ]),
            rows.row([points(round.trick | cards), (beaters, 4), (length, 3), points(cards)]),
            rows.row([
                (length, 9),
                flag(plan.bombs != self.plan.bombs),
                ((plan.turns() + 2).saturating_sub(self.plan.turns()), 5),
                flag(cards.contains(Card::MAH_JONG)),
            ]),
        ];
        debug_assert_eq!(rows.0, ROWS);
        (of_hand(rest, &plan, self.unseen), features)
    }
}

/// The hand's highest combination that would beat this one, with no phoenix but alone.
#[inline(always)]
fn highest_like(shape: Shape, hand: CardSet) -> Option<Shape> {
    let mask = match shape.kind {
        Kind::Single => {
            let card = hand.above(shape.height).highest()?;
            return Some(Shape { height: card.height(), ..shape });
        }
        Kind::Pair => Counts::of(hand).at_least(2),
        Kind::Triple | Kind::FullHouse => Counts::of(hand).at_least(3),
        _ => 0,
    };
    let height = (mask & !up_to(shape.height)).checked_ilog2()? as u8 / 4;
    Some(Shape { height, ..shape })
}
