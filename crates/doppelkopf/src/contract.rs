//! The kinds of game, the parties and what they announce.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::NotationError;
use ggzbot_formats::text::serde_as_text;
use serde::{Deserialize, Serialize};

/// What is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contract {
    /// `normal`: the holders of the queens of clubs are Re. It may be a silent marriage.
    Normal,
    /// `marriage`: the holder of both queens of clubs looks for a partner.
    Marriage,
    /// `solo-clubs`
    ClubsSolo,
    /// `solo-spades`
    SpadesSolo,
    /// `solo-hearts`
    HeartsSolo,
    /// `solo-diamonds`
    DiamondsSolo,
    /// `solo-queens`
    QueensSolo,
    /// `solo-jacks`
    JacksSolo,
    /// `solo-aces`: no trumps.
    AcesSolo,
}

impl Contract {
    /// Every game. The solos come last.
    pub const ALL: &[Self] = &[
        Self::Normal,
        Self::Marriage,
        Self::ClubsSolo,
        Self::SpadesSolo,
        Self::HeartsSolo,
        Self::DiamondsSolo,
        Self::QueensSolo,
        Self::JacksSolo,
        Self::AcesSolo,
    ];

    const NAMES: [&str; 9] = [
        "normal",
        "marriage",
        "solo-clubs",
        "solo-spades",
        "solo-hearts",
        "solo-diamonds",
        "solo-queens",
        "solo-jacks",
        "solo-aces",
    ];

    /// Whether it is declared as a solo.
    #[inline]
    pub fn is_solo(self) -> bool {
        !matches!(self, Self::Normal | Self::Marriage)
    }

    /// Whether a suit and the tens of hearts are among its trumps.
    #[inline]
    pub(super) fn has_trump_suit(self) -> bool {
        !matches!(self, Self::QueensSolo | Self::JacksSolo | Self::AcesSolo)
    }
}

impl fmt::Display for Contract {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for Contract {
    type Err = NotationError;

    /// A solo may also be written as `hearts solo`, `solo_hearts` or `hearts`.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let words = text.trim().to_ascii_lowercase().replace([' ', '_'], "-");
        let solo = words.strip_prefix("solo-").or(words.strip_suffix("-solo")).unwrap_or(&words);
        let is_named = |name: &str| name == words || name.strip_prefix("solo-") == Some(solo);
        let place = Self::NAMES.into_iter().position(is_named);
        let expected = "a game: normal, marriage, or solo- with a suit, queens, jacks or aces";
        place.map(|place| Self::ALL[place]).ok_or_else(|| NotationError::new(text, expected))
    }
}

serde_as_text!(Contract);

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Party {
    /// The queens of clubs, a marriage or a soloist.
    Re,
    /// The others.
    Kontra,
}

impl Party {
    /// Re, then Kontra.
    pub const BOTH: [Self; 2] = [Self::Re, Self::Kontra];

    #[inline(always)]
    pub(super) fn of(is_re: bool) -> Self {
        if is_re { Self::Re } else { Self::Kontra }
    }

    /// Its opponents.
    #[inline(always)]
    #[must_use]
    pub fn other(self) -> Self {
        Self::of(self == Self::Kontra)
    }
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Re", "Kontra"][*self as usize])
    }
}

/// A party's claim to win, or to hold the others under some eyes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Announcement {
    /// `re`
    Re,
    /// `kontra`
    Kontra,
    /// `no90`
    No90,
    /// `no60`
    No60,
    /// `no30`
    No30,
    /// `schwarz`: the others take no trick.
    Schwarz,
}

/// The level of Re and Kontra. Each denial is one higher than the last.
pub(super) const OPENING: u8 = 1;
pub(super) const SCHWARZ: u8 = 5;

impl Announcement {
    /// Re and Kontra, then the denials in their order.
    pub const ALL: [Self; 6] =
        [Self::Re, Self::Kontra, Self::No90, Self::No60, Self::No30, Self::Schwarz];
    const NAMES: [&str; 6] = ["re", "kontra", "no90", "no60", "no30", "schwarz"];

    pub(super) fn new(party: Party, level: u8) -> Self {
        Self::ALL[if level <= OPENING { party as usize } else { level.min(SCHWARZ).into() }]
    }

    pub(super) fn level(self) -> u8 {
        (self as u8).max(OPENING)
    }
}

impl fmt::Display for Announcement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for Announcement {
    type Err = NotationError;

    /// A denial may also be written as `no 90` or `90`.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let word = text.to_ascii_lowercase().replace([' ', '_', '-'], "");
        let is_named = |name: &str| name == word || name.strip_prefix("no") == Some(&word);
        let place = Self::NAMES.into_iter().position(is_named);
        let expected = "an announcement: re, kontra, no90, no60, no30 or schwarz";
        place.map(|place| Self::ALL[place]).ok_or_else(|| NotationError::new(text, expected))
    }
}

serde_as_text!(Announcement);
