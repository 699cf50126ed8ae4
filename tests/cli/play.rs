//! `play` in a pipe.

use crate::support::{Background, Folder, Output, free_address, serve};

const SHORT_GAMES: [&str; 5] =
    ["spades --rules max_hands=1", "skat", "tichu --rules max_rounds=1", "doppelkopf", "othello"];

fn play(folder: &Folder, words: &str, input: &str) -> Output {
    folder.feed(&format!("play {words} --hint random"), input)
}

#[track_caller]
fn assert_one_whole_game(folder: &Folder, output: &Output) {
    output.said("Another game?");
    assert!(!output.out.contains('\x1b'));
    let replay = folder.json("replay game");
    assert_eq!(replay["games"].as_array().unwrap().len(), 1, "{replay}");
}

#[test]
fn each_game_is_played_to_its_end_saved_and_repeated_by_its_seed() {
    for game in SHORT_GAMES {
        let (folder, words) = (Folder::new(), format!("{game} random --seed 4"));
        let output = play(&folder, &format!("{words} --save game"), &"auto\n".repeat(500));
        assert_one_whole_game(&folder, &output);
        let again = play(&folder, &words, &"auto\n".repeat(500));
        assert!(output.out.starts_with(&again.out), "{game}");
    }
}

#[test]
fn each_game_is_played_at_a_server_and_saved_as_a_capture() {
    let (_server, address) = serve();
    for (game, others) in SHORT_GAMES.into_iter().zip([3, 2, 3, 3, 1]) {
        let (folder, name) = (Folder::new(), &game[..4]);
        let seats = format!("{name}{}", ",bot:easy".repeat(others));
        let words = format!("{game} --server {address} --name {name} --host {seats} --save game");
        assert_one_whole_game(&folder, &play(&folder, &words, &"auto\n".repeat(500)));
    }
}

#[test]
fn a_game_at_a_server_can_be_reviewed() {
    let (folder, (_server, address)) = (Folder::new(), serve());
    let words = format!("skat --server {address} --name ada --host ada,bot:easy,bot:easy");
    let output = play(&folder, &words, &"review\nauto\n".repeat(200));
    output.said("Open skat-review-1.html");
    assert!(folder.read("skat-review-1.html").contains("ada"));
}

#[test]
fn a_wrong_word_costs_nothing_and_no_file_is_overwritten() {
    let folder = Folder::new();
    let input = "a1\nz9\x1b[2J\n?\nsave mine\nD3\nsave\nquit\n";
    let output = play(folder.write("mine", "text"), "othello random --seat 0 --seed 1", input);
    for said in ["`a1` is not one of your moves", "Hint: ", "mine exists", "South plays d3"] {
        output.said(said);
    }
    assert!(!output.out.contains('\x1b'));
    let replay = folder.json("replay othello-1.jsonl");
    assert_eq!(replay["unfinished"][0]["moves"][0], "d3");
    play(&folder, "othello --save mine", "").failed(2, "mine exists");
    play(&folder, "skat rules rules rules", "").failed(2, "one for each other seat");
    play(&folder, "skat --seat 3", "").failed(2, "from 0 to 2");
    assert_eq!(folder.bytes("mine"), b"text");
}

#[test]
fn a_server_that_is_not_there_is_an_error() {
    let words = format!("tichu --server {} --name ada", free_address());
    play(&Folder::new(), &words, "").failed(1, "refused");
}

#[test]
fn the_sample_of_version_1_opens() {
    let replay = Folder::new().copy("saved", "saved/skat-v1.jsonl").json("replay saved");
    assert_eq!(replay["games"][0]["plays"].as_array().unwrap().len(), 10);
    assert_eq!(replay["unfinished"][0]["number"], 2);
}

#[test]
fn tichu_takes_plays_as_the_screen_shows_them() {
    let after = |typed: &str| {
        let input = format!("decline\ndecline\n2R 3G 4G\n{typed}\nquit\n");
        play(&Folder::new(), "tichu greedy --seed 46 --seat 0", &input).out
    };
    for (typed, said) in [
        ("8 Phx 8", "phoenix=8"),
        ("6R 7R 8R 9R Phx=5", "South plays phoenix=5 6R 7R 8R 9R"),
        ("6 7 8 9 phx", "could be Phx=5 6 7 8 9, or 6 7 8 9 Phx=10"),
    ] {
        let out = after(typed);
        let is_said = |turn: &str| turn.split_once('\n').unwrap().1.contains(said);
        assert!(out.rsplit("Moves: ").take(2).any(is_said), "{out}");
        assert!(!out.contains("give:"));
    }
}

#[test]
fn a_declarer_is_told_what_the_games_are_worth() {
    let output = play(&Folder::new(), "skat rules --seed 3 --seat 1", "264\ngrand\n");
    for said in ["The bid is 264, and", "null 35", "`grand` could be grand hand, or"] {
        assert!(output.out.contains(said), "{output:?}");
    }
}

#[test]
fn a_person_who_waits_for_a_table_can_quit() {
    let (_server, address) = serve();
    let output = play(&Folder::new(), &format!("tichu --server {address} --name ada"), "quit\n");
    output.said("You are in the room");
}

#[test]
fn a_slip_after_a_game_gets_the_question_again() {
    let words = "othello random --seed 1";
    let moves = play(&Folder::new(), words, &"auto\n".repeat(99)).out.matches("Moves: ").count();
    let output = play(&Folder::new(), words, &("auto\n".repeat(moves) + "yse\n\nYes\nquit\n"));
    assert_eq!(output.out.matches("Another game?").count(), 3);
    assert_eq!(output.out.matches("Moves: ").count(), moves + 1);
}

#[test]
fn the_daemon_tells_of_a_person_who_leaves() {
    let (folder, (_server, address)) = (Folder::new(), serve());
    let host = "name = 'ada'; game = 'othello'; strategy = 'random'; host = ['pat', 'ada']";
    folder.configure(&address, &[host]);
    let mut daemon = folder.daemon();
    daemon.line_with("seated");
    let mut person = folder.command(&format!("play othello --server {address} --name pat"));
    person.stdin(std::process::Stdio::piped());
    Background::start(person).line_with("Moves: ");
    assert!(daemon.line_with("vacated").contains(r#""seat":0,"player":"pat""#));
}

#[test]
fn a_person_who_quits_a_game_sees_nothing_of_the_daemons_log() {
    let (_server, address) = serve();
    let words = format!("othello --server {address} --name ada --host ada,bot:easy");
    let output = play(&Folder::new(), &words, "d3\nquit\n");
    output.said("plays d3");
    assert_eq!(output.err, "");
}
