//! What `search` learns, and the shipped result.

mod card_features;
mod hand_features;
mod policy;

use ggzbot_ai::model::Shipped;
pub(super) use policy::{Coaches, Lessons, POINTS_A_LOGIT, Policy};

pub(super) static POLICY: Shipped<Policy> =
    Shipped::new(include_bytes!("../../models/policy.model"));
