//! What `search` learns, and the shipped result.

mod card_features;
mod clues;
mod hand_features;
mod policy;
mod wide_features;
mod wide_layout;

pub(super) use clues::{PastMove, SeenPlay};
use ggzbot_ai::Agent;
use ggzbot_ai::model::Shipped;
pub(super) use policy::{POINTS_A_LOGIT, PolicyModel};

pub(super) static AGENT: Shipped<DoppelkopfAgent> =
    Shipped::new(include_bytes!("../../models/expert.model"));

pub(super) type DoppelkopfAgent = Agent<PolicyModel>;
