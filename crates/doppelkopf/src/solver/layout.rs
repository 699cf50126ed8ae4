//! The cards of one deal as bits. Each card has a slot of its own, and one owner throughout, so a
//! set of slots names all four hands.

use crate::SEATS;
use crate::order::Order;
use crate::pile::{CardId, card_ids};
use crate::play::Play;
use crate::public_state::Seats;

/// Twice a card id, and one more for the second copy. Sets of slots are `u64`s.
pub(crate) type Slot = u32;

/// Tables have this many places, so that a masked slot needs no check.
const TABLE_SIZE: usize = 64;
const FIRST_COPIES: u64 = 0x5555_5555_5555_5555;
/// What a card can count, rising.
const EYES: [u8; 6] = [0, 2, 3, 4, 10, 11];

/// The slots of a set, rising.
#[inline(always)]
pub(crate) fn slots(mut cards: u64) -> impl Iterator<Item = Slot> {
    std::iter::from_fn(move || {
        let slot = (cards != 0).then(|| cards.trailing_zeros());
        cards &= cards.wrapping_sub(1);
        slot
    })
}

/// The set's highest card, or none.
#[inline(always)]
pub(super) fn highest(cards: u64) -> u64 {
    1 << (cards | 1).ilog2() & cards
}

/// The set's lowest card, or none.
#[inline(always)]
pub(super) fn lowest(cards: u64) -> u64 {
    cards & cards.wrapping_neg()
}

#[inline(always)]
pub(super) fn with_twins(cards: u64) -> u64 {
    ((cards | cards >> 1) & FIRST_COPIES) * 3
}

/// The slots that rank above all of these cards.
#[inline(always)]
pub(super) fn above_all(cards: u64) -> u64 {
    !0 << ((u64::BITS - cards.leading_zeros() + 1) & 62)
}

/// Both slots of each card id.
fn slots_of(ids: u32) -> u64 {
    card_ids(ids).map(|id| 3 << (2 * id)).sum()
}

pub(crate) struct Layout {
    pub(super) order: &'static Order,
    /// The cards that each seat starts with.
    pub(super) hands: [u64; SEATS],
    /// For each seat, those of its party.
    pub(super) party_cards: [u64; SEATS],
    pub(super) re: Seats,
    pub(super) trumps: u64,
    /// The plain suits that are in the deal, and then empty sets.
    pub(super) plain: [u64; 4],
    /// The lowest slot of each suit.
    pub(super) suit_starts: u64,
    pub(super) aces_and_tens: u64,
    /// The cards that count each of [`EYES`].
    by_eyes: [u64; EYES.len()],
    suits: [u64; TABLE_SIZE],
    beaters: [u64; TABLE_SIZE],
    eyes: [u8; TABLE_SIZE],
    grades: [u8; TABLE_SIZE],
    owners: [u8; TABLE_SIZE],
}

impl Layout {
    pub(crate) fn new(play: &Play, re: Seats) -> Self {
        let (order, mut hands, mut all) = (play.public.order, [0; SEATS], 0u64);
        let mut owners = [0; TABLE_SIZE];
        for (seat, pile) in play.hands.0.iter().enumerate() {
            for id in pile.iter() {
                let slot = 2 * id + (all >> (2 * id) & 1) as u32;
                (hands[seat], all) = (hands[seat] | 1 << slot, all | 1 << slot);
                owners[slot as usize] = seat as u8;
            }
        }
        let id = |slot: usize| slot as CardId / 2;
        let eyes: [u8; TABLE_SIZE] = std::array::from_fn(|slot| order.eyes(id(slot)));
        let by_eyes = EYES.map(|wanted| {
            slots(all).filter(|&slot| eyes[slot as usize] == wanted).map(|slot| 1 << slot).sum()
        });
        let (trumps, mut plain) = (slots_of(order.trumps), order.plain.map(slots_of));
        plain.sort_by_key(|&suit| suit & all == 0);
        let of_party = |seat: usize| {
            (0..SEATS).filter(|other| (re >> seat ^ re >> other) & 1 == 0).map(|s| hands[s]).sum()
        };
        Self {
            order,
            hands,
            party_cards: std::array::from_fn(of_party),
            re,
            trumps,
            plain: plain.map(|suit| if suit & all == 0 { 0 } else { suit }),
            suit_starts: plain.into_iter().chain([trumps]).map(lowest).sum(),
            aces_and_tens: slots_of(order.aces_and_tens),
            by_eyes,
            suits: std::array::from_fn(|slot| slots_of(order.suit(id(slot)))),
            beaters: std::array::from_fn(|slot| slots_of(order.beaters(id(slot)))),
            eyes,
            grades: eyes.map(|eyes| EYES.partition_point(|&less| less < eyes) as u8),
            owners,
        }
    }

    pub(super) fn all(&self) -> u64 {
        self.hands.iter().sum()
    }

    #[inline(always)]
    pub(super) fn is_re(&self, seat: usize) -> bool {
        self.re >> (seat % SEATS) & 1 == 1
    }

    /// The cards that follow this one.
    #[inline(always)]
    pub(super) fn suit(&self, slot: Slot) -> u64 {
        self.suits[slot as usize % TABLE_SIZE]
    }

    /// The cards that beat this one, if it is winning its trick.
    #[inline(always)]
    pub(super) fn beaters(&self, slot: Slot) -> u64 {
        self.beaters[slot as usize % TABLE_SIZE]
    }

    #[inline(always)]
    pub(super) fn eyes(&self, slot: Slot) -> i32 {
        self.eyes[slot as usize % TABLE_SIZE].into()
    }

    /// The place of a card's eyes in [`EYES`].
    #[inline(always)]
    pub(super) fn grade(&self, slot: Slot) -> u32 {
        self.grades[slot as usize % TABLE_SIZE].into()
    }

    #[inline(always)]
    pub(super) fn owner(&self, slot: Slot) -> usize {
        self.owners[slot as usize % TABLE_SIZE].into()
    }

    #[inline(always)]
    pub(super) fn eyes_of(&self, cards: u64) -> i32 {
        let mut sum = 0;
        for (&eyes, grade) in EYES.iter().zip(&self.by_eyes) {
            sum += u32::from(eyes) * (cards & grade).count_ones();
        }
        sum as i32
    }

    /// The fewest eyes that `count` of the cards have.
    #[inline(always)]
    pub(super) fn least_eyes(&self, cards: u64, count: u32) -> i32 {
        let (mut sum, mut left) = (0, count);
        // Each card that is not among the cheaper ones costs the step up to the next grade.
        for grade in 1..EYES.len() {
            left = left.saturating_sub((cards & self.by_eyes[grade - 1]).count_ones());
            sum += left * u32::from(EYES[grade] - EYES[grade - 1]);
        }
        sum as i32
    }

    /// One of the cards that have the fewest eyes, or none.
    #[inline(always)]
    pub(super) fn cheapest(&self, cards: u64) -> u64 {
        let pick = |found: u64, grade: &u64| if cards & grade == 0 { found } else { cards & grade };
        lowest(self.by_eyes.iter().rev().fold(0, pick))
    }

    /// One of the cards that have the most eyes, or none.
    #[inline(always)]
    pub(super) fn most_valuable(&self, cards: u64) -> u64 {
        let pick = |found: u64, grade: &u64| if cards & grade == 0 { found } else { cards & grade };
        lowest(self.by_eyes.iter().fold(0, pick))
    }
}
