//! The 56 cards, and sets of them.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::NotationError;
use ggzbot_core::cards::Rank;
use ggzbot_formats::text::serde_as_text;
use serde::{Deserialize, Serialize};

/// The heights of the special cards, beside 2 to 14 for the ranks.
pub(super) const DOG: u8 = 0;
pub(super) const ACE: u8 = 14;
pub(super) const PHOENIX: u8 = 15;
pub(super) const DRAGON: u8 = 16;
pub(super) const HEIGHTS: usize = 17;

/// Red, green, blue and black (`S`, for swords).
const SUIT_LETTERS: &str = "RGBS";
const SPECIAL: [(Card, &str); 4] = [
    (Card::DOG, "dog"),
    (Card::MAH_JONG, "mahjong"),
    (Card::PHOENIX, "phoenix"),
    (Card::DRAGON, "dragon"),
];

/// A card, such as `TR` or `dragon`. Cards order from the dog up to the dragon.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    /// Hands the lead to the partner.
    pub const DOG: Self = Self(0);
    /// The one, which opens the round and allows a wish.
    pub const MAH_JONG: Self = Self(4);
    /// The wild card.
    pub const PHOENIX: Self = Self(60);
    /// The highest single.
    pub const DRAGON: Self = Self(61);

    /// Its rank; `None` for the four special cards.
    pub fn rank(self) -> Option<Rank> {
        Rank::new(self.0 / 4)
    }

    /// Four times its rank, plus its suit. The special cards are 0, 4, 60 and 61.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The card with this [number](Card::number).
    pub fn numbered(number: u8) -> Option<Self> {
        CardSet::DECK.iter().find(|card| card.0 == number)
    }

    #[inline(always)]
    pub(super) fn height(self) -> u8 {
        self.0 / 4 + u8::from(self == Self::DRAGON)
    }
}

/// The letter of a rank from 2 to 14.
pub(super) fn rank_letter(height: u8) -> char {
    let letter = Rank::LETTERS.as_bytes().get(usize::from(height.saturating_sub(2)));
    letter.map_or('?', |&letter| letter.into())
}

pub(super) fn read_rank(text: &str) -> Option<Rank> {
    let letter = text.to_ascii_uppercase().replace("10", "T");
    Rank::new(Rank::LETTERS.find(&letter).filter(|_| letter.len() == 1)? as u8 + 2)
}

pub(super) fn suited(rank: Rank, suit: &str) -> Option<Card> {
    let suit = SUIT_LETTERS.find(&suit.to_ascii_uppercase()).filter(|_| suit.len() == 1)?;
    Some(Card(4 * rank.number() + suit as u8))
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match SPECIAL.iter().find(|(card, _)| card == self) {
            Some((_, name)) => f.pad(name),
            None => {
                // An outside bot is sent thousands of cards for each exchange.
                let suit = SUIT_LETTERS.as_bytes()[usize::from(self.0 % 4)];
                let name = [rank_letter(self.height()) as u8, suit];
                f.write_str(str::from_utf8(&name).map_err(|_| fmt::Error)?)
            }
        }
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Card {
    type Err = NotationError;

    /// Takes rank and suit in either order and either case, and `10` for `T`.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let word = text.trim().replace("10", "T");
        let special = SPECIAL.iter().find(|(_, name)| name.eq_ignore_ascii_case(&word));
        let read = |rank, suit| suited(read_rank(rank)?, suit);
        let plain = || word.split_at_checked(1).and_then(|(a, b)| read(a, b).or(read(b, a)));
        let card = special.map(|&(card, _)| card).or_else(plain);
        card.ok_or_else(|| NotationError::new(text, "a card, such as TR, JS or dragon"))
    }
}

serde_as_text!(Card);

/// Some of the cards. Each height has four bits, one for each suit.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Card>", into = "Vec<Card>")]
pub struct CardSet(pub(super) u64);

impl CardSet {
    /// No card.
    pub const EMPTY: Self = Self(0);
    /// All 56.
    pub const DECK: Self = Self(0x3fff_ffff_ffff_ff11);
    /// Those that have a rank and a suit.
    pub(super) const SUITED: Self = Self(0x0fff_ffff_ffff_ff00);

    /// One card.
    #[inline(always)]
    pub const fn only(card: Card) -> Self {
        Self(1 << card.0)
    }

    /// The four cards of a rank from 2 to 14; none for any other number.
    #[inline(always)]
    pub(super) fn of_rank(height: u8) -> Self {
        Self(0xf << (4 * (height % 16))) & Self::SUITED
    }

    /// Whether the card is in the set.
    #[inline(always)]
    pub fn contains(self, card: Card) -> bool {
        self.0 >> card.0 & 1 == 1
    }

    /// The number of cards.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has no card.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The cards, rising.
    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = Card> + Clone {
        std::iter::from_fn(move || self.lowest().inspect(|_| self.0 &= self.0 - 1))
    }

    #[inline(always)]
    pub(super) fn lowest(self) -> Option<Card> {
        (self.0 != 0).then(|| Card(self.0.trailing_zeros() as u8))
    }

    #[inline(always)]
    pub(super) fn highest(self) -> Option<Card> {
        self.0.checked_ilog2().map(|place| Card(place as u8))
    }

    /// The cards that are higher than this.
    #[inline(always)]
    pub(super) fn above(self, height: u8) -> Self {
        match height {
            ..PHOENIX => Self(self.0 & !0xf << (4 * height)),
            PHOENIX => self & Self::only(Card::DRAGON),
            _ => Self::EMPTY,
        }
    }

    /// Fives count 5, tens and kings 10, the dragon 25 and the phoenix -25.
    #[inline(always)]
    pub fn points(self) -> i32 {
        let count = |cards: Self| (self & cards).len() as i32;
        let dragon_less_phoenix =
            i32::from(self.contains(Card::DRAGON)) - i32::from(self.contains(Card::PHOENIX));
        5 * count(Self::of_rank(5))
            + 10 * count(Self::of_rank(10) | Self::of_rank(13))
            + 25 * dragon_less_phoenix
    }

    /// The cards that are part of five or more in a row in one suit.
    #[inline(always)]
    pub(super) fn in_flushes(self) -> Self {
        let cards = (self & Self::SUITED).0;
        let starts = cards & cards >> 4 & cards >> 8 & cards >> 12 & cards >> 16;
        Self(starts | starts << 4 | starts << 8 | starts << 12 | starts << 16)
    }
}

ggzbot_core::card_set_operators!(CardSet, Card);

impl From<Vec<Card>> for CardSet {
    fn from(cards: Vec<Card>) -> Self {
        cards.into_iter().collect()
    }
}

impl From<CardSet> for Vec<Card> {
    fn from(cards: CardSet) -> Self {
        cards.iter().collect()
    }
}
