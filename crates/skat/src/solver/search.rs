//! The search in suit games and grands. It asks whether the declarer can take `need` more points.
//!
//! Each answer is a bound: the least that he takes if it reaches `need`, and otherwise the most.

use std::time::Instant;

use ggzbot_core::clock::is_past;
use ggzbot_core::cpu;

use super::ordering::Queue;
use super::ordering_net::OrderingNet;
use super::position::Position;
use super::techniques::{Disabled, Technique};
use super::transposition::{Key, TranspositionTable};
use crate::layout::{POINTS, card_ids};
use crate::play::DECLARER;

/// With fewer tricks left, the table and the ordering net cost more than they save.
const STORED_TRICKS: u32 = 3;
const NET_ORDERED_TRICKS: u32 = 4;
/// The nodes between two looks at the clock.
const CLOCK_INTERVAL: u64 = 4096;

pub(super) struct Search<'a> {
    pub ordering_net: &'a OrderingNet,
    pub disabled: Disabled,
    pub table: TranspositionTable,
    /// The cards tried.
    pub nodes: u64,
    /// Once it has passed, the search hurries out with answers that mean nothing.
    pub deadline: Option<Instant>,
    pub next_clock_check: u64,
}

/// What is known of a position without searching it.
pub(super) struct Bounds {
    pub lower: i32,
    pub upper: i32,
    /// A card to try first, or none.
    pub lead: u32,
    /// Where to keep the result.
    pub key: Option<Key>,
}

/// A bound, and the card that achieved the aim of the player to act, if one did.
type Answer = (i32, u32);

impl Search<'_> {
    /// From any place in a trick. A card is given only if the player to act achieves his aim.
    pub(super) fn null_window(&mut self, position: &Position, need: i32, cards: u32) -> Answer {
        match position.place() {
            0 => self.lead::<false>(position, need, cards, 0),
            1 => self.follow::<false>(position, need, cards),
            _ => self.finish::<false>(position, need, cards),
        }
    }

    /// With `FULL`, every technique is on, and the checks for them vanish.
    #[inline(always)]
    fn uses<const FULL: bool>(&self, technique: Technique) -> bool {
        FULL || self.disabled.allows(technique)
    }

    #[inline(never)]
    pub(super) fn new_trick(&mut self, position: &Position, need: i32) -> i32 {
        if self.nodes >= self.next_clock_check {
            if is_past(self.deadline) {
                return 0;
            }
            self.next_clock_check = self.nodes + CLOCK_INTERVAL;
        }
        if self.disabled == Disabled::NONE {
            cpu::tuned(
                #[inline(always)]
                || self.search_trick::<true>(position, need),
            )
        } else {
            cpu::tuned(
                #[inline(always)]
                || self.search_trick::<false>(position, need),
            )
        }
    }

    /// At the start of a trick. It stops looking once a bound lies outside the window.
    #[inline(always)]
    pub(super) fn bounds<const FULL: bool>(
        &self,
        position: &Position,
        alpha: i32,
        beta: i32,
    ) -> Bounds {
        let mut bounds = Bounds { lower: 0, upper: position.points_left, lead: 0, key: None };
        if !self.uses::<FULL>(Technique::EarlyEnd) {
            (bounds.lower, bounds.upper) = (alpha.min(0), beta.max(position.points_left));
        }
        if self.uses::<FULL>(Technique::SureTricks) {
            bounds.lower = position.sure_for_declarer();
            if bounds.lower >= beta {
                return bounds;
            }
            bounds.upper =
                position.points_left - position.sure_for_defenders(position.points_left - alpha);
            if bounds.upper <= alpha {
                return bounds;
            }
        }
        if self.uses::<FULL>(Technique::Table) && position.tricks() >= STORED_TRICKS {
            let key =
                *bounds.key.insert(self.table.key(position, self.uses::<FULL>(Technique::Shapes)));
            let probe = self.table.probe(key);
            (bounds.lower, bounds.upper) =
                (bounds.lower.max(probe.lower), bounds.upper.min(probe.upper));
            if bounds.lower < beta && bounds.upper > alpha && self.uses::<FULL>(Technique::Ordering)
            {
                bounds.lead = probe.lead(position.live);
            }
        }
        bounds
    }

    /// The declarer's further points at the start of a trick, if few enough are left.
    #[inline(always)]
    pub(super) fn ending<const FULL: bool>(&self, position: &Position) -> Option<i32> {
        match position.tricks() {
            0 => Some(0),
            1 if self.uses::<FULL>(Technique::Endings) => Some(position.last_trick()),
            2 if self.uses::<FULL>(Technique::Endings) => Some(position.last_two_tricks()),
            _ => None,
        }
    }

    /// At the start of a trick.
    #[inline(always)]
    pub(super) fn search_trick<const FULL: bool>(&mut self, position: &Position, need: i32) -> i32 {
        let Bounds { lower, upper, lead, key } = self.bounds::<FULL>(position, need - 1, need);
        if lower >= need || upper < need {
            return if lower >= need { lower } else { upper };
        }
        let (bound, card) = self.lead::<FULL>(position, need, !0, lead);
        if let Some(key) = key {
            let (lower, upper) = if bound >= need { (bound, upper) } else { (lower, bound) };
            self.table.store(key, lower, upper, card);
        }
        bound
    }

    /// Those of `cards` that are legal, and need a search of their own.
    #[inline(always)]
    pub(super) fn choices<const FULL: bool>(&self, position: &Position, cards: u32) -> u32 {
        let legal = position.legal();
        match self.uses::<FULL>(Technique::Equivalence) {
            true => position.family.distinct(legal & cards, position.live & !legal),
            false => legal & cards,
        }
    }

    #[inline(always)]
    fn lead<const FULL: bool>(
        &mut self,
        position: &Position,
        need: i32,
        cards: u32,
        hint: u32,
    ) -> Answer {
        self.try_cards::<FULL, 0>(
            position,
            need,
            cards,
            hint,
            #[inline(always)]
            |search, after| search.follow::<FULL>(&after, need, !0).0,
        )
    }

    #[inline(always)]
    fn follow<const FULL: bool>(&mut self, position: &Position, need: i32, cards: u32) -> Answer {
        self.try_cards::<FULL, 1>(
            position,
            need,
            cards,
            0,
            #[inline(always)]
            |search, after| search.finish::<FULL>(&after, need, !0).0,
        )
    }

    #[inline(always)]
    fn finish<const FULL: bool>(&mut self, position: &Position, need: i32, cards: u32) -> Answer {
        self.try_cards::<FULL, 2>(
            position,
            need,
            cards,
            0,
            #[inline(always)]
            |search, mut after| {
                let won = after.collect();
                let (need, ends_early) = (need - won, search.uses::<FULL>(Technique::EarlyEnd));
                won + if ends_early && need <= 0 {
                    0
                } else if ends_early && need > after.points_left {
                    after.points_left
                } else if let Some(points) = search.ending::<FULL>(&after) {
                    points
                } else {
                    search.new_trick(&after, need)
                }
            },
        )
    }

    /// Tries those of `cards` that are legal, from `hint`, until one achieves the player's aim.
    #[inline(always)]
    fn try_cards<const FULL: bool, const PLACE: usize>(
        &mut self,
        position: &Position,
        need: i32,
        cards: u32,
        hint: u32,
        mut search: impl FnMut(&mut Self, Position) -> i32,
    ) -> Answer {
        let mut left = self.choices::<FULL>(position, cards);
        // Margins are from the side of the player, whose aim is one of 0 or more.
        let flip = if position.turn == DECLARER { 0 } else { !0 };
        let (mut best, mut queue, mut first) = (i32::MIN, Queue::new(), left & hint);
        while left != 0 {
            if left & (left - 1) == 0 {
                first = left;
            }
            let id = match std::mem::take(&mut first) {
                0 => match queue.pop() {
                    Some(id) if left >> id & 1 == 1 => id,
                    Some(_) => continue,
                    None => {
                        self.order::<FULL, PLACE>(position, need, left, &mut queue);
                        continue;
                    }
                },
                card => card.trailing_zeros(),
            };
            self.nodes += 1;
            left ^= 1 << id;
            let margin = (search(self, position.after::<PLACE>(id)) - need) ^ flip;
            if margin >= 0 {
                return (need + (margin ^ flip), 1 << id);
            }
            best = best.max(margin);
            // Kupferschmid's theorem 7.1: neighbours differ by no more than their points.
            if self.uses::<FULL>(Technique::Neighbours) && left != 0 {
                for other in card_ids(position.run(id) & left) {
                    let gap = POINTS[id as usize % 32].abs_diff(POINTS[other as usize % 32]);
                    if margin + i32::from(gap) < 0 {
                        (best, left) = (best.max(margin + i32::from(gap)), left ^ 1 << other);
                    }
                }
            }
        }
        (need + (best ^ flip), 0)
    }

    #[inline(always)]
    pub(super) fn order<const FULL: bool, const PLACE: usize>(
        &self,
        position: &Position,
        need: i32,
        cards: u32,
        queue: &mut Queue,
    ) {
        if !self.uses::<FULL>(Technique::Ordering) {
            card_ids(cards).for_each(|id| queue.push(id, 0));
        } else if !self.uses::<FULL>(Technique::OrderingNet) {
            position.order_by_replies::<PLACE>(cards, queue);
        } else if position.tricks() < NET_ORDERED_TRICKS {
            position.order_by_points::<PLACE>(cards, queue);
        } else {
            self.ordering_net.rate(
                position,
                PLACE,
                need,
                cards,
                #[inline(always)]
                |id, rated| queue.push(id, rated.rating()),
            );
        }
    }
}
