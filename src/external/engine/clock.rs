//! A side's clock in a game, and the share of it that a move may take.

use std::time::Duration;

use ggzbot_othello::Position;

/// What a move may cost beside its search: the pipes, and a search that stops a little late.
const OVERHEAD: Duration = Duration::from_millis(10);
/// The part of the time that is never planned with.
const RESERVE: f64 = 0.05;

/// Main time, and then Canadian byo-yomi.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clock {
    left: Duration,
    /// The moves to make in that time; 0 in main time.
    moves: u32,
    byo_yomi: Option<ByoYomi>,
}

/// A period for each run of so many moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ByoYomi {
    pub period: Duration,
    pub moves: u32,
}

/// A time that another program gives. One that is negative is none.
pub(super) fn seconds(value: f64) -> Option<Duration> {
    (!value.is_nan()).then(|| Duration::try_from_secs_f64(value.max(0.0)).unwrap_or(Duration::MAX))
}

impl Clock {
    pub(super) fn new(main: Duration, byo_yomi: Option<ByoYomi>) -> Self {
        let mut clock = Self { left: main, moves: 0, byo_yomi };
        clock.spend(Duration::ZERO);
        clock
    }

    /// The same clock, as the other program reads it.
    pub(super) fn set(known: Option<Self>, left: Duration, moves: u32) -> Self {
        match (known.and_then(|clock| clock.byo_yomi), moves) {
            (byo_yomi, 0) => Self::new(left, byo_yomi),
            (byo_yomi, moves) => Self { left, moves, byo_yomi },
        }
    }

    /// Counts a move that took this time.
    pub(super) fn spend(&mut self, time: Duration) {
        let overrun = time.saturating_sub(self.left);
        self.left = self.left.saturating_sub(time);
        match (self.moves, self.byo_yomi) {
            (0, Some(ByoYomi { period, moves })) if self.left.is_zero() => {
                (self.left, self.moves) = (period, moves);
                if !overrun.is_zero() {
                    self.spend(overrun);
                }
            }
            (1, Some(ByoYomi { period, moves })) => (self.left, self.moves) = (period, moves),
            (2.., _) => self.moves -= 1,
            _ => {}
        }
    }

    /// An even share of the time, with one share to spare.
    pub(super) fn allowance(&self, position: &Position) -> Duration {
        let empties = position.board().empties().count_ones();
        let moves = if self.moves == 0 { empties.div_ceil(2) } else { self.moves };
        let share = self.left.as_secs_f64() * (1.0 - RESERVE) / (f64::from(moves) + 1.0);
        seconds(share).unwrap_or_default().saturating_sub(OVERHEAD)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn the_shares_of_a_whole_game_fit_its_clock() {
        let (mut clock, mut position) = (Clock::new(SECOND, None), Position::START);
        let mut used = Duration::ZERO;
        // One side makes every move, as it nearly does when the other keeps passing.
        while let Some(ready) = position.ready() {
            let time = clock.allowance(&ready) + Duration::from_millis(2);
            clock.spend(time);
            used += time;
            position = ready.after(ready.board().moves().next().unwrap());
        }
        assert!(used > SECOND / 2 && used < SECOND, "{used:?}");
    }

    #[test]
    fn byo_yomi_follows_the_main_time_and_starts_again_after_its_moves() {
        let mut clock = Clock::new(SECOND, Some(ByoYomi { period: 10 * SECOND, moves: 3 }));
        let readings = [3, 1, 1, 1].map(|time| {
            clock.spend(time * SECOND);
            (clock.left.as_secs(), clock.moves)
        });
        assert_eq!(readings, [(8, 2), (7, 1), (10, 3), (9, 2)]);
    }
}
