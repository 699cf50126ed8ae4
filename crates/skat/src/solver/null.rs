//! Whether the declarer of a null game can lose every trick (Kupferschmid, chapter 11).

use std::sync::LazyLock;

use foldhash::HashMap;
use ggzbot_core::cpu;

use super::ordering::Queue;
use super::techniques::{Disabled, Technique};
use crate::layout::{Family, above, below, card_ids, top};
use crate::play::{DECLARER, Play, next};

const SUITS: &[u32] = Family::Null.sides();

/// Each bit of a suit as a digit in base 4.
static DIGITS: LazyLock<[u16; 256]> = LazyLock::new(|| {
    std::array::from_fn(|cards| card_ids(cards as u32).map(|id| 1 << (2 * id)).sum())
});

/// For the owners of a suit's cards: twice a number for their order, and 1 if the declarer is safe.
static SHAPES: LazyLock<Vec<u16>> = LazyLock::new(|| {
    // Each order with the declarer's cards less the others' from the bottom, and whether he is
    // safe.
    let mut shapes = vec![(0u16, 0i8, true)];
    for _ in 0..8 {
        let lower = std::mem::take(&mut shapes);
        shapes.extend(&lower);
        for owner in 1..=3 {
            shapes.extend(lower.iter().map(|&(order, surplus, is_safe)| match owner {
                1 => (3 * order + owner, surplus + 1, is_safe && surplus >= 0),
                _ => (3 * order + owner, surplus - 1, is_safe),
            }));
        }
    }
    shapes.into_iter().map(|(order, _, is_safe)| 2 * order + u16::from(is_safe)).collect()
});

#[derive(Clone, Copy)]
struct Position {
    hands: [u32; 3],
    /// The cards of the open trick, and the suit led.
    trick: u32,
    led: u32,
    turn: usize,
    trick_winner: usize,
    /// The suits in which the declarer was not safe when the trick began.
    weak: u32,
}

impl Position {
    #[inline(always)]
    fn after(mut self, id: u32) -> Self {
        let card = 1 << id;
        if self.trick == 0 {
            self.led = 0xff << (id & !7);
        }
        if card & self.led > self.trick & self.led {
            self.trick_winner = self.turn;
        }
        self.hands = self.hands.map(|hand| hand & !card);
        (self.trick, self.turn) = (self.trick | card, next(self.turn));
        self
    }

    /// The highest card of the suit that the declarer can play without taking the trick.
    #[inline(always)]
    fn duck(&self, suit: u32) -> u32 {
        let later = &self.hands[1..3 - self.trick.count_ones().min(2) as usize];
        let forced = later
            .iter()
            .fold(self.trick & suit, |all, hand| all | hand & suit & (hand & suit).wrapping_neg());
        let under = self.hands[DECLARER] & suit & below(top(forced));
        1 << top(under) & under
    }
}

pub(super) struct NullSearch {
    disabled: Disabled,
    table: HashMap<u64, bool>,
    pub nodes: u64,
}

impl NullSearch {
    pub(super) fn new(disabled: Disabled) -> Self {
        Self { disabled, table: HashMap::default(), nodes: 0 }
    }

    /// Whether the declarer wins, and a card among `cards` that achieves the player's aim, or none.
    pub(super) fn null_window(
        &mut self,
        Play { public, hands, .. }: &Play,
        cards: u32,
    ) -> (bool, u32) {
        let (trick, led, turn, trick_winner) =
            (public.trick, public.led, public.turn, public.trick_winner);
        let position = Position { hands: *hands, trick, led, turn, trick_winner, weak: !0 };
        let legal = public.playable(hands[turn]);
        let card = match cards & legal == legal {
            true => self.winning_card(&position),
            false => card_ids(cards & legal)
                .find(|&id| self.wins(position.after(id)) == (turn == DECLARER))
                .map_or(0, |id| 1 << id),
        };
        ((card != 0) == (turn == DECLARER), card)
    }

    #[inline(never)]
    fn wins(&mut self, position: Position) -> bool {
        cpu::tuned(
            #[inline(always)]
            || self.wins_portably(position),
        )
    }

    #[inline(always)]
    fn wins_portably(&mut self, mut position: Position) -> bool {
        self.nodes += 1;
        if position.trick.count_ones() < 3 {
            return (self.winning_card(&position) != 0) == (position.turn == DECLARER);
        }
        if position.trick_winner == DECLARER || position.hands[DECLARER] == 0 {
            return position.trick_winner != DECLARER;
        }
        (position.turn, position.trick, position.led) = (position.trick_winner, 0, 0);
        let mut shapes: [u16; 4] = std::array::from_fn(|suit| {
            let [a, b, c] = position.hands.map(|hand| DIGITS[(hand >> (8 * suit)) as usize % 256]);
            SHAPES[usize::from(a + 2 * b + 3 * c)]
        });
        position.weak =
            SUITS.iter().zip(shapes).map(|(suit, shape)| suit * u32::from(shape & 1 == 0)).sum();
        if self.disabled.allows(Technique::SafeHands) && position.weak == 0 {
            return true;
        }
        let key = if self.disabled.allows(Technique::Shapes) {
            shapes.sort_unstable();
            shapes.iter().fold(position.turn as u64, |key, &shape| key << 15 | u64::from(shape))
        } else {
            let [a, b, c] = position.hands.map(u64::from);
            ((a | b) << 32 | a | c).wrapping_mul(3) + position.turn as u64
        };
        if let Some(&wins) = self.table.get(&key).filter(|_| self.disabled.allows(Technique::Table))
        {
            return wins;
        }
        let wins = self.winning_card(&position) == 0;
        self.table.insert(key, wins);
        wins
    }

    #[inline(always)]
    fn winning_card(&mut self, position: &Position) -> u32 {
        let mut queue = Queue::new();
        let (hand, is_declarer) = (position.hands[position.turn], position.turn == DECLARER);
        let mut cards = if hand & position.led == 0 { hand } else { hand & position.led };
        if self.disabled.allows(Technique::Equivalence) {
            let [a, b, c] = position.hands;
            cards = Family::Null.distinct(cards, (a | b | c | position.trick) & !hand);
        }
        if is_declarer {
            self.order_for_declarer(position, cards, &mut queue);
        } else {
            self.order_for_defender(position, cards, &mut queue);
        }
        while let Some(id) = queue.pop() {
            if self.wins(position.after(id)) == is_declarer {
                return 1 << id;
            }
        }
        0
    }

    #[inline(always)]
    fn order_for_declarer(&self, position: &Position, mut cards: u32, queue: &mut Queue) {
        let own = position.hands[DECLARER];
        let discards = position.trick != 0 && own & position.led == 0;
        let mut best = 0;
        for &suit in SUITS.iter().filter(|&suit| cards & suit != 0) {
            best |= if discards { 1 << top(own & suit) } else { position.duck(suit) };
        }
        // A lower card in place of a higher one never harms him.
        if self.disabled.allows(Technique::Dominance) {
            cards = best;
        }
        let is_ordered = self.disabled.allows(Technique::Ordering) && cards.count_ones() > 1;
        for id in card_ids(cards) {
            let suit = 0xff << (id & !7);
            let rating = 64 * (best >> id & 1) + 32 * (position.weak >> id & 1) + 8
                - (own & suit).count_ones();
            queue.push(id, if is_ordered { rating as i32 } else { 0 });
        }
    }

    #[inline(always)]
    fn order_for_defender(&self, position: &Position, cards: u32, queue: &mut Queue) {
        if cards.count_ones() == 1 || !self.disabled.allows(Technique::Ordering) {
            return card_ids(cards).for_each(|id| queue.push(id, 0));
        }
        let declarer = position.hands[DECLARER];
        let (own, partner) = (position.hands[position.turn], position.hands[3 - position.turn]);
        for id in card_ids(cards) {
            let (suit, height) = (0xff << (id & !7), id as i32 % 8);
            let length = |hand: u32| (hand & suit).count_ones() as i32;
            let is_weak = position.weak & suit != 0;
            let rating = if position.trick == 0 {
                let lowest = |hand: u32| hand & suit & (hand & suit).wrapping_neg();
                match (lowest(declarer) > (1 << id).max(lowest(partner)), length(declarer)) {
                    (true, _) => 1000,
                    (_, 0) => -100,
                    _ if is_weak => 100 - height - 10 * length(partner),
                    _ => 50 - 10 * length(partner) + height,
                }
            } else if suit == position.led {
                let is_waiting =
                    position.trick.count_ones() == 1 && next(position.turn) == DECLARER;
                let traps = match is_waiting {
                    true => {
                        declarer & suit != 0
                            && declarer & suit & below(id.max(top(position.trick))) == 0
                    }
                    false => {
                        position.trick_winner == DECLARER && position.trick & suit & above(id) != 0
                    }
                };
                1000 * i32::from(traps) + height
            } else {
                let blocks = is_weak && declarer & suit & below(id) != 0;
                100 * i32::from(blocks) - 100 * i32::from(is_weak && !blocks) - 8 * length(own)
                    + height
            };
            queue.push(id, rating);
        }
    }
}
