//! The order in which the search tries cards.

use super::position::Position;
use crate::layout::{POINTS, card_ids};
use crate::play::{DECLARER, next};

/// Cards with their ratings, of which the best is taken out each time.
pub(super) struct Queue {
    /// A rating, and the card id in the lowest five bits.
    items: [i32; 10],
    length: usize,
}

impl Queue {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { items: [0; 10], length: 0 }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, id: u32, rating: i32) {
        self.items[self.length.min(9)] = rating << 5 | id as i32;
        self.length += 1;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<u32> {
        self.length = self.length.min(10).checked_sub(1)?;
        let mut best = self.items[self.length];
        for item in &mut self.items[..self.length] {
            (best, *item) = (best.max(*item), best.min(*item));
        }
        Some(best as u32 % 32)
    }
}

impl Position {
    /// Kupferschmid's order: the suit that leaves the fewest replies, and the highest card.
    #[inline(always)]
    pub(super) fn order_by_replies<const PLACE: usize>(&self, cards: u32, queue: &mut Queue) {
        let [_, second, third] = self.around();
        for id in card_ids(cards) {
            let suit = self.family.suit_of(id);
            let replies =
                |hand: u32| if hand & suit == 0 { hand } else { hand & suit }.count_ones();
            queue.push(
                id,
                if PLACE == 0 { -((replies(second) * replies(third)) as i32) } else { 0 },
            );
        }
    }

    /// A quick order for small endings: points into the tricks of one's own side.
    #[inline(always)]
    pub(super) fn order_by_points<const PLACE: usize>(&self, cards: u32, queue: &mut Queue) {
        let [_, second, third] = self.around();
        for id in card_ids(cards) {
            let after = self.after::<PLACE>(id);
            let can_beat = |hand: u32| {
                let legal = if hand & after.led == 0 { hand } else { hand & after.led };
                legal & self.family.beaters(after.top) != 0
            };
            let later = [(second, after.turn), (third, next(after.turn))];
            let mut declarer_wins = after.trick_winner == DECLARER;
            for &(hand, player) in &later[..2 - PLACE] {
                declarer_wins = if can_beat(hand) { player == DECLARER } else { declarer_wins };
            }
            let points = i32::from(POINTS[id as usize % 32]);
            let is_trump = (self.family.trumps() >> id & 1) as i32;
            let rating =
                if declarer_wins == (self.turn == DECLARER) { 20 + points } else { -points };
            queue.push(id, 32 * (rating - 6 * is_trump) - 2 * id as i32 % 14);
        }
    }
}
