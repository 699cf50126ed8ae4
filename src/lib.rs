//! Strong bots for the tables of GGZ game servers.

pub mod cards;
pub mod game;
pub mod games;
