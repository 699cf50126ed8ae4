//! What the Skat strategies learn, and the shipped results.

mod bid_features;
mod card_features;
mod game_features;
mod guide;
pub(super) mod lms;
mod policy;

pub(super) use game_features::{Holding, Standing};
pub(super) use guide::Guide;
pub(super) use lms::Lms;
pub(super) use policy::{Coaches, Lessons, Policy, Question};

use crate::game::model::Shipped;

pub(super) static POLICY: Shipped<Policy> =
    Shipped::new(include_bytes!("../../../../models/skat-policy.model"));
pub(super) static GUIDE: Shipped<Guide> =
    Shipped::new(include_bytes!("../../../../models/skat-guide.model"));
pub(super) static LMS: Shipped<Lms> =
    Shipped::new(include_bytes!("../../../../models/skat-lms.model"));
