//! Why a host does not take a client's message.

use std::fmt;

use ggzbot_core::RefereeError;

/// The numbers go on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The answer to an open request, which stays open.
    Illegal = 1,
    Unasked = 2,
    /// The answer to a request that the game has overtaken, by no fault of the client.
    Late = 3,
    Malformed = 4,
    Oversized = 5,
    /// The host closes the connection.
    Broken = 6,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub cause: Cause,
    reason: &'static str,
}

impl Refusal {
    pub const UNASKED: Self = Self { cause: Cause::Unasked, reason: "it was not asked for" };
    pub const LATE: Self = Self { cause: Cause::Late, reason: "the game has moved on" };
    pub const MALFORMED: Self = Self { cause: Cause::Malformed, reason: "it is malformed" };
    pub(crate) const OVERSIZED: Self = Self { cause: Cause::Oversized, reason: "it is too long" };
    pub const BROKEN: Self =
        Self { cause: Cause::Broken, reason: "it is cut short, or has no length" };
    pub const NOT_ON_OFFER: Self = Self::illegal("that is not on offer");

    pub const fn illegal(reason: &'static str) -> Self {
        Self { cause: Cause::Illegal, reason }
    }
}

impl From<RefereeError> for Refusal {
    fn from(error: RefereeError) -> Self {
        match error {
            RefereeError::Illegal(illegal) => Self::illegal(illegal.0),
            _ => Self::illegal("the referee has failed"),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause {
            Cause::Illegal => write!(f, "Your seat cannot do that: {}.", self.reason),
            _ => write!(f, "Your message is refused: {}.", self.reason),
        }
    }
}
