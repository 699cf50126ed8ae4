//! Cards as people and outside programs see them.

use serde::Serialize;

use super::{Card, CardSet, Suit};
use crate::Seat;
use crate::presentation::{Colour, Tile, fields};

impl Card {
    /// Its rank and the sign of its suit, with `gap` between them.
    pub fn face(self, gap: &str) -> String {
        let rank = self.to_string().chars().take(1).collect::<String>().replace('T', "10");
        format!("{rank}{gap}{}", ['♣', '♦', '♥', '♠'][self.suit() as usize])
    }

    /// How a terminal shows it.
    pub fn tile(self, is_trump: bool) -> Tile {
        let colour = match self.suit() {
            Suit::Clubs => Colour::Green,
            Suit::Diamonds => Colour::Blue,
            Suit::Hearts => Colour::Red,
            Suit::Spades => Colour::Black,
        };
        Tile { name: self.to_string(), face: self.face(""), colour, is_trump }
    }
}

/// The cards as a list, for JSON.
pub fn outline_cards(cards: CardSet) -> Vec<Card> {
    cards.iter().collect()
}

/// The cards of an open trick with their seats, when `turn` is the next to play to it.
pub fn outline_trick(cards: &[Card], turn: Seat, seats: usize) -> Vec<impl Serialize + use<>> {
    let leader = turn.after(seats.saturating_sub(cards.len()), seats);
    let laid = |(steps, &card)| fields! { seat: leader.after(steps, seats), card: card };
    cards.iter().enumerate().map(laid).collect()
}
