//! How the games of a match are played.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::fault::Activity;

/// What follows when a strategy fails, panics, is late or chooses an illegal action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnFault {
    Stop,
    /// A random move takes its place, and the fault is counted.
    Random,
}

/// How a game is to be played and kept.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub move_time: Option<Duration>,
    pub on_fault: OnFault,
    pub is_timed: bool,
    pub keeps_actions: bool,
    /// Abandons the game when it is set.
    pub stop: &'a AtomicBool,
    pub activity: &'a Activity,
}
