//! Determinization: sampling deals of the hidden cards that fit what a seat knows.
//!
//! [`UniformDealer`] draws among all deals that the hand sizes and the voids allow. A
//! [`Determinizer`] goes on to weigh each by how well it explains what the other seats did. Such
//! deals are rare, so [`Locations`] steers the draws towards them.

mod importance;
mod locations;
mod uniform;
mod unweighted;

pub(crate) use importance::{CHUNK, resample, weigh};
pub use importance::{Determinizer, Proposal, Weighted, expectation};
pub use locations::{Clues, Locations, Placement};
pub use uniform::{Pile, UniformDealer};
pub use unweighted::unweighted_sample;
