//! Runs the binary as users do.

// Clippy counts only `#[test]` functions as test code, and not their helpers.
#![allow(clippy::unwrap_used, clippy::panic)]

mod analyse;
#[cfg(unix)]
mod bots;
mod chat;
mod daemon;
mod dataset;
mod doppelkopf;
mod engines;
mod first_use;
mod install;
mod matches;
mod models;
#[cfg(unix)]
mod module;
#[cfg(unix)]
mod offered;
mod operating;
mod othello;
mod other_server;
mod outputs;
mod packets;
mod people;
mod play;
mod real_server;
mod replay;
mod review;
mod saved_files;
mod server;
mod skat;
mod solve;
mod status;
mod strength;
mod support;
mod tichu;
mod tls;
mod tournaments;
