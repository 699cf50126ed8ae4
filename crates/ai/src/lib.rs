//! One AI for card games with hidden hands. It names no game.
//!
//! A game supplies three things, and gets a search and a trainer for them:
//!
//! - A [`Simulator`] says how a deal with all cards known plays on. It gives rollouts.
//! - A [`Policy`] says which features of an information set a [`SparseNet`](net::SparseNet) is
//!   shown. It gives a quick player, trained by [`SelfPlayTrainer`](training::SelfPlayTrainer).
//! - A [`Determinizer`] says which deals fit a view, and how likely each is. It gives [`Pimc`], a
//!   search over sampled deals.
//!
//! This search has to guess a hidden die that is known to favour high numbers:
//!
//! ```
//! use ggzbot_ai::search::Candidate;
//! use ggzbot_ai::{Budget, Determinizer, Pimc};
//! use ggzbot_core::{BotRng, Seed};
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
//! let guesses: Vec<_> = (1..=6).map(|action| Candidate { action, prior: 0.0 }).collect();
//! let mut rng = BotRng::new(Seed::new(1));
//! let mut search = Pimc::new(Budget::work(3000), 1000);
//! let is_right = |&face: &u8, guess, _rollout_seed| f64::from(face == guess);
//! let ranking = search.rank(&guesses, || Some(LoadedDie), is_right, &mut rng);
//! assert_eq!(ranking.best(), Some(6));
//! ```
//!
//! `examples/own_card_game.rs` in the repository gives a small card game a trained, searching
//! player. `docs/ai.md` explains the methods.

mod budget;
pub mod determinization;
pub mod model;
pub mod net;
mod policy;
pub mod search;
mod simulator;
pub mod training;

pub use budget::Budget;
pub use determinization::Determinizer;
pub use policy::{Policy, gumbel_noise};
pub use search::Pimc;
pub use simulator::Simulator;
