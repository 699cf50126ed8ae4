//! What `search` learns, and the shipped result.

mod card_features;
mod hand_features;
mod policy;

pub(super) use policy::{Coaches, Lessons, POINTS_A_LOGIT, Policy};

use crate::game::model::Shipped;

pub(super) static POLICY: Shipped<Policy> =
    Shipped::new(include_bytes!("../../../../models/doppelkopf-policy.model"));
