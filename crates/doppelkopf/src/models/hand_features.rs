//! What the nets for reservations and announcements see. A change here needs a new model format.

use ggzbot_ai::net::{FeatureIndexer, flag};

use super::card_features::{HIGH, OF_TURN, TURN_ROWS};
use crate::order::{FOX, Order};
use crate::pile::{Pile, from_top_of};
use crate::play::InfoSet;

const OF_HAND: usize = 9;
const OF_RAISE: usize = 4;
pub(super) const FEATURES: usize = OF_TURN + OF_HAND + OF_RAISE;
const HAND_END: usize = TURN_ROWS + 720;
pub(super) const ROWS: usize = HAND_END + 432;

const JACKS: u32 = 0b1111 << 15;

/// `place` is how many seats play before it to the next trick.
#[inline(always)]
pub(super) fn of_hand(order: &Order, hand: Pile, unseen: Pile, place: u8) -> [usize; OF_HAND] {
    let (trumps, mut rows) = (hand.within(order.trumps), FeatureIndexer(TURN_ROWS));
    let copies = |id| (trumps.copies(id), 3);
    let (mut masters, mut losers) = (0, 0);
    let mut suits = [0; 4];
    for (row, &suit) in suits.iter_mut().zip(&order.plain) {
        let ace = suit & from_top_of(suit);
        let own = hand.count(suit & from_top_of(unseen.kinds() & suit));
        (masters, losers) = (masters + u32::from(own > 0), losers + hand.count(suit) - own);
        let part = |cards: u32, values| (hand.count(cards & suit), values);
        let others = (unseen.count(suit) + hand.count(suit)).saturating_sub(3) / 2;
        *row =
            rows.shared([part(ace, 3), part(ace >> 1, 3), part(!(ace | ace >> 1), 5), (others, 5)]);
    }
    let [first, second, third, fourth] = suits;
    rows.0 += 3 * 3 * 5 * 5;
    let features = [
        first,
        second,
        third,
        fourth,
        rows.row([(trumps.len(), 13), (trumps.count(HIGH), 7)]),
        rows.row([copies(23), copies(22), copies(21), copies(20)]),
        rows.row([
            copies(19),
            (trumps.count(JACKS), 5),
            copies(FOX),
            (trumps.count(order.aces_and_tens & !HIGH), 3),
        ]),
        rows.row([(place.into(), 4), (masters, 5), (trumps.count(0b11 << 22), 4)]),
        rows.row([(losers, 9), (trumps.len(), 12)]),
    ];
    debug_assert_eq!(rows.0, HAND_END);
    features
}

#[inline(always)]
pub(super) fn of_raise(info: &InfoSet<'_>) -> [usize; OF_RAISE] {
    let (public, trick, mut rows) = (info.public, info.public.trick, FeatureIndexer(HAND_END));
    let level = (public.levels[info.party as usize].into(), 4);
    let eyes = |seats| (u32::from(public.eyes_of(seats)).div_ceil(7), 12);
    let best =
        (public.legal(info.hand) & public.winners()).checked_ilog2().filter(|_| trick.len > 0);
    // Whether it can win the open trick, and with how many higher cards of that suit unseen.
    let (kind, higher) = best.map_or((0, 0), |id| {
        let higher = info.unseen.count(public.order.beaters(id) & public.order.suit(id));
        (1 + u32::from(public.order.is_trump(id)) + u32::from(trick.suit >> id & 1 == 0), higher)
    });

    let features = [
        rows.row([
            level,
            flag(info.is_last_chance()),
            (public.levels[info.party.other() as usize].into(), 3),
            flag(public.trick.len == 0),
        ]),
        rows.row([eyes(info.allies), (public.done.into(), 4), flag(info.allies.count_ones() > 1)]),
        rows.row([eyes(!info.allies), (public.done.into(), 4), flag(info.opponents != 0)]),
        rows.row([(kind, 4), (higher, 3), (u32::from(trick.eyes) / 8, 4), (trick.len.into(), 4)]),
    ];
    debug_assert_eq!(rows.0, ROWS);
    features
}
