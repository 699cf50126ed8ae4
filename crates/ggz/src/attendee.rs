//! Who is connected to a table.

use ggzbot_core::Seat;

/// A client of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attendee {
    /// The client in this seat.
    Player(Seat),
    /// The spectator with this number.
    Spectator(u32),
}

impl Attendee {
    /// `None` for a spectator.
    pub fn seat(self) -> Option<Seat> {
        if let Self::Player(seat) = self { Some(seat) } else { None }
    }

    /// The seat from which it sees the table.
    pub fn viewpoint(self) -> Seat {
        self.seat().unwrap_or(Seat::FIRST)
    }
}
