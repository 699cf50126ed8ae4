//! The bidding nets of Vonderheidt (2007), chapter 5.

use arrayvec::ArrayVec;
use ggzbot_ai::model::Model;
use ggzbot_core::cards::{CardSet, Suit};
use serde::{Deserialize, Serialize};

use super::Class;
use super::perceptron::{Output, Perceptron};

/// How a hand is shown to a net. Spades come first, and the side suits are sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// For each suit the ace, king, queen and jack, and the number of other cards.
    Honours,
    /// Every card.
    Cards,
}

impl Encoding {
    /// With their names in options, which are the paper's.
    pub(crate) const ALL: [(&str, Self); 2] = [("akqj", Self::Honours), ("sorted", Self::Cards)];

    pub(crate) fn inputs(self) -> usize {
        match self {
            Self::Honours => 20,
            Self::Cards => 52,
        }
    }

    /// The inputs that may be other than 0, by their place.
    #[inline]
    pub(crate) fn encode(self, hand: CardSet) -> ArrayVec<(usize, f32), 52> {
        let mut inputs = ArrayVec::new();
        let mut set = |first: usize, mut bits: u16| {
            while bits != 0 {
                inputs.push((first + bits.trailing_zeros() as usize, 1.0));
                bits &= bits - 1;
            }
        };
        match self {
            Self::Honours => {
                let suits = Class::of(hand).suits().into_iter().enumerate();
                suits.clone().for_each(|(index, suit)| set(5 * index, u16::from(suit >> 4)));
                inputs
                    .extend(suits.map(|(index, suit)| (5 * index + 4, f32::from(suit & 15) / 3.0)));
            }
            Self::Cards => {
                let order = [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs];
                let mut suits = order.map(|suit| hand.ranks(suit));
                suits[1..].sort_unstable_by_key(|&ranks| (ranks.count_ones(), ranks));
                suits.into_iter().enumerate().for_each(|(index, ranks)| set(13 * index, ranks));
            }
        }
        inputs
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Nets {
    /// A hand's tricks, by encoding.
    pub tricks: [Perceptron; 2],
    /// Its chance of making a nil, from every card.
    pub nil: Perceptron,
}

impl Nets {
    #[inline]
    pub(crate) fn tricks(&self, encoding: Encoding, hand: CardSet) -> f32 {
        self.tricks[encoding as usize].evaluate(&encoding.encode(hand))
    }

    #[inline]
    pub(crate) fn nil_chance(&self, hand: CardSet) -> f32 {
        self.nil.evaluate(&Encoding::Cards.encode(hand))
    }
}

impl Model for Nets {
    const KIND: &'static str = "spades/net";

    fn is_sound(&self) -> bool {
        let fits = |(_, encoding): (_, Encoding)| {
            self.tricks[encoding as usize].fits(encoding.inputs(), Output::Number)
        };
        Encoding::ALL.into_iter().all(fits)
            && self.nil.fits(Encoding::Cards.inputs(), Output::Chance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn side_suits_have_no_names_and_only_one_encoding_sees_small_cards() {
        let same = |a: &str, b: &str| {
            Encoding::ALL.map(|(_, encoding)| {
                encoding.encode(a.parse().unwrap()) == encoding.encode(b.parse().unwrap())
            })
        };
        assert_eq!(same("2S AH 3H KD 4C", "2S AC 3C KH 4D"), [true, true]);
        assert_eq!(same("2S AH 3H", "2S AH TH"), [true, false]);
        assert_eq!(same("2S AH", "2H AS"), [false, false]);
    }
}
