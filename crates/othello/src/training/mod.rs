//! The trainers of the Othello models.

mod book;
mod net;
mod net_optimizer;
mod patterns;
mod probcut;
mod regression;
mod self_play;
mod win_rates;

use ggzbot_ai::training::Trainer;

/// The trainers that `ggzbot train othello` offers.
pub fn trainers() -> Vec<Trainer> {
    vec![win_rates::TRAINER, book::TRAINER, net::TRAINER, patterns::TRAINER, probcut::TRAINER]
}
