//! The trainers of the Doppelkopf models.

mod policy;
mod self_play;

use crate::game::training::Trainer;

pub(super) fn trainers() -> Vec<Trainer> {
    vec![policy::TRAINER]
}
