//! The search in suit games and grands. It asks whether the declarer can take `need` more points.
//!
//! Each answer is a bound: the least that he takes if it reaches `need`, and otherwise the most.

use std::time::Instant;

use ggzbot_core::clock::is_past;
use ggzbot_core::cpu;

use super::guide::Guide;
use super::memory::{Key, Memory};
use super::ordering::Queue;
use super::position::Position;
use super::techniques::{Omitted, Technique};
use crate::layout::{POINTS, card_ids};
use crate::play::DECLARER;

/// With fewer tricks left, the table and the guide cost more than they save.
const REMEMBERED_TRICKS: u32 = 3;
const GUIDED_TRICKS: u32 = 4;
/// The nodes between two looks at the clock.
const STRIDE: u64 = 4096;

pub(super) struct Search<'a> {
    pub guide: &'a Guide,
    pub omitted: Omitted,
    pub memory: Memory,
    /// The cards tried.
    pub nodes: u64,
    /// Once it has passed, the search hurries out with answers that mean nothing.
    pub deadline: Option<Instant>,
    pub next_look: u64,
}

/// What is known of a position without searching it.
pub(super) struct Known {
    pub least: i32,
    pub most: i32,
    /// A card to try first, or none.
    pub lead: u32,
    /// Where to keep the result.
    pub key: Option<Key>,
}

/// A bound, and the card that achieved the aim of the player to act, if one did.
type Answer = (i32, u32);

impl Search<'_> {
    /// From any place in a trick. A card is given only if the player to act achieves his aim.
    pub(super) fn ask(&mut self, position: &Position, need: i32, cards: u32) -> Answer {
        match position.place() {
            0 => self.lead::<false>(position, need, cards, 0),
            1 => self.follow::<false>(position, need, cards),
            _ => self.finish::<false>(position, need, cards),
        }
    }

    /// With `FULL`, every technique is on, and the checks for them vanish.
    #[inline(always)]
    fn uses<const FULL: bool>(&self, technique: Technique) -> bool {
        FULL || self.omitted.allows(technique)
    }

    #[inline(never)]
    pub(super) fn new_trick(&mut self, position: &Position, need: i32) -> i32 {
        if self.nodes >= self.next_look {
            if is_past(self.deadline) {
                return 0;
            }
            self.next_look = self.nodes + STRIDE;
        }
        if self.omitted == Omitted::NONE {
            cpu::tuned(
                #[inline(always)]
                || self.open::<true>(position, need),
            )
        } else {
            cpu::tuned(
                #[inline(always)]
                || self.open::<false>(position, need),
            )
        }
    }

    /// At the start of a trick. It stops looking once a bound lies outside the window.
    #[inline(always)]
    pub(super) fn known<const FULL: bool>(
        &self,
        position: &Position,
        (alpha, beta): (i32, i32),
    ) -> Known {
        let mut known = Known { least: 0, most: position.rest, lead: 0, key: None };
        if !self.uses::<FULL>(Technique::EarlyEnd) {
            (known.least, known.most) = (alpha.min(0), beta.max(position.rest));
        }
        if self.uses::<FULL>(Technique::SureTricks) {
            known.least = position.sure_for_declarer();
            if known.least >= beta {
                return known;
            }
            known.most = position.rest - position.sure_for_defenders(position.rest - alpha);
            if known.most <= alpha {
                return known;
            }
        }
        if self.uses::<FULL>(Technique::Table) && position.tricks() >= REMEMBERED_TRICKS {
            let key =
                *known.key.insert(self.memory.key(position, self.uses::<FULL>(Technique::Shapes)));
            let recall = self.memory.recall(key);
            (known.least, known.most) =
                (known.least.max(recall.least), known.most.min(recall.most));
            if known.least < beta && known.most > alpha && self.uses::<FULL>(Technique::Ordering) {
                known.lead = recall.lead(position.live);
            }
        }
        known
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
    pub(super) fn open<const FULL: bool>(&mut self, position: &Position, need: i32) -> i32 {
        let Known { least, most, lead, key } = self.known::<FULL>(position, (need - 1, need));
        if least >= need || most < need {
            return if least >= need { least } else { most };
        }
        let (bound, card) = self.lead::<FULL>(position, need, !0, lead);
        if let Some(key) = key {
            self.memory.keep(key, if bound >= need { (bound, most) } else { (least, bound) }, card);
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
            (position, need),
            (cards, hint),
            #[inline(always)]
            |search, after| search.follow::<FULL>(&after, need, !0).0,
        )
    }

    #[inline(always)]
    fn follow<const FULL: bool>(&mut self, position: &Position, need: i32, cards: u32) -> Answer {
        self.try_cards::<FULL, 1>(
            (position, need),
            (cards, 0),
            #[inline(always)]
            |search, after| search.finish::<FULL>(&after, need, !0).0,
        )
    }

    #[inline(always)]
    fn finish<const FULL: bool>(&mut self, position: &Position, need: i32, cards: u32) -> Answer {
        self.try_cards::<FULL, 2>(
            (position, need),
            (cards, 0),
            #[inline(always)]
            |search, mut after| {
                let won = after.collect();
                let (need, ends_early) = (need - won, search.uses::<FULL>(Technique::EarlyEnd));
                won + if ends_early && need <= 0 {
                    0
                } else if ends_early && need > after.rest {
                    after.rest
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
        (position, need): (&Position, i32),
        (cards, hint): (u32, u32),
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
            let card_id = match std::mem::take(&mut first) {
                0 => match queue.pop() {
                    Some(card_id) if left >> card_id & 1 == 1 => card_id,
                    Some(_) => continue,
                    None => {
                        self.order::<FULL, PLACE>(position, need, left, &mut queue);
                        continue;
                    }
                },
                card => card.trailing_zeros(),
            };
            self.nodes += 1;
            left ^= 1 << card_id;
            let margin = (search(self, position.after::<PLACE>(card_id)) - need) ^ flip;
            if margin >= 0 {
                return (need + (margin ^ flip), 1 << card_id);
            }
            best = best.max(margin);
            // Kupferschmid's theorem 7.1: neighbours differ by no more than their points.
            if self.uses::<FULL>(Technique::Neighbours) && left != 0 {
                for other in card_ids(position.run(card_id) & left) {
                    let gap = POINTS[card_id as usize % 32].abs_diff(POINTS[other as usize % 32]);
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
            card_ids(cards).for_each(|card_id| queue.push(card_id, 0));
        } else if !self.uses::<FULL>(Technique::Guide) {
            position.order_by_replies::<PLACE>(cards, queue);
        } else if position.tricks() < GUIDED_TRICKS {
            position.order_by_points::<PLACE>(cards, queue);
        } else {
            self.guide.rate(
                (position, PLACE),
                need,
                cards,
                #[inline(always)]
                |card_id, rated| queue.push(card_id, rated.rating()),
            );
        }
    }
}
