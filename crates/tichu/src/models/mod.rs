//! What the Tichu strategies learn, and the shipped results.

mod clues;
mod hand_features;
mod play_features;
mod policy;
mod rollout;
mod side_features;
mod statistics;
mod weights;
mod wide_features;
mod wide_layout;

pub(super) use clues::{PastTurn, SeenPlay, placement};
use ggzbot_ai::Agent;
use ggzbot_ai::model::Shipped;
pub(super) use policy::PolicyModel;
pub(super) use rollout::GRAND_FROM;
pub(super) use side_features::{Exchange, HandEvidence};
pub(super) use statistics::{Context, Count, Probabilities, Statistics};
pub(super) use weights::{FEATURES, Weights};

pub(super) static STATISTICS: Shipped<Statistics> =
    Shipped::new(include_bytes!("../../models/statistics.model"));
pub(super) static WEIGHTS: Shipped<Weights> =
    Shipped::new(include_bytes!("../../models/weights.model"));
pub(super) static AGENT: Shipped<TichuAgent> =
    Shipped::new(include_bytes!("../../models/expert.model"));

pub(super) type TichuAgent = Agent<PolicyModel>;
