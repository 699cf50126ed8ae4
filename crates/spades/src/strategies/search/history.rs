//! The order of the plays in this hand, which a view does not keep.

use crate::models::Turn;
use crate::{Action, Event, View};

#[derive(Clone, Default)]
pub(super) struct History {
    view: Option<View>,
    turns: Vec<Turn>,
}

impl History {
    pub(super) fn starting_at(view: &View) -> Self {
        Self { view: Some(view.clone()), turns: Vec::new() }
    }

    pub(super) fn observe(&mut self, event: &Event) {
        let Some(view) = &mut self.view else { return };
        match *event {
            Event::Acted { action: Action::Play(card), .. } => {
                self.turns.push(Turn { table: view.table().clone(), card });
            }
            Event::NewHand { .. } | Event::Snapshot(_) => self.turns.clear(),
            _ => {}
        }
        if view.observe(event).is_err() {
            *self = Self::default();
        }
    }

    /// Starts anew from `view` if some event was missed.
    pub(super) fn catch_up(&mut self, view: &View) {
        if self.view.as_ref().is_none_or(|own| own.table() != view.table()) {
            *self = Self::starting_at(view);
        }
    }

    /// The turns that led to the latest view.
    pub(super) fn turns(&self) -> &[Turn] {
        &self.turns
    }
}
