use std::time::Instant;

use ggzbot_core::Game;

use super::*;
use crate::{Board, Position, Rules};

fn decide(spec: &str, position: Position, deadline: Option<Instant>) -> (Square, Explanation) {
    let view = View { position, ..Othello::sit(&Rules::default(), position.turn()) };
    let legal: Vec<_> = position.board().moves().collect();
    let mut strategy = strategies().recipe(spec).unwrap().make();
    let rng = &mut BotRng::seeded(1);
    (strategy.decide(&view, &Ask::new(&legal, deadline), rng).unwrap(), strategy.explain().unwrap())
}

fn random_position(empties: u32) -> Position {
    Position::START.followed_by(Board::random(empties, &mut BotRng::seeded(empties.into())))
}

#[test]
fn threads_do_not_change_what_mc_finds() {
    for options in ["playouts=1001", "playouts=300,weighted=true,measure=discs"] {
        let found =
            |threads| decide(&format!("mc:{options},threads={threads}"), random_position(30), None);
        assert_eq!(found(1), found(3));
    }
    let (_, explanation) = decide("mc:playouts=1001", random_position(30), None);
    assert_eq!(explanation.reason, "win rate in 1001 playouts");
}

#[test]
fn a_preprocessor_leaves_the_playouts_to_fewer_moves() {
    let weighed = |spec| decide(spec, random_position(30), None).1.candidates.len();
    assert_eq!(weighed("mc:preprocessor=fixed,keep=2"), 2);
    assert!((2..weighed("mc")).contains(&weighed("mc:preprocessor=variable,heuristic=nijssen")));
}

#[test]
fn the_book_is_used_by_those_that_should() {
    for (spec, uses) in [
        ("mc", true),
        ("mc:book=false", false),
        ("alphabeta", false),
        ("alphabeta:book=true", true),
        ("best", true),
        ("search:level=3", false),
    ] {
        assert_eq!(decide(spec, Position::START, None).1.reason.contains("book"), uses, "{spec}");
    }
}

#[test]
fn every_agent_takes_a_win_that_is_there_to_take() {
    // One of the shortest games, before c5 turns every white disc.
    let moves = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5"].map(|name| name.parse().unwrap());
    let position = moves.into_iter().fold(Position::START, |position, at| position.after(at));
    let wins = |square| position.after(square).ready().is_none();
    let moves: Vec<_> = position.board().moves().collect();
    assert!(moves.iter().any(|&at| wins(at)) && !moves.iter().all(|&at| wins(at)), "{moves:?}");
    for spec in
        ["alphabeta:depth=2,heuristic=stored", "alphabeta:depth=1,playouts=10", "search:depth=1"]
    {
        assert!(wins(decide(spec, position, None).0), "{spec}");
    }
}

#[test]
fn a_deadline_that_has_passed_stops_any_amount_of_work() {
    for spec in [
        "mc:playouts=1000000000,threads=2",
        "alphabeta:depth=60",
        "alphabeta:depth=60,playouts=10000",
        "search:nodes=1000000000000",
        "search:threads=3,nodes=1000000000000",
        "search:noise=5,nodes=1000000000000",
    ] {
        let position = random_position(36);
        assert!(position.board().play(decide(spec, position, Some(Instant::now())).0).is_some());
    }
}

#[test]
fn only_the_highest_level_without_a_limit_of_nodes_uses_spare_time() {
    let deadline = Some(Instant::now() + std::time::Duration::from_secs(3600));
    let is_solved =
        |spec, deadline| decide(spec, random_position(20), deadline).1.horizon == Horizon::End;
    assert!(is_solved("best", deadline) && !is_solved("best", None));
    assert!(!is_solved("best:nodes=300000", deadline) && !is_solved("search:level=9", deadline));
}

#[test]
fn a_depth_from_outside_is_reached_unless_the_user_has_set_a_limit() {
    let held = |spec, depth| with_depth(spec, &strategies().recipe(spec).unwrap().full_name, depth);
    // The default nodes end a search of this position sooner.
    for (spec, depth) in [("best", 4), ("best", 19), ("alphabeta", 2)] {
        let spec = held(spec, depth).unwrap();
        assert_eq!(decide(&spec, random_position(20), None).1.horizon, Horizon::Moves(depth));
    }
    for spec in ["search:level=3", "search:depth=9", "best:nodes=99", "alphabeta:depth=2", "mc"] {
        assert!(held(spec, 4).is_err(), "{spec}");
    }
}
