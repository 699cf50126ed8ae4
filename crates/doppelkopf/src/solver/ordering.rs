//! The order in which the search tries cards. It changes the speed, never a value.

use ggzbot_ai::search::CardQueue;

use super::layout::{Layout, Slot, slots};
use super::position::{Position, following};
use crate::{MOST_TRICKS, SEATS};

pub(super) type Queue = CardQueue<{ MOST_TRICKS as usize }>;

impl Position {
    /// Whether the mover's party takes the trick after this card, if each later seat plays its
    /// highest.
    #[inline(always)]
    pub(super) fn can_take(&self, layout: &Layout, place: usize, slot: Slot) -> bool {
        let after = self.after(layout, place, slot);
        let (mut beaters, mut winner) = (after.beaters, after.winner);
        for steps in 1..SEATS - place {
            let higher = following(self.hand(layout, steps), after.led) & beaters;
            if higher != 0 {
                (beaters, winner) = (layout.beaters(higher.ilog2()), self.turn + steps);
            }
        }
        layout.is_re(winner) == layout.is_re(self.turn)
    }

    /// A quick order for small endings: eyes into the tricks of one's own party.
    #[inline(always)]
    pub(super) fn order_by_eyes(
        &self,
        layout: &Layout,
        place: usize,
        cards: u64,
        queue: &mut Queue,
    ) {
        for slot in slots(cards) {
            let (eyes, is_trump) = (layout.eyes(slot), (layout.trumps >> slot & 1) as i32);
            let rating = if self.can_take(layout, place, slot) { 20 + eyes } else { -eyes };
            queue.push(slot, 8 * (rating - 6 * is_trump) - is_trump * slot as i32);
        }
    }
}
