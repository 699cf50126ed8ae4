//! The last tricks of a suit game or a grand, with no order and no table.

use super::position::Position;
use crate::layout::{Family, POINTS, top};
use crate::play::{DECLARER, next};

/// The place in the trick of the card that takes it.
#[inline(always)]
fn winner(family: Family, [first, second, third]: [u32; 3]) -> usize {
    let rivals = family.suit_of(first.trailing_zeros()) | family.trumps();
    let (second, third) = (second & rivals, third & rivals);
    if first > second | third { 0 } else { 1 + usize::from(third > second) }
}

/// Whether the declarer takes the last trick, of cards by player.
#[inline(always)]
fn takes_last(family: Family, [own, first, second]: [u32; 3], leader: usize) -> bool {
    let rivals =
        family.suit_of([own, first, second][leader.min(2)].trailing_zeros()) | family.trumps();
    own & rivals > (first | second) & rivals
}

impl Position {
    /// The declarer's points.
    #[inline(always)]
    pub(super) fn last_trick(&self) -> i32 {
        if takes_last(self.family, self.hands, self.turn) { self.points_left } else { 0 }
    }

    /// The declarer's points.
    #[inline(always)]
    pub(super) fn last_two_tricks(&self) -> i32 {
        let (family, [first, second, third]) = (self.family, self.around());
        let players = [self.turn, next(self.turn), next(next(self.turn))];
        // With one legal card, both are the same.
        let both = |hand: u32, led: u32| {
            let legal = if hand & led == 0 { hand } else { hand & led };
            [legal & legal.wrapping_neg(), 1 << top(legal)]
        };
        let pick = |place: usize, a: i32, b: i32| {
            if players[place] == DECLARER { a.max(b) } else { a.min(b) }
        };
        let worth = |card: u32| i32::from(POINTS[top(card) as usize]);
        let mut by_lead = [0; 2];
        for (result, lead) in by_lead.iter_mut().zip(both(first, 0)) {
            let led = family.suit_of(lead.trailing_zeros());
            let mut ends = [[0; 2]; 2];
            for (ends, reply) in ends.iter_mut().zip(both(second, led)) {
                for (end, last) in ends.iter_mut().zip(both(third, led)) {
                    let trick_points = worth(lead) + worth(reply) + worth(last);
                    let trick = lead | reply | last;
                    let trick_winner = players[winner(family, [lead, reply, last])];
                    let takes_last =
                        takes_last(family, self.hands.map(|hand| hand & !trick), trick_winner);
                    *end = trick_points * i32::from(trick_winner == DECLARER)
                        + (self.points_left - trick_points) * i32::from(takes_last);
                }
            }
            *result = pick(1, pick(2, ends[0][0], ends[0][1]), pick(2, ends[1][0], ends[1][1]));
        }
        pick(0, by_lead[0], by_lead[1])
    }
}
