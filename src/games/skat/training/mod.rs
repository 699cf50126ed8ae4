//! The trainers of the Skat models.

mod guide;
mod lms;
mod policy;
mod self_play;

use crate::game::training::Trainer;

pub(super) fn trainers() -> Vec<Trainer> {
    vec![lms::TRAINER, policy::TRAINER, guide::TRAINER]
}
