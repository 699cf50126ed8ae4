//! What the games check actions and events with.

use super::Illegal;

/// Refuses an action unless a condition holds.
#[inline]
pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), Illegal> {
    if holds { Ok(()) } else { Err(Illegal(otherwise)) }
}

/// For what a view is told.
pub(crate) mod told {
    use crate::game::Contradiction;

    pub(crate) type Told = Result<(), Contradiction>;

    /// Refuses an event unless a condition holds.
    pub(crate) fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Told {
        if holds { Ok(()) } else { Err(Contradiction(otherwise())) }
    }
}
