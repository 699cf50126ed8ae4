//! The weights of the evaluator's features, and its thresholds for the calls.

use ggzbot_ai::model::Model;
use serde::{Deserialize, Serialize};

pub(crate) const FEATURES: [&str; 6] = [
    "initiative",
    "few combinations",
    "partner's trick",
    "trick points",
    "partner's Tichu",
    "short play",
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights {
    pub features: [f32; FEATURES.len()],
    pub tichu: f32,
    pub grand: f32,
}

impl Weights {
    /// Pfander 2013, table 3.2.
    pub(crate) const PAPER: Self =
        Self { features: [0.18, 0.38, 0.12, 0.045, 0.22, 0.04], tichu: 0.425, grand: 0.425 };

    /// From 0 to 1, as each of the values is.
    pub(crate) fn utility(&self, values: &[f32; FEATURES.len()]) -> f32 {
        let sum: f32 = self.features.iter().zip(values).map(|(weight, value)| weight * value).sum();
        sum / self.features.iter().sum::<f32>()
    }
}

impl Model for Weights {
    const KIND: &'static str = "tichu/weights";

    fn is_sound(&self) -> bool {
        let mut all = self.features.iter().chain([&self.tichu, &self.grand]);
        all.all(|weight| (0.0..=1e6).contains(weight)) && self.features.iter().sum::<f32>() > 1e-6
    }
}
