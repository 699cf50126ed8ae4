//! The hand classes of Vonderheidt (2007), chapter 4.

use ggzbot_core::cards::{CardSet, Suit};

/// The honours by which the `table` strategy tells hands apart. Lower cards are only counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Ace,
    King,
    Queen,
    /// Down to the queen, and the jack of spades.
    SpadeJack,
    Jack,
}

impl Detail {
    /// With their names in options, coarsest first.
    pub(crate) const ALL: [(&str, Self); 5] = [
        ("a", Self::Ace),
        ("ak", Self::King),
        ("akq", Self::Queen),
        ("akq+sj", Self::SpadeJack),
        ("akqj", Self::Jack),
    ];

    /// The bits of a suit's byte that are kept: for spades, and for the other suits.
    fn honours(self) -> (u8, u8) {
        match self {
            Self::Ace => (0x80, 0x80),
            Self::King => (0xc0, 0xc0),
            Self::Queen => (0xe0, 0xe0),
            Self::SpadeJack => (0xf0, 0xe0),
            Self::Jack => (0xf0, 0xf0),
        }
    }
}

/// A byte for each suit: a bit each for ace, king, queen and jack, then the number of other cards.
/// Spades come first. The side suits are sorted, since their names do not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Class(pub(super) u32);

impl Class {
    /// The hand's class at the finest level.
    #[inline]
    pub(crate) fn of(hand: CardSet) -> Self {
        Self::sorted([Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs].map(|suit| {
            let ranks = hand.ranks(suit);
            ((ranks >> 9) as u8) << 4 | (ranks & 0x1ff).count_ones() as u8
        }))
    }

    /// The class that takes this one in at a coarser level.
    #[inline]
    pub(crate) fn at(self, detail: Detail) -> Self {
        let blur = |suit: u8, kept: u8| {
            (suit & (kept | 0x0f)).saturating_add((suit & 0xf0 & !kept).count_ones() as u8)
        };
        let ((trump, side), [spades, a, b, c]) = (detail.honours(), self.suits());
        Self::sorted([blur(spades, trump), blur(a, side), blur(b, side), blur(c, side)])
    }

    #[inline]
    pub(super) fn suits(self) -> [u8; 4] {
        self.0.to_be_bytes()
    }

    #[inline]
    fn sorted(mut suits: [u8; 4]) -> Self {
        suits[1..].sort_unstable_by(|a, b| b.cmp(a));
        Self(u32::from_be_bytes(suits))
    }
}

#[cfg(test)]
mod tests {
    use foldhash::HashSet;
    use ggzbot_core::cards::{Card, Rank};

    use super::*;

    /// Every choice of honours in a suit, with every number of small cards.
    fn holdings(suit: Suit) -> Vec<CardSet> {
        let card = move |rank| Card::new(Rank::new(rank).unwrap(), suit);
        let holding = |(honours, small): (u8, u8)| {
            let honours = (11..=14).filter(|rank| honours >> (rank - 11) & 1 == 1);
            honours.chain(2..2 + small).map(card).collect()
        };
        let counts = (0..16).flat_map(|honours| (0..=9).map(move |small| (honours, small)));
        counts.map(holding).collect()
    }

    #[test]
    fn the_classes_number_as_in_table_4_3_of_the_paper() {
        let [clubs, diamonds, hearts, spades] = Suit::ALL.map(holdings);
        let spades: Vec<Vec<_>> =
            (0..=13).map(|n| spades.iter().filter(|cards| cards.len() == n).collect()).collect();
        let mut finest = HashSet::default();
        for &club in &clubs {
            for &diamond in &diamonds {
                for sides in hearts.iter().map(|&heart| club | diamond | heart) {
                    let Some(missing) = 13usize.checked_sub(sides.len()) else { continue };
                    finest.extend(spades[missing].iter().map(|&&trumps| Class::of(sides | trumps)));
                }
            }
        }
        let count =
            |detail| finest.iter().map(|class| class.at(detail)).collect::<HashSet<_>>().len();
        let counts = Detail::ALL.map(|(_, detail)| count(detail));
        assert_eq!(counts, [1_162, 10_849, 96_521, 166_293, 791_678]);
    }

    #[test]
    fn a_level_sees_only_its_honours() {
        let class = |hand: &str, detail| Class::of(hand.parse().unwrap()).at(detail);
        let differ = |a, b| Detail::ALL.map(|(_, detail)| class(a, detail) != class(b, detail));
        assert_eq!(differ("JS 2H", "3S 2H"), [false, false, false, true, true]);
        assert_eq!(differ("2S JH", "2S 3H"), [false, false, false, false, true]);
        assert_eq!(differ("KH 2C", "3H 2C"), [false, true, true, true, true]);
        assert_eq!(differ("AH 2C 3C", "AD 9H TH"), [false; 5]);
        assert_eq!(differ("AH 2S", "AS 2H"), [true; 5]);
    }
}
