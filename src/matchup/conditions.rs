//! How the games of a match are played.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::fault::Activity;

/// What follows when a strategy fails, panics, is late or chooses an illegal action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnFault {
    /// Stop, and show the position
    #[default]
    Stop,
    /// Make a random move in its place, and mark the figures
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

impl<'a> Conditions<'a> {
    /// With no deadline, no timing and no list of actions.
    pub(crate) fn new(on_fault: OnFault, activity: &'a Activity) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self {
            move_time: None,
            on_fault,
            is_timed: false,
            keeps_actions: false,
            stop: &NEVER,
            activity,
        }
    }
}
