//! What `search` learns, and the shipped result.

mod card_features;
mod hand_features;
mod policy;

use ggzbot_ai::model::Shipped;
pub(super) use policy::{POINTS_A_LOGIT, PolicyModel};

pub(super) static POLICY: Shipped<PolicyModel> =
    Shipped::new(include_bytes!("../../models/policy.model"));
