//! What the Spades strategies learn, and the shipped results.

mod card_features;
mod classes;
mod experience;
mod nets;
mod policy;

pub(super) use card_features::Sight;
pub(super) use classes::{Class, Detail};
pub(super) use experience::{Experience, Lesson, Sightings};
use ggzbot_ai::model::Shipped;
pub(super) use nets::{Encoding, Nets};
pub(super) use policy::{Policy, Rating};

pub(super) static TABLE: Shipped<Experience> =
    Shipped::new(include_bytes!("../../models/table.model"));
pub(super) static NETS: Shipped<Nets> = Shipped::new(include_bytes!("../../models/net.model"));
pub(super) static POLICY: Shipped<Policy> =
    Shipped::new(include_bytes!("../../models/policy.model"));
