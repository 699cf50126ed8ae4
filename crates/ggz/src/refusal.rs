//! Why a host does not take a client's message.

use std::fmt;

use ggzbot_core::RefereeError;

/// The kinds of refusal. The numbers go on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The answer to an open request, which stays open.
    Illegal = 1,
    /// Nothing of this kind was asked for.
    Unasked = 2,
    /// The answer to a request that the game has overtaken, by no fault of the client.
    Late = 3,
    /// Its fields cannot be read.
    Malformed = 4,
    /// It is longer than a client's packet may be.
    Oversized = 5,
    /// The host closes the connection.
    Broken = 6,
}

/// A cause with its explanation. `Display` gives the sentence for the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The kind of refusal.
    pub cause: Cause,
    reason: &'static str,
}

impl Refusal {
    /// See [`Cause::Unasked`].
    pub const UNASKED: Self = Self { cause: Cause::Unasked, reason: "it was not asked for" };
    /// See [`Cause::Late`].
    pub const LATE: Self = Self { cause: Cause::Late, reason: "the game has moved on" };
    /// See [`Cause::Malformed`].
    pub const MALFORMED: Self = Self { cause: Cause::Malformed, reason: "it is malformed" };
    pub(crate) const OVERSIZED: Self = Self { cause: Cause::Oversized, reason: "it is too long" };
    /// See [`Cause::Broken`].
    pub const BROKEN: Self =
        Self { cause: Cause::Broken, reason: "it is cut short, or has no length" };
    /// An answer that is none of the choices.
    pub const NOT_ON_OFFER: Self = Self::illegal("that is not on offer");

    /// `reason` completes "Your seat cannot do that: ...".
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
