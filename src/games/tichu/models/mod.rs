//! What the Tichu strategies learn, and the shipped results.

mod hand_features;
mod play_features;
mod policy;
mod side_features;
mod statistics;
mod weights;

pub(super) use policy::{Coaches, Lessons, Policy};
pub(super) use side_features::{Giving, Hint};
pub(super) use statistics::{Context, Count, Odds, Statistics};
pub(super) use weights::{FEATURES, Weights};

use crate::game::model::Shipped;

pub(super) static POLICY: Shipped<Policy> =
    Shipped::new(include_bytes!("../../../../models/tichu-policy.model"));
pub(super) static STATISTICS: Shipped<Statistics> =
    Shipped::new(include_bytes!("../../../../models/tichu-statistics.model"));
pub(super) static WEIGHTS: Shipped<Weights> =
    Shipped::new(include_bytes!("../../../../models/tichu-weights.model"));
