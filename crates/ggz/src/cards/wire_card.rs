//! Cards and bids as they travel.

use std::fmt;

use bytes::BufMut;
use ggzbot_core::cards::{Card, Rank, Suit};
use nom::Parser;
use nom::number::streaming::i8 as byte;

use crate::fields::Parsed;
/// The suit of a bid that has none.
pub const NO_SUIT: i8 = -2;

/// A card as it travels: face, suit and deck.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WireCard(pub [i8; 3]);

impl WireCard {
    /// A card that lies face down.
    pub const HIDDEN: Self = Self([-1, -1, 0]);
    /// An empty place.
    pub const NONE: Self = Self([-1, -1, -1]);

    /// The card, unless it is hidden, missing or not of the French deck.
    pub fn card(self) -> Option<Card> {
        let [face, suit, _] = self.0;
        let suit = *Suit::ALL.get(usize::try_from(suit).ok()?)?;
        Some(Card::new(Rank::new(face.try_into().ok()?)?, suit))
    }

    /// Reads its three bytes.
    pub fn parse(input: &[u8]) -> Parsed<'_, Self> {
        (byte, byte, byte).map(|fields| Self(fields.into())).parse(input)
    }

    /// Appends its three bytes.
    pub fn put(bytes: &mut Vec<u8>, card: &Self) {
        card.0.iter().for_each(|&field| bytes.put_i8(field));
    }
}

impl fmt::Debug for WireCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.card() {
            Some(card) => write!(f, "{card}"),
            None if *self == Self::HIDDEN => f.write_str("??"),
            None if *self == Self::NONE => f.write_str("--"),
            None => write!(f, "{:?}", self.0),
        }
    }
}

impl From<Card> for WireCard {
    fn from(card: Card) -> Self {
        Self([card.rank().number() as i8, card.suit() as i8, 0])
    }
}

/// A bid as it travels: value, suit, kind and a spare byte.
pub type WireBid = [i8; 4];
