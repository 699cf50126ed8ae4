//! Perfect-information Monte Carlo search (PIMC), with rollouts by a policy.

mod candidate;
mod elimination;
mod pimc;
mod ranking;

pub use candidate::{Candidate, Pruning};
pub use pimc::Pimc;
pub use ranking::{Estimate, Ranking};
