//! GGZCards numbers the seats for each client from its own.

use ggzbot_core::Seat;

use crate::WireError;

/// Turns positions into the seats of a client in position `own`, and back.
#[derive(Clone, Copy)]
pub struct SeatRotation {
    /// The client's position.
    pub own: Seat,
    /// How many seats the table has.
    pub seats: usize,
}

impl SeatRotation {
    /// The number by which the client knows a position.
    pub fn relative(self, position: Seat) -> u8 {
        position.counted_from(self.own, self.seats).index() as u8
    }

    /// The position behind one of the client's numbers.
    pub fn position(self, relative: u8) -> Result<Seat, WireError> {
        let steps = Seat::new(relative.into(), self.seats).ok_or(WireError::Malformed("seat"))?;
        Ok(self.own.after(steps.index(), self.seats))
    }

    /// A value for each position, in the order in which the client expects them.
    pub fn around<T>(self, value: impl FnMut(Seat) -> T) -> Vec<T> {
        (0..self.seats).map(|steps| self.own.after(steps, self.seats)).map(value).collect()
    }
}
