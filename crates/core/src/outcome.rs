//! What a finished game comes to.

use std::cmp::Ordering;
use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::Seat;

/// How a game ended for one seat. A seat wins when its side does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Its side won.
    Win,
    /// Another side won.
    Loss,
    /// Nobody won.
    Draw,
}

impl From<Ordering> for Verdict {
    /// From "our side compared with theirs".
    fn from(order: Ordering) -> Self {
        match order {
            Ordering::Greater => Self::Win,
            Ordering::Less => Self::Loss,
            Ordering::Equal => Self::Draw,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        })
    }
}

/// The points and verdict of every seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    points: [i32; Seat::LIMIT],
    verdicts: [Verdict; Seat::LIMIT],
}

impl Outcome {
    /// Asks `result` for the points and verdict of each seat at a table of `count`.
    pub fn new(count: usize, mut result: impl FnMut(Seat) -> (i32, Verdict)) -> Self {
        let mut outcome = Self { points: [0; Seat::LIMIT], verdicts: [Verdict::Draw; Seat::LIMIT] };
        for seat in Seat::all(count) {
            (outcome.points[seat.index()], outcome.verdicts[seat.index()]) = result(seat);
        }
        outcome
    }

    /// The seat's points, in the game's own unit.
    pub fn points(&self, seat: Seat) -> i32 {
        self.points[seat.index()]
    }

    /// The seat's points, less the mean of the other sides'. Seats whose numbers are equal modulo
    /// `sides` are a side.
    pub fn lead(&self, seat: Seat, sides: usize) -> f64 {
        let others = Seat::all(sides).filter(|other| other.index() != seat.index() % sides);
        let sum: f64 = others.map(|other| f64::from(self.points(other))).sum();
        f64::from(self.points(seat)) - sum / (sides - 1) as f64
    }

    /// Whether the seat won.
    pub fn verdict(&self, seat: Seat) -> Verdict {
        self.verdicts[seat.index()]
    }
}

/// A game's own measure of a player, such as contracts made. Its value is a [`Tally`]'s mean.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Its name in JSON and CSV.
    pub key: &'static str,
    /// Its name in a table.
    pub label: &'static str,
    /// Whether it is shown as a percentage.
    pub is_share: bool,
}

impl Figure {
    /// A figure that tables show as a number.
    pub const fn mean(key: &'static str, label: &'static str) -> Self {
        Self { key, label, is_share: false }
    }

    /// A figure that tables show as a percentage.
    pub const fn share(key: &'static str, label: &'static str) -> Self {
        Self { key, label, is_share: true }
    }
}

/// A sum over some number of occasions. Whole numbers keep it independent of the order of adding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(i64, u64)", into = "(i64, u64)")]
pub struct Tally {
    /// The sum of the values.
    pub sum: i64,
    /// How many there were.
    pub count: u64,
}

impl Tally {
    /// Counts one occasion.
    pub fn record(&mut self, value: impl Into<i64>) {
        *self += Self { sum: value.into(), count: 1 };
    }

    /// The mean, if there was any occasion.
    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}

/// Adds each tally to the total in its place.
pub fn add_tallies(totals: &mut [Tally], tallies: &[Tally]) {
    totals.iter_mut().zip(tallies).for_each(|(total, &tally)| *total += tally);
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.sum = self.sum.saturating_add(other.sum);
        self.count = self.count.saturating_add(other.count);
    }
}

impl From<(i64, u64)> for Tally {
    fn from((sum, count): (i64, u64)) -> Self {
        Self { sum, count }
    }
}

impl From<Tally> for (i64, u64) {
    fn from(tally: Tally) -> Self {
        (tally.sum, tally.count)
    }
}
