//! A side's clock in a game, and the share of it that a move may take.

use std::time::Duration;

use ggzbot_othello::Position;

/// What a move may cost beside its search: the pipes, and a search that stops a little late.
const OVERHEAD: Duration = Duration::from_millis(10);
/// The part of the time that is never planned with.
const RESERVE: f64 = 0.05;
/// The weights by which main time is shared out: in the opening, which has more than so many empty
/// squares, in the middle game, and once the game is solved.
const WEIGHTS: [f64; 3] = [1.0, 1.25, 0.15];
const OPENING_EMPTIES: u32 = 40;
/// A move that needs it may take so many times its share.
const OVERTIME: f64 = 3.0;

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub share: Duration,
    /// What it may take at the cost of the later moves.
    pub most: Duration,
}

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

    /// In byo-yomi the moves get even shares, with one to spare.
    pub(super) fn allowance(&self, position: &Position) -> Allowance {
        let empties = position.board().empties().count_ones();
        let moves = if self.moves == 0 { empties.div_ceil(2) } else { self.moves };
        let usable = self.left.saturating_sub(OVERHEAD.saturating_mul(moves)).as_secs_f64()
            * (1.0 - RESERVE);
        let share = match self.moves {
            0 => usable * part_of_main_time(empties, usable),
            moves => usable / (f64::from(moves) + 1.0),
        };
        let time = |value| seconds(value).unwrap_or_default();
        Allowance {
            share: time(share),
            most: time((OVERTIME * share).min(usable / 2.0).max(share)),
        }
    }
}

fn part_of_main_time(empties: u32, seconds_left: f64) -> f64 {
    // A second solves 19 empty squares with time to spare, and each further one takes 2.5 times as long.
    let solved = 19.0 + seconds_left.log(2.5);
    let [opening, middle, ending] = WEIGHTS;
    let unsolved = |empties| if empties > OPENING_EMPTIES { opening } else { middle };
    let weight = |empties| if f64::from(empties) <= solved { ending } else { unsolved(empties) };
    let later: f64 = (1..empties.saturating_sub(1)).rev().step_by(2).map(weight).sum();
    unsolved(empties) / (unsolved(empties) + later + ending)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_whole_game_fits_its_clock_even_with_all_the_overtime() {
        for (main, takes_most) in [(1, false), (1, true), (900, false), (900, true)] {
            let (mut clock, mut position) = (Clock::new(main * SECOND, None), Position::START);
            let mut used = Duration::ZERO;
            // One side makes every move, as it nearly does when the other keeps passing.
            while let Some(ready) = position.ready() {
                let Allowance { share, most } = clock.allowance(&ready);
                assert!(share <= most);
                let time = if takes_most { most } else { share } + Duration::from_millis(2);
                clock.spend(time);
                used += time;
                position = ready.after(ready.board().moves().next().unwrap());
            }
            assert!(used > main * SECOND / 2 && used < main * SECOND, "{used:?}");
        }
    }

    #[test]
    fn main_time_is_spent_before_the_game_is_solved() {
        let mut left = 60.0;
        for empties in (22..=60).rev().step_by(2) {
            left -= left * part_of_main_time(empties, left);
        }
        assert!((1.0..6.0).contains(&left), "{left}");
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
