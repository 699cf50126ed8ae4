//! A hand from the double deck.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::NotationError;
use ggzbot_core::cards::Card;
use ggzbot_formats::text::{join, serde_as_text};

use crate::order::{CLUB_QUEEN, Order};
use crate::pile::Pile;
use crate::{Contract, Rules};

/// Cards from the nines up, at most two of each. Its text form has spaces between them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Hand(
    /// In the normal order.
    pub(super) Pile,
);

impl Hand {
    /// All cards of a table.
    pub fn deck(rules: &Rules) -> Self {
        Self(Order::normal().deck(rules.nines))
    }

    /// `None` if a card is not of the game, or is there three times.
    pub fn of(cards: &[Card]) -> Option<Self> {
        cards.iter().try_fold(Self::default(), |hand, &card| hand.with(card))
    }

    fn with(self, card: Card) -> Option<Self> {
        let fits = !Self::only(card).is_empty() && self.copies(card) < 2;
        fits.then(|| Self(self.0 + Self::only(card).0))
    }

    /// The number of cards, twins included.
    pub fn len(self) -> usize {
        self.0.len() as usize
    }

    /// Whether it has no card.
    pub fn is_empty(self) -> bool {
        self.0 == Pile::EMPTY
    }

    /// How often it has a card.
    pub fn copies(self, card: Card) -> usize {
        self.0.count(Self::only(card).0.kinds()) as usize
    }

    /// The cards as a game ranks them, from the highest trump down.
    pub fn sorted(self, contract: Contract) -> Vec<Card> {
        let order = Order::of(contract, false);
        let mut cards: Vec<Card> = order.arrange(self.0).iter().map(|id| order.card(id)).collect();
        cards.reverse();
        cards
    }

    /// Empty for a card that Doppelkopf does not have.
    pub(super) fn only(card: Card) -> Self {
        Self(Order::normal().card_id(card).into_iter().collect())
    }

    pub(super) fn club_queens(self) -> u32 {
        self.0.copies(CLUB_QUEEN)
    }
}

/// Cards with spaces, dots or commas between them. A dash is none.
pub(super) fn cards(text: &str) -> impl Iterator<Item = Result<Card, NotationError>> {
    let is_in_deck = |card| !Hand::only(card).is_empty();
    Card::read_list(text, is_in_deck, "a card of Doppelkopf, such as CQ or H9")
}

impl FromStr for Hand {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        cards(text).try_fold(Self::default(), |hand, card| {
            let card = card?;
            let third = || NotationError::new(&card.to_string(), "possible a third time");
            hand.with(card).ok_or_else(third)
        })
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&join(self.sorted(Contract::Normal), " "))
    }
}

impl fmt::Debug for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

serde_as_text!(Hand);
