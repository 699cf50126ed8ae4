//! Small nets that rate a move in a few nanoseconds, all in integers so that every processor gets
//! the same rating.
//!
//! The inputs are one-hot features, so each picks a row of weights. As in NNUE, the rows are added
//! up to 32 rectified units. The output is the sum of the first half less that of the second.

mod adam;
mod features;
mod optimizer;
mod sparse;

pub use adam::Adam;
pub use features::{FeatureIndexer, count, flag};
pub(crate) use optimizer::Optimizer;
pub use optimizer::{Gradient, Parameters, Trainable};
pub use sparse::{Activation, LOGIT, SparseNet, chance, logistic};
