//! The search with minimal windows. It asks whether Re can take `need` more eyes.

use ggzbot_core::cpu;

use super::layout::{Layout, Slot, slots};
use super::ordering::Queue;
use super::ordering_net::OrderingNet;
use super::position::Position;
use super::proof::Proof;
use super::transposition::TranspositionTable;
use super::watch::Watch;
use crate::{MOST_TRICKS, SEATS};

/// With fewer tricks left, the table and the ordering net cost more than they save.
const STORED_TRICKS: u32 = 3;
pub(crate) const NET_ORDERED_TRICKS: u32 = 4;
/// The same for a party that is expected to fail, and so to try all its cards.
const NET_ORDERED_TRICKS_OF_LOSERS: u32 = 6;

/// What the search is asked.
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub need: i32,
    /// The expected answer. It changes only the order of the cards.
    pub expects_yes: bool,
}

/// A choice at which a card achieved the mover's aim.
#[derive(Clone, Copy)]
pub(crate) struct Cutoff {
    pub position: Position,
    pub need: i32,
    pub slot: Slot,
    /// What the search of the choice took.
    pub nodes: u64,
}

/// The card that last succeeded with so many cards left, and the choice at which it did.
#[derive(Clone, Copy, Default)]
struct Killer {
    choice: (u64, u64, usize),
    card: u64,
}

pub(crate) struct Search<'a> {
    pub(super) layout: &'a Layout,
    ordering_net: &'a OrderingNet,
    table: TranspositionTable,
    killers: [Killer; SEATS * MOST_TRICKS as usize + 1],
    pub watch: Watch<'a>,
    /// Where training has them noted.
    pub cutoffs: Option<Vec<Cutoff>>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(layout: &'a Layout, ordering_net: &'a OrderingNet, watch: Watch<'a>) -> Self {
        let (table, killers) = (TranspositionTable::new(layout), [Killer::default(); _]);
        Self { layout, ordering_net, table, killers, watch, cutoffs: None }
    }

    /// Forgets what it knows.
    pub(crate) fn clear(&mut self) {
        self.table.clear();
        self.killers.fill(Killer::default());
    }

    /// Answers from any place in a trick, if the mover keeps to `cards` and tries `first` first. A
    /// card is given only if it achieves the mover's aim.
    pub(super) fn null_window(
        &mut self,
        position: &Position,
        question: Question,
        cards: u64,
        first: u64,
    ) -> (Proof, u64) {
        cpu::tuned(
            #[inline(always)]
            || match position.place() {
                0 => self.try_cards::<0>(position, question, cards, first),
                1 => self.try_cards::<1>(position, question, cards, first),
                2 => self.try_cards::<2>(position, question, cards, first),
                _ => self.try_cards::<3>(position, question, cards, first),
            },
        )
    }

    #[inline(always)]
    fn follow<const PLACE: usize>(&mut self, position: &Position, question: Question) -> Proof {
        if let Some(proof) = position.lost_trick(self.layout, PLACE, question.need) {
            return proof;
        }
        let cards = position.choices(self.layout, PLACE);
        let (choice, ply) =
            ((cards, position.beaters, position.winner), position.live.count_ones() as usize);
        let killer = self.killers[ply];
        let first = if killer.choice == choice { killer.card } else { 0 };
        let (proof, card) = self.try_cards::<PLACE>(position, question, cards, first);
        if card == 0 {
            return proof.for_all_legal(self.layout, position, cards);
        }
        self.killers[ply] = Killer { choice, card };
        proof
    }

    #[inline(always)]
    fn end_trick(&mut self, full: &Position, question: Question) -> Proof {
        let (position, won) = full.collect(self.layout);
        let need = question.need - won;
        let Proof { bound, winners, conceded } = if need <= 0 || need > position.eyes_left {
            Proof::of_party(&position, need <= 0, 0, 0, position.live)
        } else if position.tricks() == 1 {
            Proof::of_last_trick(self.layout, &position)
        } else {
            self.new_trick(
                position.live,
                position.turn,
                position.eyes_left,
                Question { need, ..question },
            )
        };
        let lost =
            if (bound >= need) == position.is_re_to_play(self.layout) { 0 } else { full.trick };
        Proof {
            bound: won + bound,
            winners: winners | full.rank_winner(self.layout),
            conceded: conceded | lost,
        }
    }

    #[inline(never)]
    fn new_trick(&mut self, live: u64, turn: usize, eyes_left: i32, question: Question) -> Proof {
        if self.watch.must_stop() {
            return Proof::default();
        }
        cpu::tuned(
            #[inline(always)]
            move || {
                self.search_trick(
                    &Position { live, turn, eyes_left, ..Position::default() },
                    question,
                )
            },
        )
    }

    #[inline(always)]
    fn search_trick(&mut self, position: &Position, question: Question) -> Proof {
        let (layout, need) = (self.layout, question.need);
        let (is_stored, mut first) = (position.tricks() >= STORED_TRICKS, 0);
        if is_stored {
            match self.table.probe(layout, position, need) {
                Ok(proof) => return proof,
                Err(lead) => first = lead,
            }
        }
        if let Some(proof) = position.sure_eyes(layout, need) {
            return proof;
        }
        let cards = position.choices(layout, 0);
        let (mut proof, card) = self.try_cards::<0>(position, question, cards, first);
        if card == 0 {
            proof = proof.for_all_legal(layout, position, cards);
        }
        if is_stored {
            self.table.store(layout, position, need, proof, card);
        }
        proof
    }

    /// Tries the cards, from `first`, until one achieves the mover's aim.
    #[inline(always)]
    fn try_cards<const PLACE: usize>(
        &mut self,
        position: &Position,
        mut question: Question,
        cards: u64,
        first: u64,
    ) -> (Proof, u64) {
        let (layout, need, before) = (self.layout, question.need, self.watch.nodes);
        let is_re = position.is_re_to_play(layout);
        // Margins are from the side of the mover, whose aim is one of 0 or more.
        let flip = if is_re { 0 } else { !0 };
        let (mut best, mut all) = (-i32::from(u8::MAX), Proof::default());
        let (mut left, mut queue, mut first) = (cards, Queue::new(), cards & first);
        while left != 0 {
            if left & (left - 1) == 0 {
                first = left;
            }
            let slot = match std::mem::take(&mut first) {
                0 => match queue.pop() {
                    Some(slot) if left >> slot & 1 == 1 => slot,
                    Some(_) => continue,
                    None => {
                        self.order::<PLACE>(position, question, left, &mut queue);
                        continue;
                    }
                },
                card => card.trailing_zeros(),
            };
            self.watch.nodes += 1;
            left ^= 1 << slot;
            let after = position.after(layout, PLACE, slot);
            let proof = match PLACE {
                0 => self.follow::<1>(&after, question),
                1 => self.follow::<2>(&after, question),
                2 => self.follow::<3>(&after, question),
                _ => self.end_trick(&after, question),
            };
            let margin = (proof.bound - need) ^ flip;
            if margin >= 0 {
                if self.cutoffs.is_some() && !cards.is_power_of_two() {
                    self.note(Cutoff {
                        position: *position,
                        need,
                        slot,
                        nodes: self.watch.nodes - before,
                    });
                }
                return (proof, 1 << slot);
            }
            (best, question.expects_yes) = (best.max(margin), !is_re);
            (all.winners, all.conceded) =
                (all.winners | proof.winners, all.conceded | proof.conceded);
            for other in slots(proof.also_refutes(layout, position, PLACE, slot, left)) {
                // The other card would be played in this one's place, and this one in the other's.
                let more = layout.eyes(other) - layout.eyes(slot);
                let richer = if more > 0 { slot } else { other };
                let most = margin + more.abs() * (proof.conceded >> richer & 1) as i32;
                if most < 0 {
                    (best, left) = (best.max(most), left ^ 1 << other);
                    all.exchange(proof, 1 << slot | 1 << other);
                }
            }
        }
        (Proof { bound: need + (best ^ flip), ..all }, 0)
    }

    #[cold]
    fn note(&mut self, cutoff: Cutoff) {
        if !self.watch.is_stopped() {
            self.cutoffs.get_or_insert_default().push(cutoff);
        }
    }

    #[inline(always)]
    fn order<const PLACE: usize>(
        &self,
        position: &Position,
        question: Question,
        cards: u64,
        queue: &mut Queue,
    ) {
        let may_succeed = question.expects_yes == position.is_re_to_play(self.layout);
        let least = if may_succeed { NET_ORDERED_TRICKS } else { NET_ORDERED_TRICKS_OF_LOSERS };
        if position.tricks() < least {
            position.order_by_eyes(self.layout, PLACE, cards, queue);
        } else {
            self.order_by_net::<PLACE>(*position, question.need, cards, queue);
        }
    }

    #[inline(never)]
    fn order_by_net<const PLACE: usize>(
        &self,
        position: Position,
        need: i32,
        cards: u64,
        queue: &mut Queue,
    ) {
        cpu::tuned(
            #[inline(always)]
            move || {
                self.ordering_net.rate(
                    self.layout,
                    &position,
                    PLACE,
                    need,
                    cards,
                    #[inline(always)]
                    |slot, rated| queue.push(slot, rated.rating()),
                );
            },
        );
    }
}
