//! Grows the opening book by drop-out expansion (Lincke, 2000).
//!
//! Each board keeps its best move out of the book. The book grows along the one that is cheapest to
//! reach, where every move costs a little and every disc given away costs more.

use std::collections::BTreeMap;

use ggzbot_ai::training::{Metric, TrainContext, Trainer, job};
use ggzbot_core::{BotRng, MODEL, OptionInfo, Seed};
use rayon::prelude::*;

use crate::models::Book;
use crate::models::book::BookEntry;
use crate::solver::{CUTS, Engine, Limits, Models};
use crate::symmetry::{Key, key};
use crate::{Board, Square};

/// The cost of giving away a disc, where a move costs 1.
const DISC_COST: i32 = 2;
/// A round adds at most one board for so many that the book has.
const GROWTH: usize = 16;
const TRIAL_GAMES: u32 = 200;

const REACH: Metric = Metric::new("reach", "against a two-move search", "moves in the book");

pub(super) const TRAINER: Trainer = Trainer {
    name: "book",
    summary: "The opening book, grown by our own search",
    options: &[
        OptionInfo::new("positions", "20000", "positions that it has a move for"),
        OptionInfo::new("depth", "20", "moves that each search looks ahead"),
        OptionInfo::new(MODEL, "", "a file from `train othello net` or `patterns`"),
        OptionInfo::new(CUTS, "", "a file from `train othello probcut`"),
    ],
    configure: |options| {
        let positions = options.within("positions", 1..=500_000)?;
        let limits = Limits::to_depth(options.within("depth", 1..=30)?, 0);
        let models = Models::read(options)?;
        Ok(job(move |context| train(positions, limits, &models, context)))
    },
};

/// By the number of discs, so that a board comes before all that follow from it.
type NodeKey = (u32, Key);

fn node_key(board: Board) -> NodeKey {
    (board.empties().count_zeros(), key(board))
}

struct Node {
    board: Board,
    moves: Vec<(Square, NodeKey)>,
    exit: Option<Exit>,
}

/// The best move out of the book: where it leads, and its value.
#[derive(Clone, Copy)]
struct Exit {
    board: Board,
    node_key: NodeKey,
    value: i32,
}

#[derive(Default)]
struct Tree(BTreeMap<NodeKey, Node>);

impl Tree {
    fn add(&mut self, board: Board) {
        let moves = board.moves().map(|square| (square, node_key(board.after(square)))).collect();
        self.0.insert(node_key(board), Node { board, moves, exit: None });
    }

    /// Searches wherever a board is new, or its exit has become part of the book.
    fn find_exits(&mut self, engine: &Engine<'_>, limits: Limits) {
        let is_outside = |node_key: &NodeKey| !self.0.contains_key(node_key);
        let search = |(&at, node): (&NodeKey, &Node)| {
            let outside = node.moves.iter().filter(|(_, next)| is_outside(next));
            let moves: Vec<_> = outside.map(|&(square, _)| square).collect();
            let found = engine.choose(node.board, &moves, limits);
            let exit = found.map(|found| {
                let board = node.board.after(found.square);
                Exit { board, node_key: node_key(board), value: found.value }
            });
            (at, exit)
        };
        let is_due =
            |(_, node): &(_, &Node)| node.exit.is_none_or(|exit| !is_outside(&exit.node_key));
        let due: Vec<_> = self.0.iter().filter(is_due).collect();
        for (at, exit) in due.into_par_iter().map(search).collect::<Vec<_>>() {
            self.0.entry(at).and_modify(|node| node.exit = exit);
        }
    }

    /// The value of every board and exit, by negamax.
    fn values(&self) -> BTreeMap<NodeKey, i32> {
        let mut values = BTreeMap::new();
        for (&at, node) in self.0.iter().rev() {
            if let Some(exit) = node.exit {
                values.entry(exit.node_key).or_insert(-exit.value);
            }
            let known = node.moves.iter().filter_map(|(_, next)| values.get(next));
            values.insert(at, -known.min().copied().unwrap_or(0));
        }
        values
    }

    /// The boards just outside the book, the cheapest first.
    fn frontier(&self) -> Vec<Board> {
        let (values, mut costs, mut exits) = (self.values(), BTreeMap::new(), BTreeMap::new());
        for (at, node) in &self.0 {
            let cost = costs.get(at).copied().unwrap_or(0);
            let known = node.moves.iter().filter_map(|(_, next)| values.get_key_value(next));
            for (next, value) in known {
                let cost = cost + 1 + DISC_COST * (values[at] + value);
                let least = costs.entry(*next).or_insert(cost);
                *least = cost.min(*least);
            }
            exits.extend(node.exit.map(|exit| (exit.node_key, exit.board)));
        }
        let mut exits: Vec<_> =
            exits.into_iter().filter(|(_, board)| board.move_bits() != 0).collect();
        exits.sort_by_key(|(node_key, _)| costs[node_key]);
        exits.into_iter().map(|(_, board)| board).collect()
    }

    fn book(&self) -> Book {
        let entry = |(at, value): (NodeKey, i32)| {
            (at.1, BookEntry { value: value as i8, is_inner: self.0.contains_key(&at) })
        };
        Book(self.values().into_iter().map(entry).collect())
    }
}

fn train(due: usize, limits: Limits, models: &Models, context: &mut TrainContext<'_>) -> Book {
    let (engine, mut tree, mut added) = (Engine::new(models), Tree::default(), vec![Board::START]);
    while !added.is_empty() {
        added.into_iter().for_each(|board| tree.add(board));
        tree.find_exits(&engine, limits);
        let readings = vec![(REACH, reach(&tree.book(), &engine, context.seed))];
        let done = tree.0.len();
        context.progress("positions", done as u64, due as u64, readings);
        added = tree.frontier();
        added.truncate(done.div_ceil(GROWTH).min(due - done));
    }
    tree.book()
}

/// How many moves a game has had, on average, when the book first has no answer.
fn reach(book: &Book, engine: &Engine<'_>, seed: Seed) -> f64 {
    let (mut rng, mut played) = (BotRng::new(seed), 0);
    for game in 0..TRIAL_GAMES {
        let mut board = Board::START;
        for turn in game.. {
            let mut moves: Vec<_> = board.moves().collect();
            rng.shuffle(&mut moves);
            let square = match turn % 2 {
                0 => book.book_moves(board, &moves, 0).first().map(|&(square, _)| square),
                _ => engine.choose(board, &moves, Limits::to_depth(2, 0)).map(|found| found.square),
            };
            let Some(square) = square else { break };
            (board, played) = (board.after(square), played + 1);
        }
    }
    f64::from(played) / f64::from(TRIAL_GAMES)
}

#[cfg(test)]
mod tests {
    use ggzbot_ai::training::TrainContext;

    use super::*;
    use crate::symmetry::Symmetry;

    #[test]
    fn every_inner_board_has_a_move_of_its_value_in_each_image() {
        let (report, diagrams) = (&mut drop, &mut Vec::new());
        let mut context =
            TrainContext { seed: Seed::new(1), command: "", report, diagrams, checkpoints: None };
        let book = train(30, Limits::to_depth(3, 0), &Models::shipped().unwrap(), &mut context);
        let inner: Vec<_> = book.0.iter().filter(|(_, entry)| entry.is_inner).collect();
        assert_eq!(inner.len(), 30);
        for (&(own, other), entry) in inner {
            for board in Symmetry::all().map(|symmetry| symmetry.of_board(Board { own, other })) {
                let book_moves = book.book_moves(board, &board.moves().collect::<Vec<_>>(), 64);
                assert_eq!(book_moves.iter().map(|rated| rated.1).max(), Some(entry.value.into()));
            }
        }
        let first_moves: Vec<_> = Board::START.moves().collect();
        assert_eq!(book.book_moves(Board::START, &first_moves, 0).len(), 4);
    }
}
