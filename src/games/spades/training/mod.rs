//! The trainers of the Spades models.

mod examples;
mod net;
mod policy;
mod table;

pub(super) use table::has_learned;

use crate::game::training::Trainer;

const TRICK_ERROR: &str = "tricks: root mean square error";
const NIL_ERROR: &str = "nil: share judged wrongly";

pub(super) fn trainers() -> Vec<Trainer> {
    vec![table::TRAINER, net::TRAINER, policy::TRAINER]
}
