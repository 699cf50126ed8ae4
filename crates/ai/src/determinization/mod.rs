//! Determinization: sampling deals of the hidden cards that fit what a seat knows.
//!
//! [`UniformDealer`] draws among all deals that the hand sizes and the voids allow. A
//! [`Determinizer`] goes on to favour those in which the other seats would have acted as they did.
//! Such deals are rare, so it finds them by Metropolis sampling.

mod metropolis;
mod uniform;

pub use metropolis::Determinizer;
pub use uniform::{Pile, UniformDealer};
