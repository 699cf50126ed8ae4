//! The trumps of a bridge contract. The solver knows only spades, so the trumps swap with them.

use ggzbot_core::NotationError;
use ggzbot_core::cards::{Card, Suit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strain {
    Trumps(Suit),
    NoTrump,
}

impl Strain {
    pub(super) const SPADES: Self = Self::Trumps(Suit::Spades);

    /// From a suit, such as `H` or `hearts`, or `NT`.
    pub(super) fn read(text: &str) -> Result<Self, NotationError> {
        let word = text.to_lowercase().replace([' ', '-', '_', '\u{fe0f}'], "");
        let names = ["clubs", "diamonds", "hearts", "spades"].into_iter().zip(Suit::ALL);
        let named = names.filter(|(name, _)| !word.is_empty() && name.starts_with(&word));
        let suit = named.map(|(_, suit)| suit).next();
        match suit.or_else(|| Suit::of_symbol(word.parse().ok()?)) {
            Some(suit) => Ok(Self::Trumps(suit)),
            None if ["n", "nt", "sa", "notrump", "notrumps", "none"].contains(&&*word) => {
                Ok(Self::NoTrump)
            }
            None => Err(NotationError::new(text, "trumps: S, H, D, C or NT")),
        }
    }

    /// From a contract such as `3NT` or `4HX`. A deal that was passed out has none.
    pub(super) fn of_contract(text: &str) -> Result<Option<Self>, NotationError> {
        if ["pass", "ap", "-"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Ok(None);
        }
        let rest = text.strip_prefix(|letter| ('1'..='7').contains(&letter)).unwrap_or(text);
        // A result such as `+1` or `=` may follow.
        let rest = rest.split(['+', '=']).next().unwrap_or_default();
        let rest = rest.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '-');
        let strain = Self::read(rest.trim_end_matches(['X', 'x', 'R', '*', ' ']));
        strain.map(Some).map_err(|_| NotationError::new(text, "a contract, such as 4H or 3NT"))
    }

    /// Swaps the trump suit with spades, and so also back.
    pub(super) fn swap(self, card: Card) -> Card {
        let suit = match (self, card.suit()) {
            (Self::Trumps(trumps), Suit::Spades) => trumps,
            (Self::Trumps(trumps), own) if own == trumps => Suit::Spades,
            (_, own) => own,
        };
        Card::new(card.rank(), suit)
    }
}
