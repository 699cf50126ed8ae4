//! One card of the French deck.

use std::fmt;
use std::str::FromStr;

use ggzbot_formats::text::serde_as_text;

use crate::NotationError;

/// A suit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    /// `C`
    Clubs,
    /// `D`
    Diamonds,
    /// `H`
    Hearts,
    /// `S`
    Spades,
}

impl Suit {
    /// The four suits.
    pub const ALL: [Self; 4] = [Self::Clubs, Self::Diamonds, Self::Hearts, Self::Spades];

    fn letter(self) -> char {
        char::from(b"CDHS"[self as usize])
    }

    /// The suit of a black or white symbol.
    pub fn of_symbol(symbol: char) -> Option<Self> {
        let place = "♣♦♥♠♧♢♡♤".chars().position(|known| known == symbol)?;
        Some(Self::ALL[place % Self::ALL.len()])
    }
}

/// A rank from two up to the ace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(u8);

impl Rank {
    /// `7`
    pub const SEVEN: Self = Self(7);
    /// `9`
    pub const NINE: Self = Self(9);
    /// `T`
    pub const TEN: Self = Self(10);
    /// `J`
    pub const JACK: Self = Self(11);
    /// `Q`
    pub const QUEEN: Self = Self(12);
    /// `K`
    pub const KING: Self = Self(13);
    /// `A`
    pub const ACE: Self = Self(14);

    /// The ranks in text form, from the lowest.
    pub const LETTERS: &str = "23456789TJQKA";

    /// The rank with this number, from 2 to 14 for the ace.
    pub fn new(number: u8) -> Option<Self> {
        (2..=14).contains(&number).then_some(Self(number))
    }

    /// From 2 to 14 for the ace.
    #[inline]
    pub const fn number(self) -> u8 {
        self.0
    }
}

/// A card. Cards order by suit, then rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(pub(super) u8);

impl Card {
    /// The card of this rank and suit.
    #[inline]
    pub const fn new(rank: Rank, suit: Suit) -> Self {
        Self(suit as u8 * 16 + rank.0)
    }

    /// Its rank.
    #[inline]
    pub fn rank(self) -> Rank {
        Rank(self.0 % 16)
    }

    /// Its suit.
    #[inline]
    pub fn suit(self) -> Suit {
        match self.0 / 16 % 4 {
            0 => Suit::Clubs,
            1 => Suit::Diamonds,
            2 => Suit::Hearts,
            _ => Suit::Spades,
        }
    }

    /// Cards with spaces, dots, commas or semicolons between them, where a dash is none.
    /// `expected` describes the cards of the game's deck.
    pub fn read_list(
        text: &str,
        is_in_deck: fn(Self) -> bool,
        expected: &'static str,
    ) -> impl Iterator<Item = Result<Self, NotationError>> {
        let words = text.split(|letter: char| letter.is_whitespace() || ".,;".contains(letter));
        words.filter(|word| !matches!(*word, "" | "-" | "–" | "—")).map(move |word| {
            let card = word.parse().ok().filter(|&card| is_in_deck(card));
            card.ok_or_else(|| NotationError::new(word, expected))
        })
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rank = char::from(Rank::LETTERS.as_bytes()[usize::from(self.rank().0 - 2)]);
        write!(f, "{rank}{}", self.suit().letter())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Card {
    type Err = NotationError;

    /// Takes rank and suit in either order and either case, `10` for `T`, and a suit's symbol.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let read = |rank: char, suit: char| {
            let by_letter = Suit::ALL.into_iter().find(|known| known.letter() == suit);
            let suit = by_letter.or_else(|| Suit::of_symbol(suit))?;
            Some(Self::new(Rank(Rank::LETTERS.find(rank)? as u8 + 2), suit))
        };
        let plain = text.trim().to_ascii_uppercase().replace("10", "T");
        // Phones put a mark after a symbol, to have it drawn in colour.
        let mut letters = plain.chars().filter(|&letter| letter != '\u{fe0f}');
        match (letters.next(), letters.next(), letters.next()) {
            (Some(first), Some(second), None) => {
                read(first, second).or_else(|| read(second, first))
            }
            _ => None,
        }
        .ok_or_else(|| NotationError::new(text, "a card, such as TD or JC"))
    }
}

serde_as_text!(Card);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_reads_in_every_spelling() {
        for text in ["TD", "DT", "td", "10d", "D10", " Td ", "♦10", "T♢", "10♦\u{fe0f}"] {
            assert_eq!(text.parse(), Ok(Card::new(Rank::TEN, Suit::Diamonds)), "{text}");
        }
        for text in ["", "T", "1D", "TDX", "DD", "é♠"] {
            assert!(text.parse::<Card>().is_err(), "{text}");
        }
    }
}
