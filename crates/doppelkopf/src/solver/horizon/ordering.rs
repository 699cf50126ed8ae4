//! Which cards a solver tries first. It changes the speed, never a value.

use crate::SEATS;
use crate::order::{HEART_TEN, Order};
use crate::pile::{CardId, Pile, above};

/// A trick in the making, with seats as numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenTrick {
    pub len: u8,
    pub turn: u8,
    pub winner: u8,
    pub best: u8,
    pub eyes: i16,
    pub suit: u32,
}

impl OpenTrick {
    #[inline(always)]
    pub(super) fn legal(&self, hand: Pile) -> u32 {
        let following = hand.kinds() & self.suit;
        if following == 0 { hand.kinds() } else { following }
    }

    #[inline(always)]
    pub(super) fn after(mut self, order: &Order, id: CardId) -> Self {
        if self.len == 0 || order.beaters(self.best.into()) >> id & 1 == 1 {
            (self.best, self.winner) = (id as u8, self.turn);
        }
        if self.len == 0 {
            self.suit = order.suit(id);
        }
        self.eyes += i16::from(order.eyes(id));
        Self { len: self.len + 1, turn: (self.turn + 1) % SEATS as u8, ..self }
    }
}

/// What each feature of a card adds to its score, when it leads, when it follows and when it is the
/// last of its trick. They were fitted to the nodes that random endings take.
const WEIGHTS: [[i32; FEATURES]; 3] = [
    [40, 46, 0, 1, -2, 14, -17, -14, 1, -8, -2, 8, -3],
    [40, 10, 8, 1, -3, 0, 0, -20, 2, -8, -1, -6, -4],
    [40, 10, 8, 2, -1, 0, 0, -20, 2, -16, -1, 2, -1],
];
const FEATURES: usize = 13;

/// `side` are the seats of the mover's side.
#[inline(always)]
pub(super) fn ordering_score(
    order: &Order,
    hands: &[Pile; SEATS],
    side: u8,
    trick: OpenTrick,
    id: CardId,
) -> i32 {
    let next = trick.after(order, id);
    let (mut best, mut can_win) = (CardId::from(next.best), side >> next.winner & 1 == 1);
    let (mut stands, mut replies, mut smears) = (can_win, 0, 0);
    for steps in 0..SEATS as u8 - next.len {
        let seat = (next.turn + steps) % SEATS as u8;
        let (legal, is_ally) = (next.legal(hands[usize::from(seat)]), side >> seat & 1 == 1);
        if let Some(higher) = (legal & order.beaters(best)).checked_ilog2() {
            (best, can_win) = (higher, is_ally);
        }
        if is_ally {
            smears += i32::from(legal & order.aces_and_tens & !(1 << HEART_TEN) != 0);
        } else {
            stands &= legal & order.beaters(next.best.into()) == 0;
            replies += legal.count_ones() as i32;
            smears += i32::from(legal & !order.aces_and_tens == 0);
        }
    }
    let rivals = (0..SEATS)
        .filter(|seat| side >> seat & 1 == 0)
        .fold(0, |all, seat| all | hands[seat].kinds());
    let (suit, eyes) = (order.suit(id), i32::from(order.eyes(id)));
    let (is_trump, higher) = (i32::from(order.is_trump(id)), rivals & suit & above(id));
    let (can_win, is_master) = (i32::from(can_win), i32::from(higher == 0));
    let features = [
        can_win,
        i32::from(stands),
        can_win * i32::from(trick.eyes) / 4,
        can_win * eyes,
        (1 - can_win) * eyes,
        can_win * smears,
        replies,
        is_trump,
        is_trump * higher.count_ones() as i32,
        is_trump * is_master,
        is_trump * (id as i32 - 11) / 2,
        (1 - is_trump) * is_master,
        (1 - is_trump) * hands[usize::from(trick.turn) % SEATS].count(suit) as i32,
    ];
    let weigh = |weights: [i32; FEATURES]| {
        (0..FEATURES).fold(0, |sum, index| sum + weights[index] * features[index])
    };
    match trick.len {
        0 => weigh(WEIGHTS[0]),
        3 => weigh(WEIGHTS[2]),
        _ => weigh(WEIGHTS[1]),
    }
}
