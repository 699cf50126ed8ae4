//! One AI for card games with hidden hands. It names no game.
//!
//! A game supplies these things, and gets a search and trainers for them:
//!
//! - A [`Simulator`] says how a deal with all cards known plays on. It gives rollouts.
//! - A [`Policy`] says which features of an information set a [`SparseNet`](net::SparseNet) is
//!   shown. It gives a quick player, trained by [`SelfPlayTrainer`](training::SelfPlayTrainer).
//! - A [`Determinizer`] says which deals fit a view, and how likely each is. It gives [`Pimc`], a
//!   search over sampled deals.
//! - If it likes, [`Features`] and [`Clues`](determinization::Clues) say what a
//!   [`WideNet`](net::WideNet) is shown. They give an [`Agent`] with better priors and samples,
//!   trained by [`ExpertTrainer`](training::ExpertTrainer).
//!
//! This search has to guess a hidden die that is known to favour high numbers:
//!
//! ```
//! use ggzbot_ai::search::{Candidate, Line};
//! use ggzbot_ai::{Budget, Determinizer, Pimc};
//! use ggzbot_core::BotRng;
//!
//! struct LoadedDie;
//!
//! impl Determinizer for LoadedDie {
//!     type Deal = u8;
//!
//!     fn draw(&mut self, rng: &mut BotRng) -> u8 {
//!         1 + rng.below(6) as u8
//!     }
//!
//!     fn likelihood(&mut self, &face: &u8) -> f64 {
//!         f64::from(face).powi(3)
//!     }
//! }
//!
//! let guesses = Candidate::from_logits((1..=6).map(|guess| (guess, 0.0)));
//! let search = Pimc::new(Budget::work(3000), 0.01).with_trust_times(0.0);
//! let is_right = |&face: &u8, guess, _: &Line| f64::from(face == guess);
//! let ranking = search.rank(&guesses, || Some(LoadedDie), is_right, &mut BotRng::seeded(1));
//! assert_eq!(ranking.best(), Some(6));
//! ```
//!
//! `examples/own_card_game.rs` in the repository gives a small card game a trained, searching
//! player. `docs/ai.md` explains the methods.

mod agent;
mod budget;
mod decision;
pub mod determinization;
mod effort;
pub mod linear;
pub mod model;
pub mod net;
mod policy;
pub mod search;
mod simulator;
pub mod training;

pub use agent::{Agent, Features, WideLayout};
pub use budget::Budget;
pub use decision::{Decision, Logits};
pub use determinization::Determinizer;
pub use effort::Effort;
pub use policy::{Policy, gumbel_noise};
pub use search::Pimc;
pub use simulator::Simulator;
