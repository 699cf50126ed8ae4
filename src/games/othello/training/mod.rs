//! The trainers of the Othello models.

mod book;
mod fit;
mod patterns;
mod self_play;
mod stored;

use crate::game::training::Trainer;

pub(super) fn trainers() -> Vec<Trainer> {
    vec![stored::TRAINER, book::TRAINER, patterns::TRAINER]
}
