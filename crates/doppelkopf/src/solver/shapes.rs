//! When a proof for one position between tricks holds for another.
//!
//! Let each seat hold as many cards of each suit in both, and pair the cards of each hand in their
//! order. Any line of play in one is then a line in the other. Its tricks go to the same seats, if
//! each card that won by its rank still beats the cards that it did. So a bound holds for both,
//! once it is loosened by the eyes that the conceded cards have more. This is partition search.

use wide::u8x16;

use super::layout::{Layout, Slot, slots};
use crate::pile::CARD_IDS;
use crate::{MOST_TRICKS, SEATS};

/// The slots are taken eight at a time.
const PARTS: usize = 6;
/// The bits for each seat in a set of [`Places`].
const HAND_BITS: usize = MOST_TRICKS as usize;
const HASH_ROTATION: u32 = 11;

/// A set of cards by their places in each seat's hand, rising.
pub(super) type Places = u64;

/// What positions share that have one hash, besides the leader and the lengths of the suits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    /// The owners of the highest two trumps.
    Coarse,
    /// The order of the owners of all trumps.
    Fine,
}

/// What one seat still holds.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Holding {
    eyes: u8x16,
    cards: u64,
    slots: [u8; HAND_BITS],
    /// For each card id: twice the cards with a higher one, and once those with the same.
    heights: [u8; CARD_IDS as usize],
    /// Four bits for the length of each plain suit.
    lengths: u16,
}

pub(super) struct Shapes {
    /// For each set of cards in each part: their places in the hands as dealt, and a hash of the
    /// order of their owners.
    parts: Box<[[(Places, u64); 256]; PARTS]>,
    /// For each set of a seat's dealt cards.
    holdings: [Vec<Holding>; SEATS],
    /// The tens of hearts, if the second wins. They are unlike other twins.
    second_wins: u64,
    /// For each set of places in one hand, a full byte at each.
    lanes: Vec<u8x16>,
    trumps: u64,
    owners: [u8; 64],
}

/// A position, as it is compared with others.
pub(super) struct Shape<'a> {
    /// The live cards, by their places as dealt.
    pub live: Places,
    holdings: [&'a Holding; SEATS],
}

#[inline(always)]
fn mix(number: u64) -> u64 {
    let product = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

#[inline(always)]
fn of_seat(places: Places, seat: usize) -> usize {
    (places >> (HAND_BITS * seat)) as usize % (1 << HAND_BITS)
}

impl Holding {
    fn new(layout: &Layout, cards: u64) -> Self {
        let (mut holding, mut eyes) = (Self { cards, ..Self::default() }, [0; 16]);
        for (place, slot) in slots(cards).enumerate() {
            (holding.slots[place], eyes[place]) = (slot as u8, layout.eyes(slot) as u8);
            for (id, height) in (0..).zip(&mut holding.heights) {
                *height += u8::from(slot / 2 > id) + u8::from(slot / 2 >= id);
            }
        }
        let length = |lengths, suit: &u64| lengths << 4 | (cards & suit).count_ones() as u16;
        Self { eyes: eyes.into(), lengths: layout.plain.iter().fold(0, length), ..holding }
    }
}

impl Shapes {
    pub(super) fn new(layout: &Layout) -> Self {
        let mut parts = Box::new([[(0, 0u64); 256]; PARTS]);
        for (part, sets) in parts.iter_mut().enumerate() {
            let dealt = (layout.all() >> (8 * part)) as u8;
            for cards in (0..=dealt).filter(|cards| cards & !dealt == 0) {
                let (places, hash) = &mut sets[usize::from(cards)];
                for slot in slots(u64::from(cards) << (8 * part)) {
                    let seat = layout.owner(slot);
                    let place = (layout.hands[seat] & ((1 << slot) - 1)).count_ones() as usize;
                    *places |= 1 << (HAND_BITS * seat + place);
                    *hash = hash.rotate_left(HASH_ROTATION) ^ mix(1 + seat as u64);
                }
            }
        }
        let holdings: [Vec<_>; SEATS] = layout.hands.map(|hand| {
            let subsets = std::iter::successors(Some(0u64), |&set| {
                (set != hand).then(|| set.wrapping_sub(hand) & hand)
            });
            subsets.map(|cards| Holding::new(layout, cards)).collect()
        });
        let second_wins = slots(layout.all()).filter(|&slot| layout.beaters(slot) >> slot & 1 == 1);
        let lanes = |places: usize| {
            u8x16::from(std::array::from_fn(|place| u8::MAX * (places >> place & 1) as u8))
        };
        let lanes = (0..holdings.iter().map(Vec::len).fold(0, usize::max)).map(lanes).collect();
        Self {
            parts,
            holdings,
            lanes,
            second_wins: second_wins.map(|slot| 1 << slot).sum(),
            trumps: layout.trumps,
            owners: std::array::from_fn(|slot| layout.owner(slot as Slot) as u8),
        }
    }

    #[inline(always)]
    pub(super) fn of_slots(&self, live: u64) -> Shape<'_> {
        let mut places = 0;
        for (sets, cards) in self.parts.iter().zip(live.to_le_bytes()) {
            places |= sets[usize::from(cards)].0;
        }
        self.of_places(places)
    }

    #[inline(always)]
    pub(super) fn of_places(&self, live: Places) -> Shape<'_> {
        let holding = |seat: usize| &self.holdings[seat][of_seat(live, seat)];
        Shape { live, holdings: [holding(0), holding(1), holding(2), holding(3)] }
    }

    #[inline(always)]
    pub(super) fn hash(&self, shape: &Shape<'_>, leader: usize, key: Key) -> u64 {
        let (mut trumps, mut lengths, mut order) = (shape.cards() & self.trumps, 0, 0u64);
        for holding in shape.holdings {
            lengths = lengths << 16 | u64::from(holding.lengths);
        }
        if key == Key::Coarse {
            for _ in 0..2 {
                let slot = (trumps | 1).ilog2();
                order = order << 2 | u64::from(self.owners[slot as usize]);
                trumps &= !(1 << slot);
            }
        } else {
            for (sets, cards) in self.parts.iter().zip(trumps.to_le_bytes()) {
                order = order.rotate_left(HASH_ROTATION * cards.count_ones())
                    ^ sets[usize::from(cards)].1;
            }
        }
        mix(mix(lengths) ^ order << 2 ^ leader as u64)
    }

    /// By how many eyes the cards of `own` exceed those of `other`, outside some places.
    #[inline(always)]
    pub(super) fn excess(&self, own: &Shape<'_>, other: &Shape<'_>, places: Places) -> i32 {
        let mut sums = u8x16::ZERO;
        for seat in 0..SEATS {
            let more = own.holdings[seat].eyes.saturating_sub(other.holdings[seat].eyes);
            sums += more & !self.lanes[of_seat(places, seat)];
        }
        // All cards together have 240 eyes, so a byte holds the sum.
        sums.to_array().into_iter().fold(0, u8::wrapping_add).into()
    }

    /// The cards of `own` in the places of `winners`, if the suits are as long as in `other` and
    /// those cards beat all that they do there.
    #[inline(always)]
    pub(super) fn keeps_winners(
        &self,
        own: &Shape<'_>,
        other: &Shape<'_>,
        winners: Places,
    ) -> Option<u64> {
        let mut kept = 0;
        for place in slots(winners) {
            let (seat, place) = (place as usize / HAND_BITS % SEATS, place as usize % HAND_BITS);
            let (slot, was) = (own.holdings[seat].slots[place], other.holdings[seat].slots[place]);
            let mut beaten_by = 0;
            for rival in 0..SEATS {
                let height = own.holdings[rival].heights[usize::from(slot / 2)];
                beaten_by |=
                    u32::from(height > other.holdings[rival].heights[usize::from(was / 2)])
                        << rival;
            }
            if beaten_by & !(1 << seat) != 0 {
                return None;
            }
            kept |= 1 << slot;
        }
        let mut is_alike = (own.cards() ^ other.cards()) & self.second_wins == 0;
        for seat in 0..SEATS {
            is_alike &= own.holdings[seat].lengths == other.holdings[seat].lengths;
        }
        is_alike.then_some(kept)
    }
}

impl Shape<'_> {
    #[inline(always)]
    fn cards(&self) -> u64 {
        let [a, b, c, d] = self.holdings;
        a.cards | b.cards | c.cards | d.cards
    }

    /// The card at a place in a seat's hand.
    #[inline(always)]
    pub(super) fn card(&self, seat: usize, place: usize) -> u64 {
        1 << self.holdings[seat % SEATS].slots[place % HAND_BITS]
    }

    /// Its cards in some places.
    #[inline(always)]
    pub(super) fn cards_at(&self, places: Places) -> u64 {
        let mut cards = 0;
        for place in slots(places) {
            cards |= self.card(place as usize / HAND_BITS, place as usize);
        }
        cards
    }

    /// The places of some of its cards among those that are live.
    #[inline(always)]
    pub(super) fn places(&self, layout: &Layout, cards: u64) -> Places {
        let mut places = 0;
        for slot in slots(cards & self.cards()) {
            let seat = layout.owner(slot) % SEATS;
            let place = (self.holdings[seat].cards & ((1 << slot) - 1)).count_ones() as usize;
            places |= 1 << (HAND_BITS * seat + place);
        }
        places
    }
}
