//! Cards as bits in the order of one game, so that a higher bit of a suit takes the trick.
//!
//! In null each suit has a lane of eight bits. Otherwise each has seven, the trump suit has the
//! last lane, and the jacks lie above it. A card's id is its place.

pub(super) use ggzbot_core::cards::card_ids;
use ggzbot_core::cards::{Card, CardSet, Rank};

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
    let (mut points, mut card_id) = ([2; 32], 0);
    while card_id < 28 {
        points[card_id] = [0, 0, 0, 3, 4, 10, 11][card_id % 7];
        card_id += 1;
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
pub(super) fn above(card_id: u32) -> u32 {
    !1 << (card_id % 32)
}

/// Every id under this one.
#[inline(always)]
pub(super) fn below(card_id: u32) -> u32 {
    !(!0 << (card_id % 32))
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
    pub(super) fn suit_of(self, card_id: u32) -> u32 {
        const fn table(family: Family) -> [u32; 32] {
            let (mut suits, mut card_id) = ([family.trumps(); 32], 0);
            let width = family.sides()[0].count_ones() as usize;
            while card_id / width < family.sides().len() {
                suits[card_id] = family.sides()[card_id / width];
                card_id += 1;
            }
            suits
        }
        const TABLES: &[[u32; 32]; 3] =
            &[table(Family::Suit), table(Family::Grand), table(Family::Null)];
        TABLES[self as usize][card_id as usize % 32]
    }

    /// The cards that take a trick which this one holds.
    #[inline(always)]
    pub(super) fn beaters(self, card_id: u32) -> u32 {
        (self.suit_of(card_id) | self.trumps()) & above(card_id)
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
    let mut card_ids = 0;
    for (place, suit) in SUITS.into_iter().enumerate() {
        // From the lowest bit: 7, 8, 9, T, J, Q, K, A.
        let ranks = u32::from(cards.ranks(suit) >> 5);
        card_ids |= if kind == Kind::Null {
            ranks << (8 * place)
        } else {
            let rest = ranks & 7 | ranks >> 2 & 0x18 | (ranks & 8) << 2 | ranks >> 1 & 0x40;
            rest << (7 * lane(kind, place)) | (ranks >> 4 & 1) << (28 + place)
        };
    }
    card_ids
}

#[inline(always)]
pub(super) fn card_id_of(kind: Kind, card: Card) -> u32 {
    top(lay_out(kind, CardSet::only(card)))
}

pub(super) fn card_at(kind: Kind, card_id: u32) -> Card {
    let card_id = card_id as usize % 32;
    let (place, rank) = match kind {
        Kind::Null => (card_id / 8, 7 + card_id as u8 % 8),
        _ if card_id >= 28 => (card_id - 28, 11),
        _ => ((card_id / 7 + 4 - lane(kind, 0)) % 4, [7, 8, 9, 12, 13, 10, 14][card_id % 7]),
    };
    Card::new(Rank::new(rank).unwrap_or(Rank::ACE), SUITS[place])
}

pub(super) fn cards_at(kind: Kind, cards: u32) -> CardSet {
    card_ids(cards).map(|card_id| card_at(kind, card_id)).collect()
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
    for card_id in card_ids(own) {
        if (rivals & below(card_id)).count_ones() > u32::count_ones(safe) {
            break;
        }
        safe |= 1 << card_id;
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
    use ggzbot_core::{BotRng, Seed};

    use super::*;
    use crate::{DECK, points};

    #[test]
    fn ids_keep_the_rules_of_their_cards() {
        for kind in Kind::ALL {
            let family = Family::of(kind);
            for card in DECK.iter() {
                let card_id = card_id_of(kind, card);
                assert_eq!(card_at(kind, card_id), card);
                assert_eq!(cards_at(kind, family.suit_of(card_id)), kind.suit_of(card));
                let beaters: CardSet =
                    DECK.iter().filter(|&other| kind.beats(other, card)).collect();
                assert_eq!(cards_at(kind, family.beaters(card_id)), beaters, "{kind} {card}");
                let worth = points(CardSet::only(card));
                assert!(kind == Kind::Null || POINTS[card_id as usize] == worth);
                assert!(kind == Kind::Null || points_of(1 << card_id) == u32::from(worth));
            }
        }
    }

    #[test]
    fn a_card_is_distinct_unless_an_equal_one_lies_next_below_it() {
        let mut rng = BotRng::new(Seed::new(1));
        for family in [Family::Suit, Family::Grand, Family::Null].repeat(2000) {
            let cards = (rng.bits() & rng.bits()) as u32;
            let rivals = (rng.bits() & rng.bits()) as u32 & !cards;
            let has_twin = |&card_id: &u32| {
                let lower = (cards | rivals) & family.suit_of(card_id) & below(card_id);
                let is_alike = POINTS[top(lower) as usize] == POINTS[card_id as usize];
                lower & cards > lower & rivals && (family == Family::Null || is_alike)
            };
            let expected = card_ids(cards)
                .filter(|card_id| !has_twin(card_id))
                .fold(0, |all, card_id| all | 1 << card_id);
            assert_eq!(family.distinct(cards, rivals), expected, "{cards:x} {rivals:x}");
        }
    }
}
