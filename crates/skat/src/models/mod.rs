//! What the Skat strategies learn, and the shipped results.

mod bid_features;
mod card_features;
mod clues;
mod game_features;
pub(super) mod lms;
mod policy;
mod wide_features;
mod wide_layout;

pub(super) use clues::SeenPlay;
pub(super) use game_features::{BidContext, Holding};
use ggzbot_ai::Agent;
use ggzbot_ai::model::Shipped;
pub(super) use lms::Lms;
pub(super) use policy::{PolicyModel, Prediction};

pub(super) static LMS: Shipped<Lms> = Shipped::new(include_bytes!("../../models/lms.model"));
pub(super) static AGENT: Shipped<SkatAgent> =
    Shipped::new(include_bytes!("../../models/expert.model"));

pub(super) type SkatAgent = Agent<PolicyModel>;
