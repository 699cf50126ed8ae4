//! Actions and their text forms.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::cards::Rank;
use ggzbot_core::{NotationError, Seat};
use ggzbot_formats::text::serde_as_text;

use crate::card::{rank_letter, read_rank};
use crate::{Call, Card, Combination, Kind, SEATS};

/// What a seat can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// `decline`: lets a chance to call or to bomb go by. No other seat is told.
    Decline,
    /// `tichu` or `grand`.
    Call(Call),
    /// `give:` and the cards for the next seat, the partner and the seat before. It is sealed.
    Give([Card; 3]),
    /// A combination.
    Play(Combination),
    /// `pass`
    Pass,
    /// `wish:` and a rank or `none`.
    Wish(Option<Rank>),
    /// `award:` and the opponent who gets the dragon's trick.
    Award(Seat),
}

impl Action {
    pub(super) fn is_bomb(&self) -> bool {
        matches!(self, Self::Play(play) if play.kind() == Kind::Bomb)
    }

    /// Whether the two differ in their suits at most.
    pub(super) fn is_alike(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Play(own), Self::Play(other)) => own.is_alike(*other),
            (Self::Give(own), Self::Give(other)) => {
                own.map(Card::height) == other.map(Card::height)
            }
            _ => self == other,
        }
    }

    /// A turn counts as a play only if it had another play or a pass that is really different.
    pub(super) fn kind_among(&self, legal: &[Self]) -> &'static str {
        let is_rival = |other: &Self| !matches!(other, Self::Call(_)) && !other.is_alike(self);
        match self {
            _ if legal.contains(&Self::Call(Call::Grand)) => "grand",
            _ if legal.contains(&Self::Decline) => "out_of_turn",
            Self::Give(_) => "exchange",
            Self::Wish(_) => "wish",
            Self::Award(_) => "dragon",
            Self::Play(_) | Self::Pass if legal.iter().any(is_rival) => "play",
            _ => "other",
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decline => f.pad("decline"),
            Self::Call(Call::Tichu) => f.pad("tichu"),
            Self::Call(Call::Grand) => f.pad("grand"),
            Self::Give([next, partner, before]) => write!(f, "give:{next}.{partner}.{before}"),
            Self::Play(combination) => combination.fmt(f),
            Self::Pass => f.pad("pass"),
            Self::Wish(Some(rank)) => write!(f, "wish:{}", rank_letter(rank.number())),
            Self::Wish(None) => f.pad("wish:none"),
            Self::Award(seat) => write!(f, "award:{seat}"),
        }
    }
}

impl FromStr for Action {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let word = text.trim().to_ascii_lowercase();
        let (name, rest) = word.split_once(':').unwrap_or((&word, ""));
        let gifts = |list: &str| {
            let words = list.split(['.', ',', ' ']).filter(|word| !word.is_empty());
            words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        let action = match (name, rest.trim()) {
            ("decline", "") => Some(Self::Decline),
            ("tichu", "") => Some(Self::Call(Call::Tichu)),
            ("grand", "") => Some(Self::Call(Call::Grand)),
            ("pass", "") => Some(Self::Pass),
            ("give", cards) => gifts(cards).map(Self::Give),
            ("wish", "none") => Some(Self::Wish(None)),
            ("wish", rank) => read_rank(rank).map(Some).map(Self::Wish),
            ("award", seat) => {
                seat.parse().ok().and_then(|index| Seat::new(index, SEATS)).map(Self::Award)
            }
            _ => word.parse().ok().map(Self::Play),
        };
        let expected = "a combination, `pass`, `decline`, `tichu`, `grand`, `give:CARD.CARD.CARD`, \
            `wish:RANK` or `award:SEAT`";
        action.ok_or_else(|| NotationError::new(text, expected))
    }
}

serde_as_text!(Action);
