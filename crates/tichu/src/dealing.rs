//! The deal and the exchange.

use ggzbot_core::{BySeat, Seat};

use crate::round::later;
use crate::{Card, CardSet, FIRST_CARDS, HAND, SEATS};

/// Each seat's first eight cards, and all fourteen.
pub(super) type Dealt = BySeat<[CardSet; 2], SEATS>;

pub(super) fn deal(shuffle: impl FnOnce(&mut [Card])) -> Dealt {
    let mut deck: arrayvec::ArrayVec<Card, { SEATS * HAND }> = CardSet::DECK.iter().collect();
    shuffle(&mut deck);
    let pile = |seat: Seat, size| deck[HAND * seat.index()..][..size].iter().copied().collect();
    BySeat::from_fn(|seat| [pile(seat, FIRST_CARDS), pile(seat, HAND)])
}

/// From the next seat, the partner and the seat before.
pub(super) fn received(seat: Seat, gifts: &BySeat<[Card; 3], SEATS>) -> [Card; 3] {
    [1, 2, 3].map(|steps| gifts[later(seat, steps)][3 - steps])
}
