//! Whether a move's share of the clock leaves room for a deeper search.

use std::time::{Duration, Instant};

use ggzbot_core::clock::now;

use crate::Square;

/// The part of its share that even the clearest choice takes.
const LEAST_PATIENCE: f64 = 0.15;

pub(super) struct TimePlan {
    start: Instant,
    share: Duration,
    best: Option<Square>,
    /// The changes of the best move, each counting half as much as one a level later.
    changes: f64,
    /// The part of the last level's nodes that it took to refute the other moves.
    contest: f64,
}

impl TimePlan {
    pub(super) fn until(end: Instant) -> Self {
        let start = now();
        Self {
            start,
            share: end.saturating_duration_since(start),
            best: None,
            changes: 0.0,
            contest: 1.0,
        }
    }

    /// Takes in a finished level, with all its nodes and those of its best move.
    pub(super) fn note(&mut self, best: Square, nodes: u64, nodes_of_best: u64) {
        let has_changed = self.best.replace(best).is_some_and(|before| before != best);
        self.changes = self.changes / 2.0 + f64::from(u8::from(has_changed));
        self.contest = 1.0 - nodes_of_best as f64 / nodes.max(1) as f64;
    }

    /// The part of the share after which no further level is begun.
    fn patience(&self) -> f64 {
        (LEAST_PATIENCE + self.contest) * (1.0 + self.changes / 2.0)
    }

    pub(super) fn is_spent(&self) -> bool {
        (now() - self.start).as_secs_f64() >= self.share.as_secs_f64() * self.patience()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clear_choice_gets_less_than_its_share_and_an_unsettled_one_more() {
        let patience = |levels: &[(u8, u64)]| {
            let mut plan = TimePlan::until(now());
            for &(best, nodes_of_best) in levels {
                plan.note(Square::first(1 << best), 100, nodes_of_best);
            }
            plan.patience()
        };
        assert!(patience(&[(1, 50), (1, 90), (1, 95)]) < 0.3);
        assert!(patience(&[(1, 50), (2, 30), (1, 30)]) > 1.0);
        assert!(patience(&[(1, 30), (2, 30), (2, 30)]) > patience(&[(2, 30); 3]));
    }
}
