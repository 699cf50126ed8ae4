//! The trainers of the Othello models.

mod book;
mod patterns;
mod regression;
mod self_play;
mod win_rates;

use ggzbot_ai::training::Trainer;

/// The trainers that `ggzbot train othello` offers.
pub fn trainers() -> Vec<Trainer> {
    vec![win_rates::TRAINER, book::TRAINER, patterns::TRAINER]
}
