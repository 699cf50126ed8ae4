//! Perfect-information Monte Carlo search (PIMC), with rollouts by a policy.

mod appraisal;
mod candidate;
mod card_queue;
mod evidence;
mod line;
mod pimc;
mod ranking;
mod run;
mod workers;

pub use candidate::Candidate;
pub use card_queue::CardQueue;
pub use line::Line;
pub use pimc::Pimc;
pub use ranking::{Estimate, Ranking};

#[cfg(test)]
mod tests;
