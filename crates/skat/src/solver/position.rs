//! A suit game or a grand in the search.

use crate::SEATS;
use crate::layout::{Family, POINTS, above, below, card_ids, points_of, top};
use crate::play::{DECLARER, Play, next};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub family: Family,
    /// Without the cards of the open trick, which are in `live` and `points_left` all the same.
    pub hands: [u32; SEATS],
    pub live: u32,
    /// The points of the live cards.
    pub points_left: i32,
    /// Two bits for each card in a hand: its player and 1.
    pub owners: u64,
    pub turn: usize,
    /// The open trick's points, the suit led, and the best card with its player.
    pub trick_points: i32,
    pub led: u32,
    pub top: u32,
    pub trick_winner: usize,
}

impl Position {
    pub(crate) fn new(Play { public, hands, .. }: &Play) -> Self {
        let live = hands[0] | hands[1] | hands[2] | public.trick;
        let owned = |(hand, owner): (u32, u64)| card_ids(hand).map(move |id| owner << (2 * id));
        Self {
            family: public.family,
            hands: *hands,
            live,
            points_left: points_of(live) as i32,
            owners: hands.iter().copied().zip(1..).flat_map(owned).sum(),
            turn: public.turn,
            trick_points: public.trick_points.into(),
            led: public.led,
            top: public.top,
            trick_winner: public.trick_winner,
        }
    }

    /// The hand of the player to act, of the next, and of the one after.
    #[inline(always)]
    pub(crate) fn around(&self) -> [u32; SEATS] {
        let second = next(self.turn);
        [self.hands[self.turn.min(2)], self.hands[second], self.hands[next(second)]]
    }

    #[inline(always)]
    pub(crate) fn legal(&self) -> u32 {
        let hand = self.hands[self.turn.min(2)];
        if hand & self.led == 0 { hand } else { hand & self.led }
    }

    /// The number of cards in the open trick.
    pub(crate) fn place(&self) -> usize {
        (self.live ^ (self.hands[0] | self.hands[1] | self.hands[2])).count_ones() as usize
    }

    /// Including the open one.
    #[inline(always)]
    pub(crate) fn tricks(&self) -> u32 {
        self.hands[self.turn.min(2)].count_ones()
    }

    /// The cards of the player to act that no other live card separates from this one.
    #[inline(always)]
    pub(super) fn run(&self, id: u32) -> u32 {
        let own = self.hands[self.turn.min(2)] & self.family.suit_of(id);
        let walls = self.live & !own;
        let (higher, lower) = (walls & above(id), walls & below(id));
        let above_lower = if lower == 0 { !0 } else { above(top(lower)) };
        own & (higher ^ higher.wrapping_sub(1)) & above_lower
    }

    /// `PLACE` is the number of cards in the trick.
    #[inline(always)]
    #[must_use]
    pub(super) fn after<const PLACE: usize>(mut self, id: u32) -> Self {
        let (id, player) = (id % 32, self.turn);
        self.hands = self.hands.map(|hand| hand & !(1 << id));
        self.owners &= !(3 << (2 * id));
        self.trick_points += i32::from(POINTS[id as usize]);
        if PLACE == 0 {
            (self.led, self.top, self.trick_winner) = (self.family.suit_of(id), id, player);
        } else if self.family.beaters(self.top) >> id & 1 == 1 {
            (self.top, self.trick_winner) = (id, player);
        }
        self.turn = next(player);
        self
    }

    /// Clears a full trick away, and gives the declarer's points from it.
    #[inline(always)]
    pub(super) fn collect(&mut self) -> i32 {
        let won = if self.trick_winner == DECLARER { self.trick_points } else { 0 };
        self.live = self.hands[0] | self.hands[1] | self.hands[2];
        self.points_left -= self.trick_points;
        (self.turn, self.trick_points, self.led) = (self.trick_winner, 0, 0);
        won
    }
}
