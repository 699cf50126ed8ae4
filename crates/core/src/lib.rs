//! The vocabulary that every game and strategy shares.
//!
//! A [`Game`] turns events into a view, and a [`Strategy`] turns a view into an action. Events come
//! from the [`Referee`], a server or a recording, and a strategy cannot tell which.

pub mod analysis;
mod appraisal;
pub mod cards;
pub mod checks;
pub mod clock;
pub mod conformance;
pub mod cpu;
mod deals;
pub mod environment;
mod game;
mod options;
mod outcome;
pub mod presentation;
mod random;
pub mod records;
mod referee;
mod registry;
pub mod rules;
pub mod runner;
mod seat;
pub mod solving;
mod strategy;

pub use conformance::Violation;
pub use deals::{DealSource, Hidden};
pub use game::{Audience, Contradiction, Data, Game, Illegal, Next, RuleError, Transcript, ViewOf};
pub use ggzbot_formats::text::NotationError;
pub use options::{COMMAND, LEARN, MODEL, OptionInfo, Options, SpecError, split_spec};
pub use outcome::{Figure, Outcome, Tally, Verdict, add_tallies};
pub use random::{BotRng, Seed};
pub use referee::{Referee, RefereeError};
pub use registry::{Origin, Recipe, Series, Strategies, StrategyDef, StrategyInfo};
pub use seat::{BySeat, Seat, SeatSet, named_seat, numbered_seat};
pub use strategy::{Answer, Ask, Explanation, Fault, Horizon, RESIGN, StopCheck, Strategy, guard};
