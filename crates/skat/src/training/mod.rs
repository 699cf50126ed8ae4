//! The trainers of the Skat models.

mod expert;
mod lms;
mod ordering_net;
mod policy;
mod self_play;

use ggzbot_ai::training::Trainer;

/// The trainers that `ggzbot train skat` offers.
pub fn trainers() -> Vec<Trainer> {
    vec![lms::TRAINER, policy::TRAINER, expert::TRAINER, ordering_net::TRAINER]
}
