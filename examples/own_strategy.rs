//! The whole `ggzbot` command line, with one more strategy. Copy this into the `main.rs` of a crate
//! that depends on `ggzbot`, or try it here:
//!
//! ```sh
//! cargo run --release --example own_strategy -- match othello cramp:corner=5 random
//! ```

use std::process::ExitCode;

use ggzbot::catalog::{Catalog, CatalogError};
use ggzbot::game::{Ask, BotRng, Explanation, Fault, Strategy, StrategyDef};
use ggzbot::games::othello::{Board, Othello, Square, View};

/// Leaves the opponent as few moves as it can.
#[derive(Clone)]
struct Cramp {
    /// How many moves a corner is worth.
    corner: i32,
    values: Vec<(Square, i32)>,
}

impl Cramp {
    fn worth(&self, square: Square) -> i32 {
        if matches!(square.index(), 0 | 7 | 56 | 63) { self.corner } else { 1 }
    }

    fn value(&self, board: Board, square: Square) -> i32 {
        let replies = board.play(square).into_iter().flat_map(Board::moves);
        self.worth(square) - replies.map(|reply| self.worth(reply)).sum::<i32>()
    }
}

impl Strategy<Othello> for Cramp {
    fn decide(&mut self, view: &View, ask: &Ask<Othello>, _: &mut BotRng) -> Result<Square, Fault> {
        let board = view.position().board();
        self.values = ask.legal.iter().map(|&square| (square, self.value(board, square))).collect();
        self.values.sort_by_key(|&(_, value)| -value);
        self.values.first().map(|&(square, _)| square).ok_or(Fault::Failed("no move".into()))
    }

    fn explain(&self) -> Option<Explanation> {
        let values = self.values.iter().map(|&(square, value)| (square.to_string(), value.into()));
        Some(Explanation::new("the fewest replies", values.collect()))
    }
}

fn main() -> Result<ExitCode, CatalogError> {
    let cramp = StrategyDef::new("cramp", "Leaves the opponent few moves", |options| {
        Ok(Cramp { corner: options.within("corner", 1..=100)?, values: Vec::new() })
    });
    let mut catalog = Catalog::standard();
    catalog.add_strategy(cramp.option("corner", "10", "how many moves a corner is worth"))?;
    Ok(ggzbot::cli::main(&catalog))
}
