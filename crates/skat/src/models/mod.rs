//! What the Skat strategies learn, and the shipped results.

mod bid_features;
mod card_features;
mod game_features;
pub(super) mod lms;
mod policy;

pub(super) use game_features::{BidContext, Holding};
use ggzbot_ai::model::Shipped;
pub(super) use lms::Lms;
pub(super) use policy::{PolicyModel, Prediction};

pub(super) static POLICY: Shipped<PolicyModel> =
    Shipped::new(include_bytes!("../../models/policy.model"));
pub(super) static LMS: Shipped<Lms> = Shipped::new(include_bytes!("../../models/lms.model"));
