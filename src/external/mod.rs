//! Strategies that live in other processes.

pub(crate) mod gtp;
mod keeper;
mod program;
