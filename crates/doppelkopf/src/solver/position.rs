//! A position of the search, and the cards in it that need a search of their own.

use super::layout::{Layout, Slot, highest, lowest, slots, with_twins};
use crate::SEATS;
use crate::play::Play;

/// It means something only with its [`Layout`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Position {
    /// The cards in the hands.
    pub live: u64,
    /// The cards that follow the lead, and those that would now take the trick.
    pub(super) led: u64,
    pub(super) beaters: u64,
    /// The cards that the search has played into the open trick.
    pub(super) trick: u64,
    pub(super) turn: usize,
    pub(super) winner: usize,
    pub(super) trick_eyes: i32,
    /// The eyes in the hands and in the open trick.
    pub eyes_left: i32,
}

/// Those of a hand that may follow the lead.
#[inline(always)]
pub(super) fn following(hand: u64, led: u64) -> u64 {
    if hand & led == 0 { hand } else { hand & led }
}

impl Position {
    pub(crate) fn new(layout: &Layout, play: &Play) -> Self {
        let (live, trick) = (layout.all(), play.public.trick);
        let (turn, eyes_left) = (play.public.turn.index(), layout.eyes_of(live));
        if trick.len == 0 {
            return Self { live, turn, eyes_left, ..Self::default() };
        }
        Self {
            live,
            led: layout.suit(2 * trick.suit.trailing_zeros()),
            beaters: layout.beaters(2 * trick.best),
            trick: 0,
            turn,
            winner: trick.winner.index(),
            trick_eyes: trick.eyes.into(),
            eyes_left: eyes_left + i32::from(trick.eyes),
        }
    }

    /// The number of cards in the open trick.
    #[inline(always)]
    pub(crate) fn place(&self) -> usize {
        self.live.count_ones().wrapping_neg() as usize % SEATS
    }

    /// With the open one.
    #[inline(always)]
    pub(crate) fn tricks(&self) -> u32 {
        self.live.count_ones().div_ceil(SEATS as u32)
    }

    #[inline(always)]
    pub(crate) fn is_re_to_play(&self, layout: &Layout) -> bool {
        layout.is_re(self.turn)
    }

    /// The hand so many seats after the one to play.
    #[inline(always)]
    pub(super) fn hand(&self, layout: &Layout, steps: usize) -> u64 {
        layout.hands[(self.turn + steps) % SEATS] & self.live
    }

    /// Whether the seat so many after the one to play is of its party.
    #[inline(always)]
    pub(super) fn is_ally(&self, layout: &Layout, steps: usize) -> bool {
        layout.is_re(self.turn) == layout.is_re(self.turn + steps)
    }

    #[inline(always)]
    pub(super) fn legal(&self, layout: &Layout) -> u64 {
        following(self.hand(layout, 0), self.led)
    }

    /// After a card at this place in the trick. A full trick is left to [`Position::collect`].
    #[inline(always)]
    pub(super) fn after(&self, layout: &Layout, place: usize, slot: Slot) -> Self {
        let takes = place == 0 || self.beaters >> slot & 1 == 1;
        Self {
            live: self.live ^ 1 << slot,
            led: if place == 0 { layout.suit(slot) } else { self.led },
            beaters: if takes { layout.beaters(slot) } else { self.beaters },
            trick: self.trick | 1 << slot,
            turn: (self.turn + 1) % SEATS,
            winner: if takes { self.turn } else { self.winner },
            trick_eyes: self.trick_eyes + layout.eyes(slot),
            eyes_left: self.eyes_left,
        }
    }

    /// The card that takes a full trick, if it has beaten another of its suit.
    #[inline(always)]
    pub(super) fn rank_winner(&self, layout: &Layout) -> u64 {
        let rivals =
            self.trick & if self.trick & layout.trumps == 0 { self.led } else { layout.trumps };
        if rivals & rivals.wrapping_sub(1) == 0 {
            0
        } else {
            rivals & layout.hands[self.winner % SEATS]
        }
    }

    /// The position after a full trick, and Re's eyes from it.
    #[inline(always)]
    pub(super) fn collect(&self, layout: &Layout) -> (Self, i32) {
        let eyes_left = self.eyes_left - self.trick_eyes;
        let next = Self { live: self.live, turn: self.winner, eyes_left, ..Self::default() };
        (next, if layout.is_re(self.winner) { self.trick_eyes } else { 0 })
    }

    /// The cards of this one's suit that beat the trick so far if it does, and else do not.
    #[inline(always)]
    pub(super) fn alike(&self, layout: &Layout, slot: Slot) -> u64 {
        layout.suit(slot) & if self.beaters >> slot & 1 == 0 { !self.beaters } else { self.beaters }
    }

    /// The slots at which a run of the mover's cards ends: those of the other hands with their
    /// twins, of which the first played wins.
    #[inline(always)]
    fn rivals(&self, layout: &Layout) -> u64 {
        with_twins(self.live & !layout.hands[self.turn % SEATS])
    }

    /// The mover's cards that take the same tricks as this one, now and later.
    #[inline(always)]
    pub(super) fn run(&self, layout: &Layout, slot: Slot) -> u64 {
        let (card, rivals) = (1 << slot, self.rivals(layout));
        let ends = rivals | !self.alike(layout, slot);
        let lower = highest(ends & (card - 1) | 1);
        let between = lowest(ends & !(card - 1)) - lower;
        if rivals & card == 0 { between & !ends & self.hand(layout, 0) } else { card }
    }

    /// Whether the mover's party takes the trick after this card, if no later card can change that.
    #[inline(always)]
    fn sure_taker(&self, layout: &Layout, place: usize, slot: Slot) -> Option<bool> {
        let after = self.after(layout, place, slot);
        let mut later = 0;
        for steps in 1..SEATS - place {
            later |= following(self.hand(layout, steps), after.led);
        }
        let threats = later & after.beaters & !layout.party_cards[after.winner % SEATS];
        (threats == 0).then(|| layout.is_re(after.winner) == layout.is_re(self.turn))
    }

    /// The legal cards that need a search of their own. The cards of a run differ only in their
    /// eyes. So where it is sure who takes the trick, the most or the fewest eyes are best.
    #[inline(always)]
    pub(crate) fn choices(&self, layout: &Layout, place: usize) -> u64 {
        let (mut choices, rivals) = (self.legal(layout), self.rivals(layout));
        let (own, starts) = (choices & !rivals, layout.suit_starts | lowest(self.beaters));
        // A carry runs from each card through the empty slots to the next one.
        let empty = !(own | rivals | starts);
        for slot in slots(empty.wrapping_add(own << 1) & own & !starts) {
            let before = (choices & ((1 << slot) - 1) | 1).ilog2();
            let gain = layout.eyes(slot) - layout.eyes(before);
            if gain == 0 {
                choices ^= 1 << slot;
            } else if let Some(is_taken) = self.sure_taker(layout, place, slot) {
                choices ^= 1 << if is_taken == (gain > 0) { before } else { slot };
            }
        }
        choices
    }
}
