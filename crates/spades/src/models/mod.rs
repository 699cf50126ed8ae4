//! What the Spades strategies learn, and the shipped results.

mod card_features;
mod classes;
mod experience;
mod nets;
pub(super) mod perceptron;
mod policy;

pub(super) use classes::{Class, Detail};
pub(super) use experience::{Experience, Observation, Sightings};
use ggzbot_ai::model::Shipped;
pub(super) use nets::{Encoding, Nets};
pub(super) use policy::PolicyModel;

pub(super) static TABLE: Shipped<Experience> =
    Shipped::new(include_bytes!("../../models/table.model"));
pub(super) static NETS: Shipped<Nets> = Shipped::new(include_bytes!("../../models/net.model"));
pub(super) static POLICY: Shipped<PolicyModel> =
    Shipped::new(include_bytes!("../../models/policy.model"));
