//! Alpha-beta with a wide window (Kupferschmid, chapters 4 and 5). It only serves to show what
//! minimal windows are worth.

use super::ordering::Queue;
use super::position::Position;
use super::search::Search;
use crate::play::DECLARER;

impl Search<'_> {
    /// The declarer's further points if they lie within the window, else a bound outside it. Also a
    /// best one of `cards`.
    pub(super) fn within(
        &mut self,
        position: &Position,
        window: (i32, i32),
        cards: u32,
    ) -> (i32, u32) {
        match position.place() {
            0 => self.try_within::<0>(position, window, (cards, 0)),
            1 => self.try_within::<1>(position, window, (cards, 0)),
            _ => self.try_within::<2>(position, window, (cards, 0)),
        }
    }

    fn try_within<const PLACE: usize>(
        &mut self,
        position: &Position,
        (mut alpha, mut beta): (i32, i32),
        (cards, hint): (u32, u32),
    ) -> (i32, u32) {
        let (mut queue, cards) = (Queue::new(), self.choices::<false>(position, cards));
        self.order::<false, PLACE>(position, (alpha + beta + 1) / 2, cards & !hint, &mut queue);
        if cards & hint != 0 {
            queue.push(hint.trailing_zeros(), i32::from(i16::MAX));
        }
        let sign = if position.turn == DECLARER { 1 } else { -1 };
        let mut best = (-sign * i32::from(i16::MAX), 0);
        while alpha < beta
            && let Some(card_id) = queue.pop()
        {
            self.nodes += 1;
            let mut after = position.after::<PLACE>(card_id);
            let points = if PLACE < 2 {
                self.within(&after, (alpha, beta), !0).0
            } else {
                let won = after.collect();
                won + self.open_within(&after, (alpha - won, beta - won))
            };
            if sign * points > sign * best.0 {
                best = (points, 1 << card_id);
            }
            (alpha, beta) =
                if sign > 0 { (alpha.max(points), beta) } else { (alpha, beta.min(points)) };
        }
        best
    }

    fn open_within(&mut self, position: &Position, (alpha, beta): (i32, i32)) -> i32 {
        if let Some(points) = self.ending::<false>(position) {
            return points;
        }
        let known = self.known::<false>(position, (alpha, beta));
        if known.least >= beta || known.most <= alpha || known.least == known.most {
            return if known.most <= alpha { known.most } else { known.least };
        }
        let (points, card) = self.try_within::<0>(position, (alpha, beta), (!0, known.lead));
        let least = if points > alpha { points } else { known.least };
        let most = if points < beta { points } else { known.most };
        known.key.inspect(|&key| self.memory.keep(key, (least, most), card));
        points
    }
}
