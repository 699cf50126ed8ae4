//! The trainers of the Tichu models.

mod policy;
mod self_play;
mod sparring;
mod statistics;
mod weights;

use crate::game::training::Trainer;

pub(super) fn trainers() -> Vec<Trainer> {
    vec![statistics::TRAINER, weights::TRAINER, policy::TRAINER]
}
