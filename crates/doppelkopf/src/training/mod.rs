//! The trainers of the Doppelkopf models.

mod expert;
mod ordering_net;
mod policy;
mod self_play;

use ggzbot_ai::training::Trainer;

/// The trainers that `ggzbot train doppelkopf` offers.
pub fn trainers() -> Vec<Trainer> {
    vec![policy::TRAINER, expert::TRAINER, ordering_net::TRAINER]
}
