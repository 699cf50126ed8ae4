//! Strategies that live in other processes.

mod environment;
pub(crate) mod exec;
pub(crate) mod gtp;
mod keeper;
mod pipes;
mod program;

pub(crate) use environment::withhold;
pub(crate) use program::{await_partings, check_program};
