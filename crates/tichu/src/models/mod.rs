//! What the Tichu strategies learn, and the shipped results.

mod hand_features;
mod play_features;
mod policy;
mod rollout;
mod side_features;
mod statistics;
mod weights;

use ggzbot_ai::model::Shipped;
pub(super) use policy::PolicyModel;
pub(super) use side_features::{Exchange, HandEvidence};
pub(super) use statistics::{Context, Count, Probabilities, Statistics};
pub(super) use weights::{FEATURES, Weights};

pub(super) static POLICY: Shipped<PolicyModel> =
    Shipped::new(include_bytes!("../../models/policy.model"));
pub(super) static STATISTICS: Shipped<Statistics> =
    Shipped::new(include_bytes!("../../models/statistics.model"));
pub(super) static WEIGHTS: Shipped<Weights> =
    Shipped::new(include_bytes!("../../models/weights.model"));
