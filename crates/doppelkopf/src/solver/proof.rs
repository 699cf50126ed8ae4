//! The answer of a search, and the other cards for which it holds.

use super::layout::{Layout, Slot, above_all, highest, lowest, slots, with_twins};
use super::position::Position;
use crate::SEATS;

#[derive(Clone, Copy, Default)]
pub(super) struct Proof {
    /// The least eyes that Re yet takes if they reach its need, and otherwise the most.
    pub bound: i32,
    /// The cards that take a trick by their rank in some line of the proof. No other rank matters
    /// to it.
    pub winners: u64,
    /// The cards that the party which fails may take in some line. No other eyes matter to it.
    pub conceded: u64,
}

impl Proof {
    /// That a party is sure of so many of the eyes that are left.
    #[inline(always)]
    pub(super) fn of_party(
        position: &Position,
        is_re: bool,
        eyes: i32,
        winners: u64,
        conceded: u64,
    ) -> Self {
        Self { bound: if is_re { eyes } else { position.eyes_left - eyes }, winners, conceded }
    }

    /// Re's eyes from the last trick. A party that gets it concedes nothing.
    #[inline(always)]
    pub(super) fn of_last_trick(layout: &Layout, position: &Position) -> Self {
        let mut trick = *position;
        for place in 0..SEATS {
            trick = trick.after(layout, place, trick.hand(layout, 0).trailing_zeros());
        }
        Self { bound: trick.collect(layout).1, winners: trick.rank_winner(layout), conceded: 0 }
    }

    /// Those of the mover's `cards` that could change places with `slot`, which this proof refutes,
    /// and leave each of its tricks to the same seat.
    #[inline(always)]
    pub(super) fn also_refutes(
        &self,
        layout: &Layout,
        position: &Position,
        place: usize,
        slot: Slot,
        cards: u64,
    ) -> u64 {
        let cards = cards & position.alike(layout, slot);
        if cards == 0 {
            return 0;
        }
        let (card, ends) = (1 << slot, with_twins(self.winners));
        let between = lowest(ends & !(card - 1) | 1 << 63) - highest(ends & (card - 1) | 1);
        let mut alike =
            position.run(layout, slot) | if ends & card == 0 { between & !ends } else { 0 };
        if place > 0 && position.beaters & card == 0 {
            // A higher card that is kept, and never wins, might as well be this one.
            alike |= above_all(card) & !self.winners;
        }
        cards & alike
    }

    /// Extends a proof against the mover's `choices` to the cards that they stand for.
    #[inline(always)]
    pub(super) fn for_all_legal(
        mut self,
        layout: &Layout,
        position: &Position,
        choices: u64,
    ) -> Self {
        for slot in slots(position.legal(layout) & !choices) {
            let lines = self;
            self.exchange(lines, position.run(layout, slot));
        }
        self
    }

    /// Takes in the lines of a proof, with some cards exchanged among themselves.
    #[inline(always)]
    pub(super) fn exchange(&mut self, lines: Self, cards: u64) {
        self.winners |= if lines.winners & cards == 0 { 0 } else { cards };
        self.conceded |= if lines.conceded & cards == 0 { 0 } else { cards };
    }
}
