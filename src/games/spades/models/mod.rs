//! What the Spades strategies learn, and the shipped results.

mod card_features;
mod classes;
mod experience;
mod nets;
mod policy;

pub(super) use card_features::Sight;
pub(super) use classes::{Class, Detail};
pub(super) use experience::{Experience, Lesson, Sightings};
pub(super) use nets::{Encoding, Nets};
pub(super) use policy::{Policy, Rating};

use crate::game::model::Shipped;

pub(super) static TABLE: Shipped<Experience> =
    Shipped::new(include_bytes!("../../../../models/spades-table.model"));
pub(super) static NETS: Shipped<Nets> =
    Shipped::new(include_bytes!("../../../../models/spades-net.model"));
pub(super) static POLICY: Shipped<Policy> =
    Shipped::new(include_bytes!("../../../../models/spades-policy.model"));
