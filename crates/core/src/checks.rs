//! What the games check actions and events with.

use crate::Illegal;

/// Refuses an action unless a condition holds.
#[inline]
pub fn require(holds: bool, otherwise: &'static str) -> Result<(), Illegal> {
    if holds { Ok(()) } else { Err(Illegal(otherwise)) }
}

/// For what a view is told.
pub mod told {
    use crate::Contradiction;

    /// The result of adding an event to a view.
    pub type Told = Result<(), Contradiction>;

    /// Refuses an event unless a condition holds.
    pub fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Told {
        if holds { Ok(()) } else { Err(Contradiction(otherwise())) }
    }
}
