//! A bot in any language, which speaks JSON lines. `protocols/bots.md` describes them.

mod check;
mod failure;
mod messages;
mod process_pool;
mod strategy;

pub(crate) use check::{CheckResult, Coverage, check_bot, check_greeting};
pub(crate) use failure::{BotFailure, Violation};
#[cfg(any(test, fuzzing))]
pub(crate) use messages::is_message;
pub(crate) use messages::{MOST_CANDIDATES, VERSION};
pub(crate) use strategy::strategy;
