//! What the Skat strategies learn, and the shipped results.

mod bid_features;
mod card_features;
mod game_features;
mod guide;
pub(super) mod lms;
mod policy;

pub(super) use game_features::{Holding, Standing};
use ggzbot_ai::model::Shipped;
pub(super) use guide::Guide;
pub(super) use lms::Lms;
pub(super) use policy::{Coaches, Lessons, Policy, Question};

pub(super) static POLICY: Shipped<Policy> =
    Shipped::new(include_bytes!("../../models/policy.model"));
pub(super) static GUIDE: Shipped<Guide> = Shipped::new(include_bytes!("../../models/guide.model"));
pub(super) static LMS: Shipped<Lms> = Shipped::new(include_bytes!("../../models/lms.model"));
