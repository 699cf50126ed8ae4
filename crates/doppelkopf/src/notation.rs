//! Actions and their text forms.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::NotationError;
use ggzbot_core::cards::Card;
use ggzbot_formats::text::serde_as_text;

use crate::{Announcement, Contract};

/// What a seat can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// `healthy`: makes no reservation.
    Healthy,
    /// A marriage or a solo. The others learn which only if it is played.
    Reserve(Contract),
    /// Re, Kontra or a denial, with every step before it.
    Announce(Announcement),
    /// `decline`: announces nothing out of turn. No other seat is told.
    Decline,
    /// A card.
    Play(Card),
}

impl Action {
    /// The reservation that asks for a game.
    pub(super) fn asking_for(contract: Contract) -> Self {
        if contract == Contract::Normal { Self::Healthy } else { Self::Reserve(contract) }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Healthy => f.pad("healthy"),
            Self::Reserve(contract) => contract.fmt(f),
            Self::Announce(announcement) => announcement.fmt(f),
            Self::Decline => f.pad("decline"),
            Self::Play(card) => card.fmt(f),
        }
    }
}

impl FromStr for Action {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let action = match text.trim().to_ascii_lowercase().as_str() {
            "healthy" => Ok(Self::Healthy),
            "decline" => Ok(Self::Decline),
            word => (word.parse().map(Self::Play))
                .or_else(|_| word.parse().map(Self::Announce))
                .or_else(|_| word.parse().map(Self::asking_for)),
        };
        let expected = "a card, an announcement, a solo, `marriage`, `healthy` or `decline`";
        action.map_err(|_| NotationError::new(text, expected))
    }
}

serde_as_text!(Action);
