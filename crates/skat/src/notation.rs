//! Actions and their text forms.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::NotationError;
use ggzbot_core::cards::Card;
use ggzbot_formats::text::serde_as_text;

use crate::Contract;

/// What a seat can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A number from the [`LADDER`](super::LADDER).
    Bid(u16),
    /// `hold`: accepts the bid that was called.
    Hold,
    /// `pass`: leaves the auction.
    Pass,
    /// `pick_up`: takes the skat. Two discards follow.
    PickUp,
    /// `discard:` and a card: lays it in the skat. No other seat is told.
    Discard(Card),
    /// A game. Before picking up it must be a hand game.
    Declare(Contract),
    /// A card.
    Play(Card),
}

impl Action {
    /// The card, if it is played.
    #[inline]
    pub(super) fn card(self) -> Option<Card> {
        if let Self::Play(card) = self { Some(card) } else { None }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bid(bid) => bid.fmt(f),
            Self::Hold => f.pad("hold"),
            Self::Pass => f.pad("pass"),
            Self::PickUp => f.pad("pick_up"),
            Self::Discard(card) => write!(f, "discard:{card}"),
            Self::Declare(contract) => contract.fmt(f),
            Self::Play(card) => card.fmt(f),
        }
    }
}

impl FromStr for Action {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let word = text.trim().to_ascii_lowercase();
        let action = match (word.as_str(), word.strip_prefix("discard:")) {
            ("hold", _) => Ok(Self::Hold),
            ("pass", _) => Ok(Self::Pass),
            ("pick_up", _) => Ok(Self::PickUp),
            (_, Some(card)) => card.parse().map(Self::Discard),
            _ => (word.parse().map(Self::Bid))
                .or_else(|_| word.parse().map(Self::Play))
                .or_else(|_| word.parse().map(Self::Declare)),
        };
        let expected = "a bid, a card, a game, `hold`, `pass`, `pick_up` or `discard:CARD`";
        action.map_err(|_| NotationError::new(text, expected))
    }
}

serde_as_text!(Action);
