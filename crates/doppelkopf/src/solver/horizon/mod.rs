//! The lead in eyes that one side can force over some tricks: alpha-beta with minimal windows.
//!
//! `open-forest` looks ahead with it. The search of whole endings cannot stop at a horizon, since
//! its bounds take every card to be played.

mod ordering;
mod transposition;

use std::time::Instant;

use arrayvec::ArrayVec;
use ggzbot_core::clock::{is_past, most_table_bytes};
use ggzbot_core::cpu;

use self::ordering::{OpenTrick, ordering_score};
use self::transposition::TranspositionTable;
use crate::order::Order;
use crate::pile::{CardId, Pile, card_ids};
use crate::play::Play;
use crate::public_state::Seats;
use crate::{ALL_EYES, MOST_TRICKS, SEATS};

/// How many nodes are searched between two looks at the clock.
const CLOCK_NODES: u64 = 4096;
const FIRST_STEP: i16 = 24;

pub(crate) struct EyesSolver {
    order: &'static Order,
    hands: [Pile; SEATS],
    /// The seats that want a high lead.
    side: Seats,
    start: OpenTrick,
    tricks: u8,
    /// The cards that each seat started with, whose twin an earlier seat holds.
    second_copies: [u32; SEATS],
    /// The eyes in the hands.
    left: i16,
    table: TranspositionTable,
    nodes: u64,
    deadline: Option<Instant>,
    next_clock_check: u64,
    is_late: bool,
}

impl EyesSolver {
    /// For so many tricks, the open one included, or as many as are left.
    pub(crate) fn new(play: &Play, side: Seats, tricks: u8, deadline: Option<Instant>) -> Self {
        let (public, hands, mut seen) = (&play.public, play.hands.0, 0);
        let (trick, tricks) = (public.trick, tricks.clamp(1, public.tricks_left().max(1)));
        let eyes =
            hands.iter().flat_map(|hand| hand.iter()).map(|id| i16::from(public.order.eyes(id)));
        Self {
            order: public.order,
            hands,
            side,
            start: OpenTrick {
                len: trick.len,
                turn: public.turn.index() as u8,
                winner: trick.winner.index() as u8,
                best: trick.best as u8,
                eyes: trick.eyes.into(),
                suit: trick.suit,
            },
            tricks,
            second_copies: hands.map(|hand| {
                let again = hand.kinds() & seen;
                seen |= hand.kinds();
                again
            }),
            left: eyes.sum(),
            table: TranspositionTable::new(tricks, most_table_bytes(deadline)),
            nodes: 0,
            deadline,
            next_clock_check: if deadline.is_some() { CLOCK_NODES } else { u64::MAX },
            is_late: false,
        }
    }

    /// The side's eyes less the others' in those tricks, and the cheapest card that gets it. `None`
    /// if the deadline comes first.
    pub(crate) fn solve(&mut self) -> Option<(i32, CardId)> {
        let (start, most) = (self.start, i16::from(ALL_EYES) + 1);
        let mut cards: Vec<CardId> = card_ids(self.choices(start)).collect();
        cards.sort_by_key(|&id| self.order.discard_cost(id));
        // These bounds are on the mover's own lead.
        let sign = if self.side >> start.turn & 1 == 1 { 1 } else { -1 };
        let (mut low, mut high, mut target, mut step) = (-most, most, 0, FIRST_STEP);
        while low < high && !self.is_late {
            let (mut value, of_side) = (-most, if sign > 0 { target } else { 1 - target });
            let reaches = |&id: &CardId| {
                value = value.max(sign * self.try_card(start, self.tricks, of_side, id));
                value >= target
            };
            // The cards before the first that reaches the target are worse than it.
            match cards.iter().position(reaches) {
                Some(place) => (low, cards) = (value, cards.split_off(place)),
                None => high = value,
            }
            // It steps away from an even game until it has passed the value, and then halves.
            let middle = (low + high + 1).div_euclid(2);
            target =
                if value >= target { middle.min(low + step) } else { middle.max(high + 1 - step) };
            step = most.min(2 * step);
        }
        (!self.is_late).then_some(((sign * low).into(), *cards.first()?))
    }

    #[inline(always)]
    fn choices(&self, trick: OpenTrick) -> u32 {
        let hand = |steps: u8| self.hands[usize::from(trick.turn + steps) % SEATS];
        let on_table = u32::from(trick.len > 0) << trick.best;
        let rivals = hand(1).kinds() | hand(2).kinds() | hand(3).kinds() | on_table;
        self.order.distinct(trick.legal(hand(0)), rivals, 0)
    }

    /// Each card has one owner throughout, so the cards that are left name the position.
    #[inline(always)]
    fn key(&self, leader: u8) -> u64 {
        let part = |(hand, again): (&Pile, u32)| {
            let second = hand.twins() | hand.kinds() & again;
            u64::from(hand.kinds() & !again) | u64::from(second) << 24
        };
        self.hands.iter().zip(self.second_copies).map(part).sum::<u64>() << 2 | u64::from(leader)
    }

    /// Like all searches here, it gives a lower bound if that reaches `target`, else an upper one.
    fn search(
        &mut self,
        trick: OpenTrick,
        tricks: u8,
        target: i16,
        hint: Option<u8>,
    ) -> (i16, CardId) {
        cpu::tuned(
            #[inline(always)]
            || self.search_cards(trick, tricks, target, hint),
        )
    }

    #[inline(always)]
    fn search_cards(
        &mut self,
        trick: OpenTrick,
        tricks: u8,
        target: i16,
        hint: Option<u8>,
    ) -> (i16, CardId) {
        let (choices, wants_more) = (self.choices(trick), self.side >> trick.turn & 1 == 1);
        if trick.len == 3
            && tricks > 2
            && !choices.is_power_of_two()
            && let Some(known) = self.transposition_cutoff(trick, choices, target)
        {
            return known;
        }
        let side = if wants_more { self.side } else { !self.side };
        let mut cards = ArrayVec::<i32, { MOST_TRICKS as usize }>::new();
        for id in card_ids(choices).take(cards.capacity()) {
            let rank = match choices.is_power_of_two() || hint == Some(id as u8) {
                true => 100_000,
                false => ordering_score(self.order, &self.hands, side, trick, id),
            };
            cards.push(rank << 5 | id as i32);
        }
        let mut best = (if wants_more { -i16::MAX } else { i16::MAX }, 0);
        while let Some(place) = (0..cards.len()).max_by_key(|&place| cards[place]) {
            let id = (cards.swap_remove(place) & 31) as CardId;
            let value = self.try_card(trick, tricks, target, id);
            if (value > best.0) == wants_more {
                best = (value, id);
            }
            if (value >= target) == wants_more {
                break;
            }
        }
        best
    }

    /// A last card of the trick that the table already shows to settle the target.
    #[inline(always)]
    fn transposition_cutoff(
        &mut self,
        trick: OpenTrick,
        choices: u32,
        target: i16,
    ) -> Option<(i16, CardId)> {
        let seat = usize::from(trick.turn) % SEATS;
        let wants_more = self.side >> trick.turn & 1 == 1;
        for id in card_ids(choices) {
            let (hand, next) = (self.hands[seat], trick.after(self.order, id));
            self.hands[seat] = hand - Pile::one(id);
            let entry = self.table.probe(self.key(next.winner));
            self.hands[seat] = hand;
            let value = entry
                .map(|entry| self.gain(next) + if wants_more { entry.low } else { entry.high });
            if let Some(value) = value.filter(|&value| (value >= target) == wants_more) {
                return Some((value, id));
            }
        }
        None
    }

    #[inline(always)]
    fn try_card(&mut self, trick: OpenTrick, tricks: u8, target: i16, id: CardId) -> i16 {
        let (seat, eyes) = (usize::from(trick.turn) % SEATS, i16::from(self.order.eyes(id)));
        let (hand, next) = (self.hands[seat], trick.after(self.order, id));
        (self.hands[seat], self.left) = (hand - Pile::one(id), self.left - eyes);
        self.nodes += 1;
        let value = if usize::from(next.len) < SEATS {
            self.search(next, tricks, target, None).0
        } else {
            let gain = self.gain(next);
            gain + self.between_tricks(next.winner, tricks - 1, target - gain)
        };
        (self.hands[seat], self.left) = (hand, self.left + eyes);
        value
    }

    #[inline(always)]
    fn gain(&self, trick: OpenTrick) -> i16 {
        if self.side >> trick.winner & 1 == 1 { trick.eyes } else { -trick.eyes }
    }

    #[inline(always)]
    fn between_tricks(&mut self, leader: u8, tricks: u8, target: i16) -> i16 {
        let trick = OpenTrick { turn: leader, ..OpenTrick::default() };
        if tricks == 0 {
            return 0;
        }
        if self.hands[0].len() == 1 {
            let card =
                |trick: &OpenTrick| self.hands[usize::from(trick.turn) % SEATS].kinds().ilog2();
            return self
                .gain((0..SEATS).fold(trick, |trick, _| trick.after(self.order, card(&trick))));
        }
        if self.nodes >= self.next_clock_check {
            self.is_late = is_past(self.deadline);
            self.next_clock_check = if self.is_late { 0 } else { self.nodes + CLOCK_NODES };
        }
        let [mut low, mut high] = self.sure_bounds(tricks);
        if low >= target || self.is_late {
            return low;
        }
        if high < target {
            return high;
        }
        if tricks == 1 {
            return self.last_trick(trick, target);
        }
        let (key, mut lead) = (self.key(leader), None);
        if let Some(entry) = self.table.probe(key) {
            (low, high, lead) = (entry.low, entry.high, entry.lead);
            if low >= target || high < target {
                return if low >= target { low } else { high };
            }
        }
        let (value, id) = self.search(trick, tricks, target, lead);
        let bounds = if value >= target { [value, high] } else { [low, value] };
        let is_cut = (value >= target) == (self.side >> leader & 1 == 1);
        self.table.store(key, tricks, bounds, is_cut.then_some(id).or(lead.map(CardId::from)));
        value
    }

    /// The last trick before the horizon. No card is worth keeping, so it needs no table and no
    /// order.
    #[inline(always)]
    fn last_trick(&self, trick: OpenTrick, target: i16) -> i16 {
        self.best_of(
            trick,
            target,
            #[inline(always)]
            |second| {
                self.best_of(
                    second,
                    target,
                    #[inline(always)]
                    |third| {
                        self.best_of(
                            third,
                            target,
                            #[inline(always)]
                            |fourth| {
                                self.best_of(
                                    fourth,
                                    target,
                                    #[inline(always)]
                                    |trick| self.gain(trick),
                                )
                            },
                        )
                    },
                )
            },
        )
    }

    /// Tries the legal cards from the top.
    #[inline(always)]
    fn best_of(&self, trick: OpenTrick, target: i16, value: impl Fn(OpenTrick) -> i16) -> i16 {
        let wants_more = self.side >> trick.turn & 1 == 1;
        let mut cards = trick.legal(self.hands[usize::from(trick.turn) % SEATS]);
        let mut best = if wants_more { -i16::MAX } else { i16::MAX };
        while let Some(id) = cards.checked_ilog2().filter(|_| (best >= target) != wants_more) {
            let value = value(trick.after(self.order, id));
            best = if wants_more { best.max(value) } else { best.min(value) };
            cards ^= 1 << id;
        }
        best
    }

    /// No more can be won than the cards hold. When the search goes to the end, the trumps that
    /// no opponent can beat come home.
    #[inline(always)]
    fn sure_bounds(&self, tricks: u8) -> [i16; 2] {
        if self.hands[0].len() != u32::from(tricks) {
            let most = |hand: &Pile| {
                let aces_and_tens = hand.count(self.order.aces_and_tens).min(tricks.into()) as i16;
                11 * aces_and_tens + 4 * (i16::from(tricks) - aces_and_tens)
            };
            let most = self.left.min(self.hands.iter().map(most).sum());
            return [-most, most];
        }
        let mut sides = [Pile::EMPTY; 2];
        for (seat, &hand) in self.hands.iter().enumerate() {
            let own = &mut sides[usize::from(self.side >> seat & 1)];
            *own = *own + hand.within(self.order.trumps);
        }
        let sure = |own: Pile, theirs: Pile| {
            let top = theirs.kinds().checked_ilog2().map_or(0, |top| top + 1);
            let masters = card_ids(own.kinds() >> top << top);
            masters.map(|id| (own.copies(id) * u32::from(self.order.eyes(id))) as i16).sum::<i16>()
        };
        [2 * sure(sides[1], sides[0]) - self.left, self.left - 2 * sure(sides[0], sides[1])]
    }
}
