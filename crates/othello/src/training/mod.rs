//! The trainers of the Othello models.

mod book;
mod fit;
mod patterns;
mod self_play;
mod stored;

use ggzbot_ai::training::Trainer;

pub fn trainers() -> Vec<Trainer> {
    vec![stored::TRAINER, book::TRAINER, patterns::TRAINER]
}
