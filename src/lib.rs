//! Strong bots for the tables of GGZ game servers.
//!
//! [`game`] has the vocabulary, [`games`] the rules and strategies, and [`catalog`] lists them by
//! name. [`cli::main`] runs the whole command line over a catalog, so a program can add to it:
//!
//! ```no_run
//! use ggzbot::catalog::Catalog;
//! use ggzbot::game::{Ask, BotRng, Fault, Strategy, StrategyDef};
//! use ggzbot::games::othello::{Othello, Square, View};
//!
//! #[derive(Clone)]
//! struct First;
//!
//! impl Strategy<Othello> for First {
//!     fn decide(&mut self, _: &View, ask: &Ask<Othello>, _: &mut BotRng) -> Result<Square, Fault> {
//!         ask.legal.first().copied().ok_or(Fault::Failed("no move".into()))
//!     }
//! }
//!
//! let mut catalog = Catalog::standard();
//! catalog.add_strategy(StrategyDef::new("first", "The first legal move", |_| Ok(First)))?;
//! ggzbot::cli::main(&catalog);
//! # Ok::<(), ggzbot::catalog::CatalogError>(())
//! ```
//!
//! `docs/architecture.md` shows how to add a strategy or a game, and `examples/` has a whole
//! program for each.

mod arena;
pub mod cards;
pub mod catalog;
mod chart;
pub mod cli;
mod daemon;
mod engine;
mod external;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
pub mod game;
pub mod games;
mod ggz;
#[cfg(test)]
mod layers;
mod link;
mod match_file;
mod pacing;
mod replay;
mod results;
mod server;
#[cfg(test)]
mod simulation;
mod terminal;
mod text_file;
mod think;
mod tls;
mod whole_file;
