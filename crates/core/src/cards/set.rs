//! Sets of cards in one machine word.

use std::str::FromStr;

use ggzbot_formats::text::serde_as_text;

use super::{Card, Rank, Suit};
use crate::NotationError;

/// Some cards of one deck. Its text form is the cards with spaces between them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CardSet(u64);

const ONE_SUIT: u64 = 0x7ffc;

impl CardSet {
    /// No card.
    pub const EMPTY: Self = Self(0);
    /// All 52 cards.
    pub const DECK: Self = Self(ONE_SUIT * 0x0001_0001_0001_0001);

    /// The 13 cards of a suit.
    #[inline]
    pub const fn suit(suit: Suit) -> Self {
        Self(ONE_SUIT << (suit as u32 * 16))
    }

    /// The four cards of a rank.
    #[inline]
    pub const fn of_rank(rank: Rank) -> Self {
        Self(0x0001_0001_0001_0001 << rank.number())
    }

    /// The cards of this rank and all higher ones.
    pub const fn from_rank(lowest: Rank) -> Self {
        Self((ONE_SUIT & !0 << lowest.number()) * 0x0001_0001_0001_0001)
    }

    /// One card.
    #[inline]
    pub const fn only(card: Card) -> Self {
        Self(1 << card.0)
    }

    /// Sixteen bits for each suit, of which a card has the one numbered like its rank.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`CardSet::bits`]. Bits that stand for no card are dropped.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits & Self::DECK.0)
    }

    /// A suit's cards in thirteen bits, the lowest for the two.
    #[inline]
    pub fn ranks(self, suit: Suit) -> u16 {
        (self.0 >> (suit as u32 * 16)) as u16 >> 2
    }

    /// The cards in groups of equal worth, rising: no card of `rivals` lies within a group.
    #[inline(always)]
    pub fn runs(self, rivals: Self) -> impl Iterator<Item = Self> {
        const SUIT_ENDS: u64 = 0x8000_8000_8000_8000;
        let (mut rest, walls) = (self.0, (rivals - self).0 | SUIT_ENDS);
        std::iter::from_fn(move || {
            let higher_walls = walls & (rest ^ rest.wrapping_neg());
            let run = rest & (higher_walls ^ higher_walls.wrapping_sub(1));
            rest -= run;
            (run != 0).then_some(Self(run))
        })
    }

    /// Those of a suit.
    #[inline]
    #[must_use]
    pub fn of(self, suit: Suit) -> Self {
        self & Self::suit(suit)
    }

    /// Those of the card's suit that outrank it.
    #[inline]
    #[must_use]
    pub fn above(self, card: Card) -> Self {
        Self(self.0 & (!1 << card.0)).of(card.suit())
    }

    /// Those of the card's suit that it outranks.
    #[inline]
    #[must_use]
    pub fn below(self, card: Card) -> Self {
        Self(self.0 & !(!0 << card.0)).of(card.suit())
    }

    /// Whether the card is in the set.
    #[inline]
    pub fn contains(self, card: Card) -> bool {
        self.0 >> card.0 & 1 == 1
    }

    /// How many cards there are.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no card.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The first card in the order of [`Card`].
    #[inline]
    pub fn lowest(self) -> Option<Card> {
        (self.0 != 0).then(|| Card(self.0.trailing_zeros() as u8))
    }

    /// The last card in the order of [`Card`].
    #[inline]
    pub fn highest(self) -> Option<Card> {
        self.0.checked_ilog2().map(|bit| Card(bit as u8))
    }

    /// The cards as players hold them: rising within each suit, with the colours alternating.
    pub fn as_held(self) -> impl Iterator<Item = Card> {
        let suits = [Suit::Diamonds, Suit::Clubs, Suit::Hearts, Suit::Spades];
        suits.into_iter().flat_map(move |suit| self.of(suit).iter())
    }

    /// Appends the cards, rising. It writes them several at a time, since a loop of unpredictable
    /// length costs more than the spare writes.
    #[inline]
    pub fn append_to<T>(self, into: &mut Vec<T>, wrap: impl Fn(Card) -> T) {
        const SPARE: Card = Card::new(Rank::ACE, Suit::Spades);
        let (mut bits, mut length) = (self.0, into.len());
        loop {
            into.extend((0..6).map(|_| {
                let card = Card((bits | Self::only(SPARE).0).trailing_zeros() as u8);
                (length, bits) = (length + usize::from(bits != 0), bits & bits.wrapping_sub(1));
                wrap(card)
            }));
            if bits == 0 {
                return into.truncate(length);
            }
        }
    }

    /// The cards, rising.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Card> + Clone {
        Cards(self)
    }
}

/// The cards of a [`CardSet`], rising.
#[derive(Clone, Debug)]
struct Cards(CardSet);

impl Iterator for Cards {
    type Item = Card;

    #[inline]
    fn next(&mut self) -> Option<Card> {
        let card = self.0.lowest()?;
        self.0.0 &= self.0.0 - 1;
        Some(card)
    }
}

impl DoubleEndedIterator for Cards {
    #[inline]
    fn next_back(&mut self) -> Option<Card> {
        let card = self.0.highest()?;
        self.0 -= CardSet::only(card);
        Some(card)
    }
}

crate::card_set_operators!(CardSet, Card);

impl FromStr for CardSet {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        text.split_whitespace().map(str::parse::<Card>).collect()
    }
}

serde_as_text!(CardSet);
