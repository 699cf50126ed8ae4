//! The Othello strategies.

mod alphabeta;
mod appraisal;
mod heuristic;
mod monte_carlo;
mod opening;
mod search;
#[cfg(test)]
mod tests;

use alphabeta::AlphaBeta;
use ggzbot_core::{
    Ask, BotRng, Explanation, Fault, Horizon, MODEL, Strategies, StrategyDef, split_spec,
};
use heuristic::TABLE;
use monte_carlo::MonteCarlo;
use opening::{OPENINGS, Opening};
use search::Search;

use crate::solver::CUTS;
use crate::{Othello, Square, View};

type Def = StrategyDef<Othello>;

/// The strategies that come with Othello.
pub fn strategies() -> Strategies<Othello> {
    let mut all = Strategies::new("search");
    [monte_carlo(), alphabeta(), search()].into_iter().for_each(|def| all.add(def));
    all
}

fn monte_carlo() -> Def {
    let def = Def::new("mc", "The move after which random games go best", |options| {
        Opening::read(options, true, MonteCarlo::read(options)?)
    })
    .option("playouts", "2000", "random games for a decision, shared out among the moves")
    .option("measure", "wins", "what a move is judged by: wins or discs")
    .option("preprocessor", "none", "drop moves by the heuristic first: none, fixed or variable")
    .option("keep", "3", "fixed: how many of the best moves stay")
    .option("share", "1", "variable: the share of the mean value that a move needs")
    .option("weighted", "false", "draw the playouts' moves by their stored win rates")
    .option("weighted_moves", "60", "how many moves of a playout are drawn so")
    .option("threads", "1", "threads for the playouts; they do not change the move");
    with_book(with_heuristic(def), "play from the opening book [default: true]", "2")
}

fn alphabeta() -> Def {
    let def = Def::new("alphabeta", "Alpha-beta search over a simple heuristic", |options| {
        Opening::read(options, false, AlphaBeta::read(options)?)
    })
    .option("depth", "5", "moves to look ahead; a pass is not counted")
    .option("playouts", "0", "random games at each leaf, in place of the heuristic");
    with_book(with_heuristic(def), "play from the opening book [default: false]", "2")
}

fn search() -> Def {
    let summary = "Selective search over a learned evaluation, with exact endings";
    let def = Def::new("search", summary, |options| {
        let search = Search::read(options)?;
        Opening::read(options, search.wants_book, search)
    })
    .option("level", "10", "from 1, a beginner's opponent, to 10")
    .option("nodes", "", "the most boards to visit for a move, short of solving [default: 300000, or what time allows]")
    .option("depth", "", "the most moves to look ahead [default: by level]")
    .option("exact", "", "solve the game from so many empty squares [default: by level]")
    .option("noise", "", "by how many discs a move may be misjudged [default: by level]")
    .option("probcut", "true", "skip lines that a shallow search finds hopeless")
    .option("threads", "1", "for one search; with several, a seed does not repeat its moves")
    .file(MODEL, "a file from `train othello net` or `patterns`")
    .file(CUTS, "a file from `train othello probcut`");
    with_book(def, "play from the opening book [default: from level 9]", "0")
}

fn with_heuristic(def: Def) -> Def {
    def.option("heuristic", "cowthello", "nijssen, cowthello or stored")
        .file(TABLE, "a file from `train othello stored`")
}

fn with_book(def: Def, help: &'static str, variety: &'static str) -> Def {
    def.option("book", "", help)
        .option("variety", variety, "how many discs a book move may lose")
        .file(OPENINGS, "a file from `train othello book`")
}

/// The moves on offer, in a random order that breaks ties. A search cannot follow any that are
/// impossible on its board.
fn shuffled(view: &View, ask: &Ask<Othello>, rng: &mut BotRng) -> Result<Vec<Square>, Fault> {
    let possible = view.position().board().move_bits();
    let mut moves: Vec<_> =
        ask.legal.iter().copied().filter(|square| square.bit() & possible != 0).collect();
    rng.shuffle(&mut moves);
    if moves.is_empty() { Err(Fault::nothing_legal()) } else { Ok(moves) }
}

fn explained(reason: String, ranked: &[(Square, i32)], horizon: Horizon) -> Option<Explanation> {
    let values = ranked.iter().map(|&(square, value)| (square.to_string(), value.into()));
    Some(Explanation::new(reason, values.collect()).with_horizon(horizon))
}

/// The strategy, as its user wrote it and `in_full`, with the depth that a GUI asks for. What the
/// user has set stands, and the error says so.
pub fn with_depth(written: &str, in_full: &str, depth: u32) -> Result<String, String> {
    let (name, depth) = (split_spec(in_full).0, depth.min(60));
    let unlimited = match name {
        "search" => format!(",nodes={}", search::MOST_NODES),
        "alphabeta" => String::new(),
        _ => return Err(format!("`{name}` has no depth")),
    };
    let keys = written.split([':', ',']).filter_map(|pair| Some(pair.split_once('=')?.0.trim()));
    match keys.map(str::to_lowercase).find(|key| ["level", "depth", "nodes"].contains(&&**key)) {
        Some(key) => Err(format!("the strategy was given its own `{key}`")),
        None => Ok(format!("{in_full},depth={depth}{unlimited}")),
    }
}
