use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use ggzbot_core::BotRng;
use ggzbot_core::solving::{Solved, Task, watch};

use super::*;
use crate::kernel::Portable;
use crate::models::{DISC, Patterns};

/// Plain alpha-beta over the rules, with none of the search's techniques.
fn plain(engine: &Engine<'_>, board: Board, depth: u32, mut alpha: i32, beta: i32) -> i32 {
    let moves = [board, board.pass()].map(|side| engine.rules.moves(side));
    match moves {
        [0, 0] => board.score(),
        _ if depth == 0 => {
            let value = engine.models.evaluation.of_board(board);
            (f64::from(value) / f64::from(DISC) + 0.5).floor().clamp(-63.0, 63.0) as i32
        }
        [0, _] => -plain(engine, board.pass(), depth, -beta, -alpha),
        [own, _] => {
            for square in Square::each(own) {
                if alpha < beta {
                    alpha =
                        alpha.max(-plain(engine, board.after(square), depth - 1, -beta, -alpha));
                }
            }
            alpha
        }
    }
}

fn portably<T: Send>(
    engine: &Engine<'_>,
    board: Board,
    bits: u32,
    work: impl Fn(Search<'_, Portable>) -> T + Sync,
) -> T {
    let mut table = TranspositionTable::new(bits);
    table.set_root(board);
    SharedState::run(board, 1, |shared, _| work(Search::new(Portable, engine, &table, shared)))
        .remove(0)
}

#[track_caller]
fn agrees_with_the_plain_search(engine: &Engine<'_>, board: Board, limits: Limits) {
    if let Some(SearchResult { square, value, .. }) = engine.best(board, limits) {
        assert_eq!(value, plain(engine, board, limits.depth, -99, 99), "{board:?}");
        let reply = plain(engine, board.after(square), limits.depth - 1, -99, 99);
        assert_eq!(value, -reply, "{board:?}");
    }
}

#[test]
fn endings_are_exact_under_both_rules_and_with_any_evaluation() {
    let mut rng = BotRng::seeded(1);
    let wild = Patterns::new(|row, curve| ((row * 7919 + curve * 31) % 41) as i16 - 20);
    let (shipped, evaluation) =
        (Models::shipped().unwrap(), Arc::new(Evaluation::Patterns(Box::new(wild))));
    for models in [&shipped, &Models { evaluation, ..shipped.clone() }] {
        for (empties, count) in
            [(1, 60), (2, 60), (3, 60), (4, 60), (5, 200), (6, 60), (7, 60), (9, 30), (13, 3)]
        {
            for overlooks_a1 in [false, true].into_iter().cycle().take(count) {
                let rules = Rules { overlooks_a1, ..Rules::default() };
                let engine = Engine { rules, ..Engine::new(models) };
                let board = Board::random(empties, &mut rng);
                agrees_with_the_plain_search(&engine, board, Limits::SOLVE);
            }
        }
    }
}

#[test]
fn without_probcut_a_search_gives_the_minimax_value() {
    let (models, mut rng) = (Models::shipped().unwrap(), BotRng::seeded(2));
    for (empties, depth) in (8..56).step_by(2).zip([1, 2, 3, 4, 5].into_iter().cycle()) {
        let limits = Limits { selectivity: NO_SELECTIVITY, ..Limits::to_depth(depth, 0) };
        let board = Board::random(empties, &mut rng);
        agrees_with_the_plain_search(&Engine::new(&models), board, limits);
    }
}

#[test]
fn selective_searches_leave_nothing_wrong_in_the_table() {
    let (models, mut rng) = (Models::shipped().unwrap(), BotRng::seeded(3));
    let engine = Engine::new(&models);
    for _ in 0..3 {
        let board = Board::random(18, &mut rng);
        let found = engine.best(board, Limits::SOLVE).unwrap();
        let value = portably(&engine, board, 12, |mut search| {
            search.pvs(&Node::new(board, &models.evaluation), 18, found.value - 1, found.value + 1)
        });
        assert_eq!((value, found.level.selectivity), (found.value, NO_SELECTIVITY));
    }
}

#[test]
fn threads_give_the_value_of_one_and_a_move_that_has_it() {
    let (models, mut rng) = (Models::shipped().unwrap(), BotRng::seeded(8));
    for (round, empties) in (14..=19).cycle().take(24).enumerate() {
        let rules = Rules { overlooks_a1: round % 5 == 0, ..Rules::default() };
        let (engine, board) =
            (Engine { rules, ..Engine::new(&models) }, Board::random(empties, &mut rng));
        let moves: Vec<_> = board.moves().collect();
        let found = Engine { threads: 2 + round % 4, ..engine }.best(board, Limits::SOLVE).unwrap();
        let alone = [&moves[..], &[found.square]]
            .map(|moves| engine.choose(board, moves, Limits::SOLVE).unwrap());
        assert_eq!(
            alone.map(|own| (own.value, own.level)),
            [(found.value, found.level); 2],
            "{board:?}"
        );
    }
}

#[test]
fn a_watcher_is_told_the_progress_and_stops_every_thread() {
    let position =
        crate::Position::START.followed_by(Board::random(MOST_EMPTIES, &mut BotRng::seeded(9)));
    let endgame = Endgame::new(&position).unwrap().with_threads(3.try_into().unwrap());
    let task: Task = Box::new(move || Solved { nodes: endgame.solve().nodes, ..Solved::default() });
    let stopped = watch(&task, |progress| {
        assert!(progress.nodes > 0 && progress.values == (-64..=64));
        ControlFlow::Break(())
    });
    assert!(stopped.is_none());
}

#[test]
fn every_processor_visits_the_same_nodes() {
    let (models, mut rng) = (Models::shipped().unwrap(), BotRng::seeded(4));
    let engine = Engine::new(&models);
    let limits = Limits { nodes: 30_000, ..Limits::to_depth(60, 14) };
    for empties in [14, 20, 40] {
        let board = Board::random(empties, &mut rng);
        let portable = portably(&engine, board, limits.table_bits(empties), |mut search| {
            search.deepen(board, &board.moves().collect::<Vec<_>>(), limits)
        });
        assert_eq!(engine.best(board, limits), portable);
    }
}

#[test]
fn probcut_sees_further_for_the_same_nodes_and_both_keep_to_them() {
    let (models, mut rng) = (Models::shipped().unwrap(), BotRng::seeded(5));
    let boards = [44, 40, 36, 32].map(|empties| Board::random(empties, &mut rng));
    let depths = |selectivity| -> u8 {
        let limits = Limits { nodes: 50_000, selectivity, ..Limits::to_depth(60, 0) };
        let found = boards.map(|board| Engine::new(&models).best(board, limits).unwrap());
        assert!(found.iter().all(|result| result.nodes < 51_000), "{found:?}");
        found.iter().map(|result| result.level.depth).sum()
    };
    assert!(depths(0) >= depths(NO_SELECTIVITY) + 12);
}

#[test]
fn a_stop_check_ends_even_a_solve_and_leaves_a_legal_move() {
    let models = Models::shipped().unwrap();
    let engine = Engine { stop_check: &|| true, ..Engine::new(&models) };
    let opening = Board::START.after(Square::new(37).unwrap());
    let ending = Board::random(20, &mut BotRng::seeded(6));
    for (board, limits) in [(opening, Limits::to_depth(9, 0)), (ending, Limits::SOLVE)] {
        let result = engine.best(board, limits).unwrap();
        assert!(board.play(result.square).is_some() && result.nodes < 1000);
    }
}

#[test]
fn an_endgame_values_every_move_and_knows_passes_and_finished_games() {
    let (models, mut rng) = (Models::shipped().unwrap(), BotRng::seeded(7));
    let board = Board::random(8, &mut rng);
    let values = Endgame::new(&crate::Position::START.followed_by(board)).unwrap().move_values();
    assert_eq!(values.len(), board.moves().count());
    for (square, value) in values {
        assert_eq!(value, -plain(&Engine::new(&models), board.after(square), 64, -99, 99));
    }
    let solved = |text: String| Endgame::new(&text.parse().unwrap()).unwrap().solve();
    let passing = solved(format!("-O{} O", "X".repeat(62)));
    assert_eq!((passing.value, passing.best), (-64, Some(Move::Pass)));
    let over = solved(format!("X{} X", "-".repeat(63)));
    assert_eq!((over.value, over.best), (64, None));
    let doubled = crate::Position::START.after(Square::new(27).unwrap());
    assert_eq!(Endgame::new(&doubled).err(), Some(SolveError::Impossible));
}

#[test]
fn several_candidates_are_the_best_moves_with_their_minimax_values() {
    let (models, mut rng) = (Models::shipped().unwrap(), BotRng::seeded(10));
    let engine = Engine::new(&models);
    for (empties, depth, candidates) in [(40, 3, 4), (25, 4, 2), (9, 9, 64), (50, 1, 3)] {
        let board = Board::random(empties, &mut rng);
        let limits =
            Limits { candidates, selectivity: NO_SELECTIVITY, ..Limits::to_depth(depth, 0) };
        let found = engine.best(board, limits).unwrap();
        let value = |square| -plain(&engine, board.after(square), depth - 1, -99, 99);
        let mut all: Vec<_> = board.moves().map(value).collect();
        all.sort_by_key(|value| -value);
        all.truncate(candidates);
        let ranked = [vec![(found.square, found.value)], found.others].concat();
        assert!(ranked.iter().all(|&(square, own)| own == value(square)), "{ranked:?}");
        assert!(ranked.iter().map(|rated| rated.1).eq(all), "{ranked:?}");
    }
}

#[test]
fn a_lasting_table_saves_nodes_and_leaves_every_solve_exact() {
    let (models, mut rng) = (Models::shipped().unwrap(), BotRng::seeded(11));
    let (engine, limits, mut nodes) = (Engine::new(&models), Limits::to_depth(10, 15), [0, 0]);
    for _ in 0..3 {
        let (mut board, mut table) = (Board::random(30, &mut rng), LastingTable::default());
        while let Some(fresh) = engine.best(board, limits) {
            let moves: Vec<_> = board.moves().collect();
            let found = engine.choose_with(&mut table, board, &moves, limits).unwrap();
            assert!(board.empties().count_ones() > 15 || found.value == fresh.value, "{board:?}");
            nodes = [nodes[0] + found.nodes, nodes[1] + fresh.nodes];
            board = board.after(found.square);
        }
    }
    assert!(5 * nodes[0] < 4 * nodes[1], "{nodes:?}");
}

#[test]
fn an_ending_grows_exact_with_more_nodes_or_with_spare_time() {
    let models = Models::shipped().unwrap();
    let (engine, board) = (Engine::new(&models), Board::random(19, &mut BotRng::seeded(12)));
    let solved = engine.best(board, Limits::SOLVE).unwrap();
    let limited = |nodes| Limits { nodes, ..Limits::to_depth(60, 0) };
    let levels: Vec<_> =
        (10..=24).map(|bits| engine.best(board, limited(1 << bits)).unwrap().level).collect();
    assert!(levels[0].depth < 19 && levels.last() == Some(&solved.level), "{levels:?}");
    assert!(levels.iter().any(|level| level.depth == 19 && *level != solved.level), "{levels:?}");
    let spare_until = Some(Instant::now() + Duration::from_secs(3600));
    let found = engine.best(board, Limits { spare_until, ..limited(1 << 16) }).unwrap();
    assert_eq!((found.value, found.level), (solved.value, solved.level));
}

#[test]
fn other_threads_stop_when_the_first_has_had_its_nodes() {
    let models = Models::shipped().unwrap();
    let engine = Engine { threads: 3, ..Engine::new(&models) };
    let board = Board::random(44, &mut BotRng::seeded(13));
    let found = engine.best(board, Limits { nodes: 50_000, ..Limits::to_depth(60, 0) }).unwrap();
    assert!(
        board.play(found.square).is_some() && (6..38).contains(&found.level.depth),
        "{found:?}"
    );
}
