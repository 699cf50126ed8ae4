//! Alpha-beta with a wide window (Kupferschmid, chapters 4 and 5). It only serves to show what
//! minimal windows are worth.

use super::ordering::Queue;
use super::position::Position;
use super::search::Search;
use crate::play::DECLARER;

impl Search<'_> {
    /// The declarer's further points if they lie within the window, else a bound outside it. Also a
    /// best one of `cards`.
    pub(super) fn alpha_beta(
        &mut self,
        position: &Position,
        alpha: i32,
        beta: i32,
        cards: u32,
    ) -> (i32, u32) {
        match position.place() {
            0 => self.alpha_beta_cards::<0>(position, alpha, beta, cards, 0),
            1 => self.alpha_beta_cards::<1>(position, alpha, beta, cards, 0),
            _ => self.alpha_beta_cards::<2>(position, alpha, beta, cards, 0),
        }
    }

    fn alpha_beta_cards<const PLACE: usize>(
        &mut self,
        position: &Position,
        mut alpha: i32,
        mut beta: i32,
        cards: u32,
        hint: u32,
    ) -> (i32, u32) {
        let (mut queue, cards) = (Queue::new(), self.choices::<false>(position, cards));
        self.order::<false, PLACE>(position, (alpha + beta + 1) / 2, cards & !hint, &mut queue);
        if cards & hint != 0 {
            queue.push(hint.trailing_zeros(), i32::from(i16::MAX));
        }
        let sign = if position.turn == DECLARER { 1 } else { -1 };
        let mut best = (-sign * i32::from(i16::MAX), 0);
        while alpha < beta
            && let Some(id) = queue.pop()
        {
            self.nodes += 1;
            let mut after = position.after::<PLACE>(id);
            let points = if PLACE < 2 {
                self.alpha_beta(&after, alpha, beta, !0).0
            } else {
                let won = after.collect();
                won + self.alpha_beta_trick(&after, alpha - won, beta - won)
            };
            if sign * points > sign * best.0 {
                best = (points, 1 << id);
            }
            (alpha, beta) =
                if sign > 0 { (alpha.max(points), beta) } else { (alpha, beta.min(points)) };
        }
        best
    }

    fn alpha_beta_trick(&mut self, position: &Position, alpha: i32, beta: i32) -> i32 {
        if let Some(points) = self.ending::<false>(position) {
            return points;
        }
        let bounds = self.bounds::<false>(position, alpha, beta);
        if bounds.lower >= beta || bounds.upper <= alpha || bounds.lower == bounds.upper {
            return if bounds.upper <= alpha { bounds.upper } else { bounds.lower };
        }
        let (points, card) = self.alpha_beta_cards::<0>(position, alpha, beta, !0, bounds.lead);
        let lower = if points > alpha { points } else { bounds.lower };
        let upper = if points < beta { points } else { bounds.upper };
        bounds.key.inspect(|&key| self.table.store(key, lower, upper, card));
        points
    }
}
