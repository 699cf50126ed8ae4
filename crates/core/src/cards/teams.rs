//! Two teams of two, whose partners sit across the table.

use crate::Seat;

/// A seat's team at a table of four: 0 for seats 0 and 2, and 1 for the others.
#[inline(always)]
pub fn team(seat: Seat) -> usize {
    seat.index() % 2
}

/// The seat across a table of four.
#[inline(always)]
pub fn partner(seat: Seat) -> Seat {
    seat.after(2, 4)
}
