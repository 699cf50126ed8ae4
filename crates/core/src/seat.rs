//! Places at a table.

use std::fmt;
use std::ops::{BitOr, Index, IndexMut};

use ggzbot_formats::written::whole_number;
use serde::{Deserialize, Serialize};

use crate::NotationError;

/// An absolute seat, counted from 0 in playing order.
///
/// ```
/// use ggzbot_core::{BySeat, Seat};
///
/// let last = Seat::FIRST.after(3, 4);
/// assert_eq!(last.after(1, 4), Seat::FIRST);
/// assert_eq!(Seat::new(4, 4), None);
/// assert_eq!(BySeat(["north", "east", "south", "west"])[last], "west");
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

impl Seat {
    /// The most seats that a game can have.
    pub const LIMIT: usize = 8;
    /// Seat 0.
    pub const FIRST: Self = Self(0);
    /// Seat 1.
    pub const SECOND: Self = Self(1);

    /// The seat with this number at a table of `count`, if there is one.
    pub fn new(index: usize, count: usize) -> Option<Self> {
        (index < count.min(Self::LIMIT)).then_some(Self(index as u8))
    }

    /// Every seat at a table of `count`.
    #[inline]
    pub fn all(count: usize) -> impl Iterator<Item = Self> + Clone {
        (0..count.min(Self::LIMIT) as u8).map(Self)
    }

    /// The seat's number.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The seat `steps` places later at a table of `count`.
    #[inline]
    #[must_use]
    pub fn after(self, steps: usize, count: usize) -> Self {
        let count = count.clamp(1, Self::LIMIT);
        Self(((self.index() + steps % count) % count) as u8)
    }

    /// The other seats at a table of `count`, from the next one on.
    #[inline]
    pub fn others(self, count: usize) -> impl Iterator<Item = Self> + Clone {
        (1..count).map(move |steps| self.after(steps, count))
    }

    /// Its number at a table of `count` whose seats are counted from `origin`.
    pub fn counted_from(self, origin: Self, count: usize) -> Self {
        self.after(count - origin.index() % count, count)
    }
}

impl TryFrom<u8> for Seat {
    type Error = NotationError;

    fn try_from(index: u8) -> Result<Self, NotationError> {
        Self::new(index.into(), Self::LIMIT)
            .ok_or_else(|| NotationError::new(&index.to_string(), "a seat from 0 to 7"))
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Some of the seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Seat>", into = "Vec<Seat>")]
pub struct SeatSet(u8);

impl SeatSet {
    /// No seat.
    pub const EMPTY: Self = Self(0);

    /// Every seat at a table of `count`.
    #[inline]
    pub fn all(count: usize) -> Self {
        Self(((1u16 << count.min(Seat::LIMIT)) - 1) as u8)
    }

    /// One seat.
    #[inline]
    pub fn only(seat: Seat) -> Self {
        Self(1 << seat.0)
    }

    /// Whether the seat is in the set.
    #[inline]
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    /// The lowest seat.
    #[inline]
    pub fn first(self) -> Option<Seat> {
        (self.0 != 0).then(|| Seat(self.0.trailing_zeros() as u8))
    }

    /// The seats, rising.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        Seat::all(Seat::LIMIT).filter(move |&seat| self.contains(seat))
    }
}

impl BitOr for SeatSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::EMPTY, |set, seat| set | Self::only(seat))
    }
}

impl From<Vec<Seat>> for SeatSet {
    fn from(seats: Vec<Seat>) -> Self {
        seats.into_iter().collect()
    }
}

impl From<SeatSet> for Vec<Seat> {
    fn from(seats: SeatSet) -> Self {
        seats.iter().collect()
    }
}

/// A value for each of `N` seats. Indexing goes round the table, so it cannot panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(bound(serialize = "[T; N]: Serialize", deserialize = "[T; N]: Deserialize<'de>"))]
pub struct BySeat<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> BySeat<T, N> {
    /// Asks `value` for each seat's entry.
    #[inline]
    pub fn from_fn(mut value: impl FnMut(Seat) -> T) -> Self {
        Self(std::array::from_fn(|index| value(Seat::FIRST.after(index, N))))
    }
}

impl<T: Default, const N: usize> Default for BySeat<T, N> {
    #[inline]
    fn default() -> Self {
        Self::from_fn(|_| T::default())
    }
}

impl<T, const N: usize> Index<Seat> for BySeat<T, N> {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index() % N]
    }
}

impl<T, const N: usize> IndexMut<Seat> for BySeat<T, N> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index() % N]
    }
}

/// A seat by its number, at a table of `count`.
pub fn numbered_seat(text: &str, count: usize) -> Result<Seat, String> {
    let seat = whole_number(text).and_then(|number| Seat::new(number.into(), count));
    seat.ok_or_else(|| format!("{} from 0 to {}", NotationError::new(text, "a seat"), count - 1))
}

/// A seat by its name or the name's first letter.
pub fn named_seat(text: &str, names: &[&str]) -> Option<Seat> {
    let is_meant = |name: &str| name.eq_ignore_ascii_case(text.trim());
    let place = names.iter().position(|name| is_meant(name) || name.get(..1).is_some_and(is_meant));
    Seat::new(place?, names.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_in_range_are_seats() {
        for text in ["2", "2.0", "2,00", "2E+00"] {
            assert_eq!(numbered_seat(text, 3).map(Seat::index), Ok(2), "{text}");
        }
        for text in ["", "3", "-1", "1.5", "0,1", "258", "NaN", "inf"] {
            assert!(numbered_seat(text, 3).unwrap_err().ends_with("not a seat from 0 to 2"));
        }
    }
}
