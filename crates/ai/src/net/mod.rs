//! Nets over one-hot features, each of which picks a row of weights. As in NNUE, the rows are added
//! up in integers, so that every processor gets the same rating.
//!
//! A [`SparseNet`] has 32 rectified units, and its output is the sum of the first half less that of
//! the second. It rates a move in a few nanoseconds. A [`WideNet`] has 128 units and two learned
//! layers above them.

mod adam;
mod features;
mod inputs;
mod optimizer;
mod sparse;
mod wide;
mod wide_optimizer;

pub use adam::Adam;
pub use features::{FeatureIndexer, count, flag};
pub use inputs::{Inputs, Section};
pub(crate) use optimizer::Optimizer;
pub use optimizer::{Gradient, Parameters, Trainable};
pub use sparse::{Activation, LOGIT, SparseNet, chance, logistic};
pub use wide::{Shape, WideNet};
pub(crate) use wide_optimizer::{Example, WideOptimizer};
