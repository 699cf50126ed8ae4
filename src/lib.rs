//! Strong bots for the tables of GGZ game servers.
//!
//! | Module | Offers |
//! |---|---|
//! | [`game`], [`cards`] | the traits `Game` and `Strategy`, the referee, and recorded games |
//! | [`games`] | each game's rules, strategies, solver and readers of records |
//! | [`ai`] | determinization, PIMC search, nets and self-play training for any card game |
//! | [`arena`] | matches and their statistics |
//! | [`read_games`], [`bot_session`] | the games of any record, and a strategy as an outside bot |
//! | [`catalog`], [`cli`] | games and strategies by name, and the command line over them |
//!
//! This program adds a strategy, which then works in every command:
//!
//! ```no_run
//! use ggzbot::catalog::Catalog;
//! use ggzbot::game::{Ask, BotRng, Fault, Strategy, StrategyDef};
//! use ggzbot::games::othello::{Othello as G, Square, View};
//!
//! #[derive(Clone)]
//! struct First;
//!
//! impl Strategy<G> for First {
//!     fn decide(&mut self, _: &View, ask: &Ask<G>, _: &mut BotRng) -> Result<Square, Fault> {
//!         ask.legal.first().copied().ok_or_else(Fault::nothing_legal)
//!     }
//! }
//!
//! let mut catalog = Catalog::standard();
//! catalog.add_strategy(StrategyDef::new("first", "The first legal move", |_| Ok(First)))?;
//! ggzbot::cli::main(&catalog);
//! # Ok::<(), ggzbot::catalog::CatalogError>(())
//! ```
//!
//! `docs/library.md` is the guide, and `examples/` has a whole program for each task.

mod adapters;
pub mod arena;
pub mod bot_session;
pub mod catalog;
mod chart;
pub mod cli;
mod daemon;
mod dataset;
mod drawing;
mod external;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod human;
mod judging;
mod lock;
mod match_file;
mod matchup;
mod replay;
mod results;
mod review;
mod runtime;
mod server;
#[cfg(test)]
mod simulation;
mod terminal;
mod web;

#[doc(inline)]
pub use ggzbot_ai as ai;
#[doc(inline)]
pub use ggzbot_core as game;
#[doc(inline)]
pub use ggzbot_core::cards;

pub use replay::{ReadGamesError, read_games};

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
