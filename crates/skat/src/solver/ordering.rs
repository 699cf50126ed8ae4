//! The order in which the search tries cards.

use ggzbot_ai::search::CardQueue;

use super::position::Position;
use crate::layout::{POINTS, card_ids};
use crate::play::{DECLARER, next};

pub(super) type Queue = CardQueue<10>;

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
