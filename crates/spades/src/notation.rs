//! Actions and their text forms.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::NotationError;
use ggzbot_core::cards::Card;
use ggzbot_formats::text::serde_as_text;

use crate::TRICKS;

/// A player's bid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bid {
    /// `0` to `13`. A bid of 0 is not nil.
    Tricks(u8),
    /// `nil`: a promise to take no trick.
    Nil,
    /// `blind_nil`: the same, made before looking at the cards.
    BlindNil,
}

impl Bid {
    /// What the bid adds to its team's contract.
    #[inline]
    pub fn tricks(self) -> u8 {
        match self {
            Self::Tricks(count) => count.min(TRICKS),
            Self::Nil | Self::BlindNil => 0,
        }
    }

    /// Whether it is a nil of either kind.
    #[inline]
    pub fn is_nil(self) -> bool {
        matches!(self, Self::Nil | Self::BlindNil)
    }
}

/// What a seat can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// `look`: gives up blind nil and picks up the cards.
    Look,
    /// A bid.
    Bid(Bid),
    /// A card.
    Play(Card),
}

impl Action {
    /// The card, if it is one.
    #[inline]
    pub fn card(self) -> Option<Card> {
        match self {
            Self::Play(card) => Some(card),
            Self::Look | Self::Bid(_) => None,
        }
    }
}

impl fmt::Display for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tricks(count) => count.fmt(f),
            Self::Nil => f.pad("nil"),
            Self::BlindNil => f.pad("blind_nil"),
        }
    }
}

impl FromStr for Bid {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "nil" => Ok(Self::Nil),
            "blind_nil" => Ok(Self::BlindNil),
            number => (number.parse().ok().filter(|&count| count <= TRICKS).map(Self::Tricks))
                .ok_or_else(|| NotationError::new(text, "a bid: 0 to 13, nil or blind_nil")),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Look => f.write_str("look"),
            Self::Bid(bid) => bid.fmt(f),
            Self::Play(card) => card.fmt(f),
        }
    }
}

impl FromStr for Action {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        if text.trim().eq_ignore_ascii_case("look") {
            return Ok(Self::Look);
        }
        (text.parse().map(Self::Play).or_else(|_| text.parse().map(Self::Bid)))
            .map_err(|_| NotationError::new(text, "a card, a bid or `look`"))
    }
}

serde_as_text!(Bid);
serde_as_text!(Action);
