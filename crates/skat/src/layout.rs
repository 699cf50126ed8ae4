//! Cards as bits in the order of one game, so that a higher bit of a suit takes the trick.
//!
//! In null each suit has a lane of eight bits. Otherwise each has seven, the trump suit has the
//! last lane, and the jacks lie above it. A card's id is its place.

use ggzbot_core::cards::{Card, CardSet, Rank};
pub(super) use ggzbot_core::cards::{card_ids, cards_where};

use crate::Kind;
use crate::contract::SUITS;

pub(super) const LANE: u32 = 0x7f;
pub(super) const JACK_IDS: u32 = 0xf << 28;
/// The lowest card id of each lane of seven. The ranks are 7, 8, 9, Q, K, T, A.
const SEVENS: u32 = 1 | 1 << 7 | 1 << 14 | 1 << 21;
pub(super) const BLANKS: u32 = SEVENS * 7;
pub(super) const QUEENS: u32 = SEVENS << 3;
pub(super) const KINGS: u32 = SEVENS << 4;
pub(super) const TENS: u32 = SEVENS << 5;
pub(super) const ACES: u32 = SEVENS << 6;

/// The card points of each card id.
pub(super) const POINTS: [u8; 32] = {
    let (mut points, mut id) = ([2; 32], 0);
    while id < 28 {
        points[id] = [0, 0, 0, 3, 4, 10, 11][id % 7];
        id += 1;
    }
    points
};

#[inline(always)]
pub(super) fn points_of(cards: u32) -> u32 {
    let count = |rank: u32| (cards & rank).count_ones();
    11 * count(ACES) + 10 * count(TENS) + 4 * count(KINGS) + 3 * count(QUEENS) + 2 * count(JACK_IDS)
}

/// Each two of the cards.
#[inline(always)]
pub(super) fn pairs(cards: u32) -> impl Iterator<Item = u32> {
    card_ids(cards).flat_map(move |high| {
        card_ids(cards & ((1 << high) - 1)).map(move |low| 1 << low | 1 << high)
    })
}

/// The highest card id; 0 if there is no card.
#[inline(always)]
pub(super) fn top(cards: u32) -> u32 {
    (cards | 1).ilog2()
}

/// Every id above this one.
#[inline(always)]
pub(super) fn above(id: u32) -> u32 {
    !1 << (id % 32)
}

/// Every id under this one.
#[inline(always)]
pub(super) fn below(id: u32) -> u32 {
    !(!0 << (id % 32))
}

/// Games that are alike but for the names of the suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Suit,
    Grand,
    Null,
}

impl Family {
    #[inline(always)]
    pub(super) fn of(kind: Kind) -> Self {
        match kind {
            Kind::Suit(_) => Self::Suit,
            Kind::Grand => Self::Grand,
            Kind::Null => Self::Null,
        }
    }

    #[inline(always)]
    pub(super) const fn trumps(self) -> u32 {
        [!0 << 21, JACK_IDS, 0][self as usize]
    }

    /// The suits that are not trumps.
    #[inline(always)]
    pub(super) const fn sides(self) -> &'static [u32] {
        match self {
            Self::Suit => &[LANE, LANE << 7, LANE << 14],
            Self::Grand => &[LANE, LANE << 7, LANE << 14, LANE << 21],
            Self::Null => &[0xff, 0xff << 8, 0xff << 16, 0xff << 24],
        }
    }

    /// The cards that follow a lead of this one.
    #[inline(always)]
    pub(super) fn suit_of(self, id: u32) -> u32 {
        const fn table(family: Family) -> [u32; 32] {
            let (mut suits, mut id) = ([family.trumps(); 32], 0);
            let width = family.sides()[0].count_ones() as usize;
            while id / width < family.sides().len() {
                suits[id] = family.sides()[id / width];
                id += 1;
            }
            suits
        }
        const TABLES: &[[u32; 32]; 3] =
            &[table(Family::Suit), table(Family::Grand), table(Family::Null)];
        TABLES[self as usize][id as usize % 32]
    }

    /// The cards that take a trick which this one holds.
    #[inline(always)]
    pub(super) fn beaters(self, id: u32) -> u32 {
        (self.suit_of(id) | self.trumps()) & above(id)
    }

    /// The lowest card of each group in `cards` that are equal in play: no card of `rivals` lies
    /// between them, and they have the same points.
    #[inline(always)]
    pub(super) fn distinct(self, cards: u32, rivals: u32) -> u32 {
        // The card ids that are worth as much as the one below them, in the same suit.
        let like_lower = if self == Self::Null { !0x0101_0101 } else { (SEVENS * 6) | (0xe << 28) };
        let gaps = like_lower & !(cards | rivals);
        // A carry runs from each card through the gaps above it.
        let reached = (gaps.wrapping_add(cards << 1 & gaps) & !gaps) | cards << 1;
        cards & !(reached & like_lower)
    }
}

/// The lane of the suit at this place in [`SUITS`].
#[inline(always)]
fn lane(kind: Kind, place: usize) -> usize {
    if let Kind::Suit(_) = kind { (place + 3 - kind.index()) % 4 } else { place }
}

/// The card ids of some cards in a game of this kind.
#[inline(always)]
pub(super) fn lay_out(kind: Kind, cards: CardSet) -> u32 {
    let mut ids = 0;
    for (place, suit) in SUITS.into_iter().enumerate() {
        // From the lowest bit: 7, 8, 9, T, J, Q, K, A.
        let ranks = u32::from(cards.ranks(suit) >> 5);
        ids |= if kind == Kind::Null {
            ranks << (8 * place)
        } else {
            let rest = ranks & 7 | ranks >> 2 & 0x18 | (ranks & 8) << 2 | ranks >> 1 & 0x40;
            rest << (7 * lane(kind, place)) | (ranks >> 4 & 1) << (28 + place)
        };
    }
    ids
}

#[inline(always)]
pub(super) fn card_id_of(kind: Kind, card: Card) -> u32 {
    top(lay_out(kind, CardSet::only(card)))
}

pub(super) fn card_at(kind: Kind, id: u32) -> Card {
    let id = id as usize % 32;
    let (place, rank) = match kind {
        Kind::Null => (id / 8, 7 + id as u8 % 8),
        _ if id >= 28 => (id - 28, 11),
        _ => ((id / 7 + 4 - lane(kind, 0)) % 4, [7, 8, 9, 12, 13, 10, 14][id % 7]),
    };
    Card::new(Rank::new(rank).unwrap_or(Rank::ACE), SUITS[place])
}

pub(super) fn cards_at(kind: Kind, cards: u32) -> CardSet {
    card_ids(cards).map(|id| card_at(kind, id)).collect()
}

/// The unbroken run of top trumps that the cards have, or as a negative number the run they lack.
#[inline(always)]
pub(super) fn matadors_at(family: Family, cards: u32) -> i8 {
    let most = family.trumps().count_ones();
    cards.leading_ones().min(most) as i8 - cards.leading_zeros().min(most) as i8
}

#[inline]
pub(super) fn matadors(kind: Kind, cards: CardSet) -> i8 {
    matadors_at(Family::of(kind), lay_out(kind, cards))
}

/// In null, the cards of one suit that `rivals` cannot force to take a trick: the k lowest are
/// among the 2k - 1 lowest in play (Kupferschmid, definition 11.1).
#[inline(always)]
pub(super) fn safe_cards(own: u32, rivals: u32) -> u32 {
    let mut safe = 0;
    for id in card_ids(own) {
        if (rivals & below(id)).count_ones() > u32::count_ones(safe) {
            break;
        }
        safe |= 1 << id;
    }
    safe
}

/// The cards of a null hand that are not safe, when the defenders may hold all but `discards`.
#[inline(always)]
pub(super) fn null_risks(hand: u32, discards: u32) -> u32 {
    let safe = |suit: &u32| safe_cards(hand & suit, suit & !(hand | discards));
    Family::Null.sides().iter().map(safe).fold(hand, |risks, safe| risks ^ safe)
}

#[cfg(test)]
mod tests {
    use ggzbot_core::BotRng;

    use super::*;
    use crate::{DECK, points};

    #[test]
    fn ids_keep_the_rules_of_their_cards() {
        for kind in Kind::ALL {
            let family = Family::of(kind);
            for card in DECK.iter() {
                let id = card_id_of(kind, card);
                assert_eq!(card_at(kind, id), card);
                assert_eq!(cards_at(kind, family.suit_of(id)), kind.suit_of(card));
                let beaters: CardSet =
                    DECK.iter().filter(|&other| kind.beats(other, card)).collect();
                assert_eq!(cards_at(kind, family.beaters(id)), beaters, "{kind} {card}");
                let worth = points(CardSet::only(card));
                assert!(kind == Kind::Null || POINTS[id as usize] == worth);
                assert!(kind == Kind::Null || points_of(1 << id) == u32::from(worth));
            }
        }
    }

    #[test]
    fn a_card_is_distinct_unless_an_equal_one_lies_next_below_it() {
        let mut rng = BotRng::seeded(1);
        for family in [Family::Suit, Family::Grand, Family::Null].repeat(2000) {
            let cards = (rng.bits() & rng.bits()) as u32;
            let rivals = (rng.bits() & rng.bits()) as u32 & !cards;
            let has_twin = |id: u32| {
                let lower = (cards | rivals) & family.suit_of(id) & below(id);
                let is_alike = POINTS[top(lower) as usize] == POINTS[id as usize];
                lower & cards > lower & rivals && (family == Family::Null || is_alike)
            };
            let expected = cards_where(cards, |id| !has_twin(id));
            assert_eq!(family.distinct(cards, rivals), expected, "{cards:x} {rivals:x}");
        }
    }
}
