//! The trainers of the Skat models.

mod guide;
mod lms;
mod policy;
mod self_play;

use ggzbot_ai::training::Trainer;

pub fn trainers() -> Vec<Trainer> {
    vec![lms::TRAINER, policy::TRAINER, guide::TRAINER]
}
