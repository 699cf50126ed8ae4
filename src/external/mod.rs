//! Strategies that live in other processes.

pub(crate) mod engine;
mod environment;
pub(crate) mod exec;
pub(crate) mod gtp;
pub(crate) mod offer;
mod pipes;
mod program;
mod sources;
mod watchdog;

pub(crate) use environment::register_secret;
pub(crate) use program::{START_TIME, await_shutdowns, check_program, is_command};
pub(crate) use sources::Sources;
