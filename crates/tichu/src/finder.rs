//! Finds the combinations in a hand: first by ranks alone, then with suits.

use crate::card::ACE;
use crate::combination::{Shape, is_one_suit};
use crate::counts::{Counts, RANKS, heights, mask_of, span, up_to};
use crate::{CardSet, Combination, Kind};

/// How many of the combinations are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Enumeration {
    All,
    /// One of those that differ only in their suits.
    Distinct,
    /// The same, with the phoenix only for a card that the hand lacks.
    SparingPhoenix,
}

/// A combination of several cards, short of its suits.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    pub shape: Shape,
    pub needs: Counts,
    wild: u8,
}

impl Pattern {
    /// `needs` has a card of the rank `wild` too, unless that is 0.
    #[inline(always)]
    fn new(shape: Shape, needs: u64, wild: u8) -> Self {
        let needs = if wild == 0 { needs } else { needs - mask_of(wild) + Counts::PHOENIX };
        Self { shape, needs: Counts(needs), wild }
    }

    /// A straight in one suit is a bomb, and no straight.
    #[inline(always)]
    fn with(self, cards: CardSet) -> Option<Combination> {
        let is_bomb = self.shape.kind == Kind::Straight && is_one_suit(cards);
        (!is_bomb).then_some(Combination { cards, shape: self.shape, wild: self.wild })
    }

    fn in_all_suits(self, hand: CardSet, visit: &mut dyn FnMut(Combination)) {
        fn extend(
            pattern: Pattern,
            hand: CardSet,
            mask: u64,
            cards: CardSet,
            to: &mut dyn FnMut(Combination),
        ) {
            let Some(height) = heights(mask).next() else {
                return pattern.with(cards).into_iter().for_each(to);
            };
            let needed = pattern.needs.count(height);
            for suits in (1..16u64).filter(|suits| suits.count_ones() == needed) {
                let more = CardSet(suits << (4 * height));
                if more & hand == more {
                    extend(pattern, hand, mask - mask_of(height), cards | more, to);
                }
            }
        }
        extend(self, hand, self.needs.at_least(1), CardSet(self.needs.0 & Counts::PHOENIX), visit);
    }

    /// The suits that spare a straight bomb the most.
    #[cold]
    fn sparing_flushes(self, hand: CardSet) -> Option<Combination> {
        let mut best: Option<Combination> = None;
        let spared = |play: Combination| (hand - play.cards).in_flushes().len();
        self.in_all_suits(hand, &mut |play| {
            best = best.filter(|&best| spared(best) >= spared(play)).or(Some(play));
        });
        best
    }
}

/// Calls `visit` with the hand's combinations that beat `top`, or with none on top, with all.
#[inline(always)]
pub(super) fn combinations(
    hand: CardSet,
    top: Option<Shape>,
    enumeration: Enumeration,
    mut visit: impl FnMut(Combination),
) {
    if top.is_none_or(|top| top.kind == Kind::Single) {
        let cards = top.map_or(hand, |top| hand.above(top.height));
        let cards = if enumeration == Enumeration::All { cards } else { distinct(hand) & cards };
        cards.iter().for_each(|card| visit(Combination::single(card)));
    }
    if top.is_none_or(|top| !matches!(top.kind, Kind::Single | Kind::Bomb)) {
        let has_flush = !hand.in_flushes().is_empty();
        patterns(
            Counts::of(hand),
            top,
            enumeration == Enumeration::SparingPhoenix,
            #[inline(always)]
            |pattern| match (enumeration, has_flush) {
                (Enumeration::All, _) => pattern.in_all_suits(hand, &mut visit),
                (_, true) => pattern.sparing_flushes(hand).into_iter().for_each(&mut visit),
                (_, false) => {
                    pattern.with(pattern.needs.pick(hand)).into_iter().for_each(&mut visit)
                }
            },
        );
    }
    bombs(hand, top, visit);
}

/// One card of each height, if possible from outside a straight bomb.
#[inline(always)]
pub(super) fn distinct(hand: CardSet) -> CardSet {
    let firsts = |cards: CardSet| Counts(Counts::of(cards).at_least(1)).pick(cards);
    let plain = firsts(hand - hand.in_flushes());
    let others = firsts(hand) - CardSet(15 * Counts::of(plain).at_least(1));
    plain | others | (hand - CardSet::SUITED)
}

#[inline(always)]
pub(super) fn bombs(hand: CardSet, top: Option<Shape>, mut visit: impl FnMut(Combination)) {
    let mut offer = |cards: CardSet, length, height| {
        let shape = Shape { kind: Kind::Bomb, length, height };
        if top.is_none_or(|top| shape.beats(top)) {
            visit(Combination { cards, shape, wild: 0 });
        }
    };
    heights(Counts::of(hand).at_least(4))
        .for_each(|height| offer(CardSet::of_rank(height), 4, height));
    let flushes = hand.in_flushes();
    for bottom in flushes.iter() {
        let (low, suit) = (bottom.height(), CardSet::only(bottom).0.trailing_zeros() % 4);
        let runs = (5..=ACE + 1 - low).map(|length| (length, CardSet(span(low, length) << suit)));
        for (length, cards) in runs.take_while(|&(_, cards)| cards & flushes == cards) {
            offer(cards, length, low + length - 1);
        }
    }
}

#[inline(always)]
fn patterns(
    counts: Counts,
    top: Option<Shape>,
    spares_phoenix: bool,
    mut visit: impl FnMut(Pattern),
) {
    let is_wanted = |kind| top.is_none_or(|top| top.kind == kind);
    let high_enough = RANKS & !up_to(top.map_or(0, |top| top.height));
    let real = |size: u8| counts.at_least(size) & RANKS;
    let wild = |size: u8| match (counts.has_phoenix(), spares_phoenix) {
        (false, _) => 0,
        (true, false) => real(size - 1),
        (true, true) => real(size - 1) & !real(size),
    };
    // The ranks of which there is a set, each with the rank of the phoenix in it or 0.
    let sets = |size: u8, among: u64| {
        let plain = heights(real(size) & among).map(|height| (height, 0));
        plain.chain(heights(wild(size) & among).map(|height| (height, height)))
    };
    for (kind, size) in [(Kind::Pair, 2), (Kind::Triple, 3)] {
        for (height, wild) in sets(size, if is_wanted(kind) { high_enough } else { 0 }) {
            let shape = Shape { kind, length: size, height };
            visit(Pattern::new(shape, u64::from(size) * mask_of(height), wild));
        }
    }
    for (triple, wild) in sets(3, if is_wanted(Kind::FullHouse) { high_enough } else { 0 }) {
        for (pair, other) in sets(2, !mask_of(triple)).filter(|&(_, other)| wild == 0 || other == 0)
        {
            let needs = 3 * mask_of(triple) + 2 * mask_of(pair);
            let shape = Shape { kind: Kind::FullHouse, length: 5, height: triple };
            visit(Pattern::new(shape, needs, wild + other));
        }
    }
    for kind in [Kind::Stairs, Kind::Straight] {
        if is_wanted(kind) {
            runs(counts, kind, top, spares_phoenix, &mut visit);
        }
    }
}

/// Stairs or straights.
#[inline(always)]
pub(super) fn runs(
    counts: Counts,
    kind: Kind,
    top: Option<Shape>,
    spares_phoenix: bool,
    mut visit: impl FnMut(Pattern),
) {
    let (width, shortest) = if kind == Kind::Stairs { (2, 2) } else { (1, 5) };
    let full = counts.at_least(width);
    let fillable = match (counts.has_phoenix(), kind) {
        (false, _) => 0,
        (true, Kind::Stairs) => counts.at_least(1) & RANKS,
        (true, _) => RANKS,
    };
    // Where runs of this many ranks begin that lack no card, and at most one.
    let (mut whole, mut nearly) = (full, full | fillable);
    for ranks in 2..=ACE {
        let shift = 4 * (ranks - 1);
        nearly = nearly & full >> shift | whole & fillable >> shift;
        whole &= full >> shift;
        if nearly == 0 {
            break;
        } else if ranks < shortest || top.is_some_and(|top| top.length != ranks * width) {
            continue;
        }
        for low in heights(nearly) {
            let (mask, high) = (span(low, ranks), low + ranks - 1);
            // The bit of the height 0 stands for no phoenix.
            let wilds = match mask & !full {
                _ if top.is_some_and(|top| high <= top.height) => 0,
                0 if spares_phoenix => mask_of(0),
                0 => mask_of(0) | mask & fillable,
                gap => gap,
            };
            for wild in heights(wilds) {
                let shape = Shape { kind, length: ranks * width, height: high };
                visit(Pattern::new(shape, u64::from(width) * mask, wild));
            }
        }
    }
}
