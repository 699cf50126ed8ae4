//! The trainers of the Tichu models.

mod evaluator_games;
mod expert;
mod policy;
mod self_play;
mod statistics;
mod weights;

use ggzbot_ai::training::Trainer;

/// The trainers that `ggzbot train tichu` offers.
pub fn trainers() -> Vec<Trainer> {
    vec![statistics::TRAINER, weights::TRAINER, policy::TRAINER, expert::TRAINER]
}
