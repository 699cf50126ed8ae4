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
//!     fn decide(&mut self, _: &View, ask: &Ask<Othello>, _: &mut BotRng) -> Result<Square, Fault>
//! {         ask.legal.first().copied().ok_or(Fault::Failed("no move".into()))     } }
//!
//! let mut catalog = Catalog::standard();
//! catalog.add_strategy(StrategyDef::new("first", "The first legal move", |_| Ok(First)))?;
//! ggzbot::cli::main(&catalog);
//! # Ok::<(), ggzbot::catalog::CatalogError>(())
//! ```
//!
//! `docs/architecture.md` shows how to add a strategy or a game, and `examples/` has a whole
//! program for each.

mod adapters;
pub mod arena;
pub mod catalog;
mod chart;
pub mod cli;
mod daemon;
mod external;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod human;
mod match_file;
mod matchup;
mod replay;
mod results;
mod runtime;
mod server;
#[cfg(test)]
mod simulation;
mod terminal;

#[doc(inline)]
pub use ggzbot_ai as ai;
#[doc(inline)]
pub use ggzbot_core as game;
#[doc(inline)]
pub use ggzbot_core::cards;

/// The games. None knows of another, of GGZ or of files.
///
/// Each has `Rules`, `Event`, `View`, `State` and `strategies`. A strategy reads the `View`, which
/// in a card game holds the seat's hand and the `Table`, where all that is public stands.
pub mod games {
    #[doc(inline)]
    pub use ggzbot_doppelkopf as doppelkopf;
    #[doc(inline)]
    pub use ggzbot_othello as othello;
    #[doc(inline)]
    pub use ggzbot_skat as skat;
    #[doc(inline)]
    pub use ggzbot_spades as spades;
    #[doc(inline)]
    pub use ggzbot_tichu as tichu;
}
