//! What may be played together, and what beats what.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::NotationError;
use ggzbot_core::cards::Rank;
use ggzbot_formats::text::{join, serde_as_text};

use crate::card::{ACE, DOG, DRAGON, PHOENIX, rank_letter, read_rank};
use crate::counts::{Counts, heights, mask_of, span};
use crate::{Card, CardSet};

/// The kinds of combination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Any one card.
    Single,
    /// Two of a rank.
    Pair,
    /// Three of a rank.
    Triple,
    /// A triple, which ranks it, and a pair.
    FullHouse,
    /// Two or more pairs of adjacent ranks.
    Stairs,
    /// Five or more ranks in a row.
    Straight,
    /// Four of a rank, or a straight in one suit.
    Bomb,
}

/// All that decides whether one combination beats another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub kind: Kind,
    pub length: u8,
    /// Of the highest card, or of a full house's triple.
    pub height: u8,
}

impl Shape {
    #[inline(always)]
    pub(super) fn beats(self, other: Self) -> bool {
        match (self.kind, other.kind) {
            (Kind::Bomb, Kind::Bomb) => (self.length, self.height) > (other.length, other.height),
            (Kind::Bomb, _) => true,
            _ => self.is_like(other) && self.height > other.height,
        }
    }

    #[inline(always)]
    pub(super) fn is_like(self, other: Self) -> bool {
        self.kind == other.kind && self.length == other.length
    }

    #[inline(always)]
    pub(super) fn is_dog(self) -> bool {
        self.height == DOG
    }

    #[inline(always)]
    pub(super) fn is_dragon(self) -> bool {
        self.height == DRAGON
    }

    /// What it counts as once it lies on `top`. A lone phoenix is half a rank above the last
    /// single, or 1.5, so the same cards beat it as beat that.
    #[inline(always)]
    pub(super) fn upon(self, top: Option<Self>) -> Self {
        match self.height {
            PHOENIX => Self { height: top.map_or(1, |top| top.height), ..self },
            _ => self,
        }
    }
}

/// Cards that may be played together, such as `5R.5G` or `3R.4G.phoenix=5.6B.7B`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Combination {
    pub(super) cards: CardSet,
    pub(super) shape: Shape,
    /// The rank that the phoenix stands for; 0 if it is absent or alone.
    pub(super) wild: u8,
}

impl Combination {
    /// `phoenix` is the rank that it stands for, and is given only when it is one of several cards.
    pub fn new(cards: CardSet, phoenix: Option<Rank>) -> Option<Self> {
        let (length, wild) = (cards.len() as u8, phoenix.map_or(0, Rank::number));
        if phoenix.is_some() != (length > 1 && cards.contains(Card::PHOENIX)) {
            return None;
        } else if length <= 1 {
            return cards.lowest().map(Self::single);
        } else if cards.contains(Card::DOG) || cards.contains(Card::DRAGON) {
            return None;
        }
        let counts = Counts(Counts::of(cards).0 + phoenix.map_or(0, |_| mask_of(wild)));
        let [ones, twos, threes] = [1, 2, 3].map(|count| counts.at_least(count));
        let (ranks, low) = (ones.count_ones() as u8, heights(ones).next()?);
        let is_run = ones == span(low, ranks);
        let kind = match (ranks, length) {
            (1, 2) => Kind::Pair,
            (1, 3) => Kind::Triple,
            (1, 4) if wild == 0 => Kind::Bomb,
            (2, 5) if ones == twos => Kind::FullHouse,
            (2.., _) if is_run && ones == twos && threes == 0 => Kind::Stairs,
            (5.., _) if is_run && twos == 0 && is_one_suit(cards) => Kind::Bomb,
            (5.., _) if is_run && twos == 0 => Kind::Straight,
            _ => return None,
        };
        let height = heights(if kind == Kind::FullHouse { threes } else { ones }).last()?;
        Some(Self { cards, shape: Shape { kind, length, height }, wild })
    }

    /// Every way to read the cards, from the lowest rank for the phoenix.
    pub(super) fn readings(cards: CardSet) -> impl Iterator<Item = Self> {
        (1..=ACE).filter_map(move |height| Self::new(cards, Rank::new(height)))
    }

    #[inline(always)]
    pub(super) fn single(card: Card) -> Self {
        let shape = Shape { kind: Kind::Single, length: 1, height: card.height() };
        Self { cards: CardSet::only(card), shape, wild: 0 }
    }

    /// Its cards.
    pub fn cards(self) -> CardSet {
        self.cards
    }

    /// The rank that the phoenix stands for among other cards.
    pub fn phoenix(self) -> Option<Rank> {
        Rank::new(self.wild)
    }

    /// Its cards, rising, with the phoenix in the place of the rank that it stands for.
    pub(super) fn in_order(self) -> Vec<Card> {
        let wild = self.phoenix().map(Rank::number);
        let mut cards: Vec<Card> = self.cards.iter().collect();
        cards.sort_by_key(|&card| wild.filter(|_| card == Card::PHOENIX).unwrap_or(card.height()));
        cards
    }

    /// Its kind.
    pub fn kind(self) -> Kind {
        self.shape.kind
    }

    /// Whether the two differ in their suits at most.
    #[inline(always)]
    pub(super) fn is_alike(self, other: Self) -> bool {
        self.shape == other.shape && Counts::of(self.cards) == Counts::of(other.cards)
    }
}

#[inline(always)]
pub(super) fn is_one_suit(cards: CardSet) -> bool {
    let suit = 0x1111_1111_1111_1111 << (cards.0.trailing_zeros() % 4);
    cards.0 & suit & CardSet::SUITED.0 == cards.0
}

impl fmt::Display for Combination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_wild = |card: Card| card == Card::PHOENIX && self.wild > 0;

        let name = |card| match is_wild(card) {
            true => format!("{card}={}", rank_letter(self.wild)),
            false => card.to_string(),
        };
        f.pad(&join(self.in_order().into_iter().map(name), "."))
    }
}

impl fmt::Debug for Combination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Combination {
    type Err = NotationError;

    /// Takes dots, commas or spaces between the cards. A phoenix with no rank gets the highest.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let refusal = || NotationError::new(text, "a combination");
        let (mut cards, mut phoenix) = (CardSet::EMPTY, None);
        for word in text.split(['.', ',', ' ']).filter(|word| !word.is_empty()) {
            let (name, rank) =
                word.split_once('=').map_or((word, None), |parts| (parts.0, Some(parts.1)));
            let card: Card = name.parse()?;
            if cards.contains(card) || rank.is_some() && card != Card::PHOENIX {
                return Err(refusal());
            }
            cards |= CardSet::only(card);
            phoenix = rank.map(|rank| read_rank(rank).ok_or_else(refusal)).transpose()?.or(phoenix);
        }
        match phoenix {
            Some(_) => Self::new(cards, phoenix),
            None => Self::readings(cards).last(),
        }
        .ok_or_else(refusal)
    }
}

serde_as_text!(Combination);
