//! The static bid and nil rule of Vonderheidt (2007), section 3.5.

use ggzbot_core::cards::{Card, CardSet, Rank, Suit};

use super::bidder::{Bidder, Judgement};

/// The tricks that a hand is counted for: side aces and kings, spade honours, and small spades
/// past the third.
fn count_tricks(hand: CardSet) -> u8 {
    let above = |rank, suit| hand.above(Card::new(rank, suit)).len();
    let sides = [Suit::Clubs, Suit::Diamonds, Suit::Hearts].map(|suit| above(Rank::QUEEN, suit));
    let honours = above(Rank::TEN, Suit::Spades);
    let small = hand.of(Suit::Spades).len() - honours;
    (sides.iter().sum::<usize>() + honours + small.saturating_sub(3)) as u8
}

/// Twelve times the mean of the four lowest cards, counting a two as 1 and an ace as 13. The factor
/// keeps it whole for any number of cards.
pub(super) fn low_card_mean(cards: CardSet) -> u32 {
    let lowest = cards.iter().take(4).map(|card| u32::from(card.rank().number() - 1));
    let (sum, count) = lowest.fold((0, 0), |(sum, count), value| (sum + value, count + 1));
    (12 * sum).checked_div(count).unwrap_or(0)
}

fn suits_nil(hand: CardSet) -> bool {
    let spades = hand.of(Suit::Spades);
    spades.above(Card::new(Rank::TEN, Suit::Spades)).is_empty()
        && spades.len() <= 3
        && Suit::ALL.into_iter().all(|suit| low_card_mean(hand.of(suit)) <= 12 * 8)
}

/// The bidder that counts cards by fixed rules.
#[derive(Clone, Copy)]
pub(crate) struct StaticBidder;

impl Bidder for StaticBidder {
    #[inline]
    fn tricks(&self, hand: CardSet) -> Judgement<u8> {
        Judgement { choice: count_tricks(hand), basis: "high cards and long spades", figure: None }
    }

    #[inline]
    fn nil(&self, hand: CardSet) -> Judgement<bool> {
        let choice = count_tricks(hand) == 0 || suits_nil(hand);
        Judgement { choice, basis: "no sure trick, or low cards in every suit", figure: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn high_cards_and_long_spades_are_counted() {
        let count = |hand: &str| count_tricks(hand.parse().unwrap());
        assert_eq!(count("AC KC QC 2D KH 3H 4H 5H 6H 7H 2S 3S JS"), 4);
        assert_eq!(count("2S 3S 4S 5S 6S AS 2C 3C 4C 2D 3D 2H 3H"), 3);
    }

    #[test]
    fn nil_needs_low_cards_in_every_suit_and_few_spades() {
        let nil = |hand: &str| suits_nil(hand.parse().unwrap());
        assert!(nil("2C 3C 4C 5C AC 2D 5D 9D 3H 4H 8H 2S 9S"));
        assert!(!nil("2C 3C 4C 5C 6C 7C 8C 9C QD 3H 4H 8H 2S"), "a lone queen");
        assert!(!nil("2C 3C 4C 5C 6C 2D 5D 3H 4H 2S 3S 4S 5S"), "four spades");
        assert!(!nil("2C 3C 4C 5C 6C 2D 5D 9D 3H 4H 8H 2S JS"), "a spade honour");
    }
}
