//! A bot in any language, which speaks JSON lines. `protocols/bots.md` describes them.

mod exam;
mod messages;
mod processes;
mod strategy;
mod trouble;

pub(crate) use exam::{Coverage, Grade, check_greeting, examine};
#[cfg(any(test, fuzzing))]
pub(crate) use messages::is_message;
pub(crate) use messages::{MOST_CANDIDATES, VERSION};
pub(crate) use strategy::strategy;
pub(crate) use trouble::{Offence, Trouble};
