//! The AI.

pub mod chain;
pub mod dealer;
pub mod lesson;
pub mod likelihood;
pub mod model;
pub mod network;
pub mod race;
pub mod ranker;
pub mod sample;
pub mod training;
