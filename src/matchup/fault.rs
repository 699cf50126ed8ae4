//! Where a strategy went wrong in a match, and where each running game stands.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use ggzbot_core::{Fault, Game, Seat};
use serde::Serialize;
use serde_json::Value;

use crate::lock::lock;

/// A view as JSON.
pub(crate) type Outline<G> = fn(&<G as Game>::View) -> String;

/// What a seat had before it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Position {
    /// As an outside bot is sent it.
    pub view: Value,
    pub legal: Vec<String>,
}

impl Position {
    pub(super) fn new<G: Game>(view: &G::View, outline: Outline<G>) -> Self {
        let legal = G::legal_actions(view).iter().map(ToString::to_string).collect();
        Self { view: serde_json::from_str(&outline(view)).unwrap_or_default(), legal }
    }
}

/// A fault at which a game was stopped.
#[derive(Debug)]
pub(crate) struct GameFault {
    pub step: Step,
    pub fault: Fault,
    pub position: Position,
}

/// The seat whose strategy runs, and the number of the action that is due, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub seat: Seat,
    pub action: u64,
}

type LazyPosition = Box<dyn FnOnce() -> Position + Send>;

/// Lets another thread see where a game stands, should its strategy never return. It has a cache
/// line of its own, since it is written at every decision.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Activity {
    /// A [`Step`], or 0 between games.
    step: AtomicU64,
    /// Kept only where a copy of the view costs little beside the decision.
    position: Mutex<Option<(Step, LazyPosition)>>,
}

impl Activity {
    const SEATS: u64 = Seat::LIMIT as u64;

    #[inline]
    pub(super) fn enter(&self, Step { seat, action }: Step) {
        self.step.store(action * Self::SEATS + seat.index() as u64, Ordering::Relaxed);
    }

    pub(super) fn keep_position(&self, step: Step, position: LazyPosition) {
        *lock(&self.position) = Some((step, position));
    }

    pub(crate) fn rest(&self) {
        self.step.store(0, Ordering::Relaxed);
        *lock(&self.position) = None;
    }

    pub(crate) fn step(&self) -> Option<Step> {
        let step = Some(self.step.load(Ordering::Relaxed)).filter(|&step| step > 0)?;
        let seat = Seat::new((step % Self::SEATS) as usize, Seat::LIMIT)?;
        Some(Step { seat, action: step / Self::SEATS })
    }

    pub(crate) fn take_position(&self, step: Step) -> Option<Position> {
        let kept = lock(&self.position).take();
        kept.filter(|(own, _)| *own == step).map(|(_, position)| position())
    }
}
