//! The search of the first card: the questions that lead to a value, and the card that gets it.

use super::layout::{Slot, slots};
use super::position::Position;
use super::search::{Question, Search};

/// How far past a bound the next question goes, until one has overshot the value.
const STEP: i32 = 6;

impl Search<'_> {
    /// Whether a card achieves the mover's aim: for Re to take `need` more eyes, or not to.
    pub(crate) fn achieves(&mut self, position: &Position, need: i32, slot: Slot) -> bool {
        let question = Question { need, expects_yes: position.is_re_to_play(self.layout) };
        self.null_window(position, question, 1 << slot, 0).1 != 0
    }

    /// A bound on Re's further eyes if the mover keeps to `cards`, and the card that achieves its
    /// aim, or none.
    pub(super) fn bound(
        &mut self,
        position: &Position,
        need: i32,
        cards: u64,
        first: u64,
    ) -> (i32, u64) {
        let question = Question { need, expects_yes: position.is_re_to_play(self.layout) };
        let (proof, card) = self.null_window(position, question, cards, first);
        (proof.bound, card)
    }

    /// Re's further eyes, and a card that gets them, or none if all do.
    pub(crate) fn value(&mut self, position: &Position) -> (i32, u64) {
        self.value_of(position, position.choices(self.layout, position.place()), None)
    }

    /// The same if the mover keeps to `cards`. It steps from `guess` until it has passed the value,
    /// and then halves.
    pub(super) fn value_of(
        &mut self,
        position: &Position,
        cards: u64,
        guess: Option<i32>,
    ) -> (i32, u64) {
        let (mut lower, mut upper, mut best) = (0, position.eyes_left, 0);
        let mut need = guess.unwrap_or(upper / 2);
        while lower < upper && !self.watch.is_stopped() {
            self.watch.values = lower..=upper;
            let asked = need.clamp(lower + 1, upper);
            let (bound, card) = self.bound(position, asked, cards, best);
            best = if card == 0 { best } else { card };
            (lower, upper) = if bound >= asked { (bound, upper) } else { (lower, bound) };
            let middle = (lower + upper + 1) / 2;
            need = if bound >= asked {
                middle.min(lower + STEP)
            } else {
                middle.max(upper + 1 - STEP)
            };
        }
        self.watch.values = lower..=upper;
        (lower, best)
    }

    /// The card that is least missed of those that get `value`, as `best` does.
    pub(super) fn cheapest_best(&mut self, position: &Position, value: i32, best: u64) -> Slot {
        let need = value + i32::from(!position.is_re_to_play(self.layout));
        let mut cards: Vec<Slot> = slots(position.legal(self.layout)).collect();
        cards.dedup_by_key(|slot| *slot / 2);
        cards.sort_by_key(|slot| self.layout.order.discard_cost(slot / 2));
        let is_known = |slot: Slot| best == 0 || best.trailing_zeros() / 2 == slot / 2;
        let gets_it = |&slot: &Slot| is_known(slot) || self.achieves(position, need, slot);
        cards.into_iter().find(gets_it).unwrap_or_default()
    }
}
