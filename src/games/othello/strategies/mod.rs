//! The Othello strategies.

mod alphabeta;

use super::Othello;
use crate::game::{Strategies, StrategyDef};

/// The strategies that come with Othello.
pub fn strategies() -> Strategies<Othello> {
    let mut all = Strategies::new("alphabeta:depth=7");
    all.add(
        StrategyDef::new("alphabeta", "Alpha-beta search over weighted squares", |options| {
            Ok(alphabeta::AlphaBeta::new(options.within("depth", 1..=60)?))
        })
        .option("depth", "5", "moves to look ahead; a pass is not counted"),
    );
    all
}
