//! `engine bot`: our strategies over the bot protocol.

use serde_json::Value;

use crate::support::{Folder, Output, TIMEOUT, binary};

fn actions(game: &str, strategy: &str, options: &str) -> Vec<Value> {
    let folder = Folder::new();
    let mut command = folder.command(&format!("match {game} --seed 5 --out m.jsonl {options}"));
    command.args([strategy, "random"]);
    let output = Output::of(command, TIMEOUT);
    assert_eq!(output.status, 0, "{output:?}");
    let text = folder.read("m.jsonl");
    let games = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    games.filter_map(|game| game.get("actions").cloned()).collect()
}

#[test]
fn an_offered_strategy_chooses_as_it_does_in_process() {
    let program = binary().get_program().to_string_lossy().into_owned();
    for (game, strategy, options) in [
        ("spades", "search:playouts=40", "--games 2 --rules target_score=100"),
        ("skat", "search:playouts=40", "--games 6"),
        ("tichu", "search:playouts=20", "--games 2 --rules target_score=100"),
        ("doppelkopf", "search:playouts=40", "--games 8"),
        ("othello", "random", "--games 2"),
    ] {
        let inside = actions(game, strategy, options);
        assert!(inside.len() >= 2, "{game}");
        let offered = format!("exec:'{program}' engine bot {strategy}");
        assert_eq!(actions(game, &offered, options), inside, "{game}");
    }
}

#[test]
fn a_program_that_sends_only_the_required_fields_gets_an_answer() {
    let input = r#"{"type":"hello","protocol":1,"game":"othello"}
        {"type":"news"}
        {"type":"begin","seat":1,"rules":{}}
        {"type":"decide","id":7,"events":[{"type":"moved","square":"f5"}],"legal":["f4","d6","f6"]}"#;
    let output = Folder::new().feed("engine bot", input);
    let answers = output.json();
    assert_eq!((&answers[0]["protocol"], &answers[1]["id"]), (&1.into(), &7.into()));
    assert!(["f4", "d6", "f6"].contains(&answers[1]["action"].as_str().unwrap()));
}

#[test]
fn a_wrong_call_or_message_is_named() {
    let hello = r#"{"type":"hello","protocol":1,"game":"skat"}"#;
    let after_hello = |line: &str| format!("{hello}\n{line}\n");
    for (strategy, input, status, message) in [
        ("serach", String::new(), 2, "no game has a strategy `serach`"),
        ("alphabeta", after_hello(""), 2, "skat has no strategy `alphabeta`"),
        ("open", after_hello(""), 2, "sees all hands"),
        ("random", hello.replace('1', "2"), 1, "line 1: it asks for protocol 2"),
        ("random", after_hello("e4"), 1, "line 2: it is no message"),
        ("random", after_hello(r#"{"type":"begin","seat":3}"#), 1, "`seat` does not fit"),
        ("random", after_hello(r#"{"type":"decide","id":1,"legal":[]}"#), 1, "`begin` must come"),
    ] {
        Folder::new().feed(&format!("engine bot {strategy}"), input).failed(status, message);
    }
}
