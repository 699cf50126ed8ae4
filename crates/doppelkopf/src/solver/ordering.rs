//! The order in which the search tries cards. It changes the speed, never a value.

use super::layout::{Layout, Slot, slots};
use super::position::{Position, following};
use crate::{MOST_TRICKS, SEATS};

const MOST_CARDS: usize = MOST_TRICKS as usize;

/// Cards with their ratings, of which the best is taken out each time.
pub(super) struct Queue {
    /// A rating, and the slot in the lowest six bits.
    items: [i32; MOST_CARDS],
    length: usize,
}

impl Queue {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { items: [0; MOST_CARDS], length: 0 }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, slot: Slot, rating: i32) {
        self.items[self.length.min(MOST_CARDS - 1)] = rating << 6 | slot as i32;
        self.length += 1;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Slot> {
        self.length = self.length.min(MOST_CARDS).checked_sub(1)?;
        let mut best = self.items[self.length];
        for item in &mut self.items[..self.length] {
            (best, *item) = (best.max(*item), best.min(*item));
        }
        Some(best as Slot % 64)
    }
}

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
