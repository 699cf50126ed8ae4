//! What the nets for reservations and announcements see. A change here needs a new model format.

use ggzbot_ai::ranker::{Numbering, flag};

use super::card_features::{HIGH, OF_TURN, TURN_ROWS};
use crate::order::{FOX, Order};
use crate::pile::{Pile, from_top_of};
use crate::play::Sight;

const OF_HAND: usize = 9;
const OF_RAISE: usize = 4;
pub(super) const FEATURES: usize = OF_TURN + OF_HAND + OF_RAISE;
const HAND_END: usize = TURN_ROWS + 720;
pub(super) const ROWS: usize = HAND_END + 432;

const JACKS: u32 = 0b1111 << 15;

/// `place` is how many seats play before it to the next trick.
#[inline(always)]
pub(super) fn of_hand(order: &Order, hand: Pile, unseen: Pile, place: u8) -> [usize; OF_HAND] {
    let (trumps, mut rows) = (hand.within(order.trumps), Numbering(TURN_ROWS));
    let copies = |spot| (trumps.copies(spot), 3);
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
            (trumps.count(order.fat & !HIGH), 3),
        ]),
        rows.row([(place.into(), 4), (masters, 5), (trumps.count(0b11 << 22), 4)]),
        rows.row([(losers, 9), (trumps.len(), 12)]),
    ];
    debug_assert_eq!(rows.0, HAND_END);
    features
}

#[inline(always)]
pub(super) fn of_raise(sight: &Sight<'_>) -> [usize; OF_RAISE] {
    let (trail, trick, mut rows) = (sight.trail, sight.trail.trick, Numbering(HAND_END));
    let level = (trail.levels[sight.party as usize].into(), 4);
    let eyes = |seats| (u32::from(trail.eyes_of(seats)).div_ceil(7), 12);
    let best =
        (trail.legal(sight.hand) & trail.winners()).checked_ilog2().filter(|_| trick.len > 0);
    // Whether it can win the open trick, and with how many higher cards of that suit unseen.
    let (kind, higher) = best.map_or((0, 0), |spot| {
        let higher = sight.unseen.count(trail.order.beaters(spot) & trail.order.suit(spot));
        (1 + u32::from(trail.order.is_trump(spot)) + u32::from(trick.suit >> spot & 1 == 0), higher)
    });

    let features = [
        rows.row([
            level,
            flag(sight.is_last_chance()),
            (trail.levels[sight.party.other() as usize].into(), 3),
            flag(trail.trick.len == 0),
        ]),
        rows.row([
            eyes(sight.friends),
            (trail.done.into(), 4),
            flag(sight.friends.count_ones() > 1),
        ]),
        rows.row([eyes(!sight.friends), (trail.done.into(), 4), flag(sight.foes != 0)]),
        rows.row([(kind, 4), (higher, 3), (u32::from(trick.eyes) / 8, 4), (trick.len.into(), 4)]),
    ];
    debug_assert_eq!(rows.0, ROWS);
    features
}
