//! The trainers of the Spades models.

mod examples;
mod expert;
mod net;
mod policy;
mod table;

use ggzbot_ai::training::Trainer;
pub use table::has_learned;

const TRICK_ERROR: &str = "tricks: root mean square error";
const NIL_ERROR: &str = "nil: share judged wrongly";

/// What `ggzbot train` offers.
pub fn trainers() -> Vec<Trainer> {
    vec![table::TRAINER, net::TRAINER, policy::TRAINER, expert::TRAINER]
}
