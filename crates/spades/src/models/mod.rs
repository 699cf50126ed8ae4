//! What the Spades strategies learn, and the shipped results.

mod bid_features;
mod bidding;
mod card_features;
mod classes;
mod clues;
mod experience;
mod nets;
pub(super) mod perceptron;
mod policy;
mod wide_features;
mod wide_layout;

pub(super) use bidding::Bidding;
pub(super) use classes::{Class, Detail};
pub(super) use clues::{SeenPlay, Turn, card_of, placement};
pub(super) use experience::{Experience, Observation, Sightings};
use ggzbot_ai::Agent;
use ggzbot_ai::model::Shipped;
pub(super) use nets::{Encoding, Nets};
pub(super) use policy::PolicyModel;

pub(super) static TABLE: Shipped<Experience> =
    Shipped::new(include_bytes!("../../models/table.model"));
pub(super) static NETS: Shipped<Nets> = Shipped::new(include_bytes!("../../models/net.model"));
pub(super) static AGENT: Shipped<SpadesAgent> =
    Shipped::new(include_bytes!("../../models/expert.model"));

pub(super) type SpadesAgent = Agent<PolicyModel>;
