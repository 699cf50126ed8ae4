//! Tichu's logs, models and matches, end to end.

use serde_json::{Value, json};

use crate::support::{Folder, Output, fixture, sample};

fn log() -> String {
    sample("records/tichu-bsw.tch")
}

fn replay(text: impl AsRef<[u8]>) -> Output {
    Folder::new().write("log", text).run("replay log --json")
}

fn points(output: &Output) -> Value {
    let report = output.printed();
    let hands = report["games"].as_array().unwrap().iter().map(|game| game["hands"].as_array());
    hands.flatten().flatten().map(|hand| hand["points"].clone()).collect()
}

fn all_points() -> Value {
    json!([[25, 175], [0, 400], [35, 165]])
}

#[test]
fn a_log_reads_the_same_however_it_is_saved() {
    let log = log();
    for text in [
        log.clone(),
        format!("\u{feff}{}", log.replace('\n', "\r\n")),
        log.replace(" \n", "\n\n").trim_end().to_owned(),
        log.replace("bea", "B10 passt"),
        log.replace("bea", "a:b :)"),
        log.replace("Ergebnis: 0 - 400", ""),
        log.replace("Ergebnis: 0 - 400", "Ergebnis: 0 - 400\nErgebnis: 0 - 400"),
        log.replacen("Schupfen:", "Tichu: (1)bea\nSchupfen:", 1),
        log.replacen("Tichu: (1)bea\n", "Tichu: (1)bea\nTichu: (1)bea\n", 1),
    ] {
        let output = replay(&text);
        let games = output.object()["games"].take();
        assert_eq!((&games[0]["final_scores"], points(&output)), (&json!([60, 740]), all_points()));
    }
    let output = Folder::new().write("log", &log).run("replay log");
    assert!(output.out.contains("ada and cy against bea and dee"), "{}", output.out);
    output.said("1. 0:mahjong 0:wish:6 1:tichu 1:6R 2:AG 1:dragon  seat 2 gets 25");
}

#[test]
fn a_game_ends_when_others_sit_down_but_not_for_a_substitute() {
    let games = |first: String| {
        let latin: Vec<u8> = (first + &log()).chars().map(|letter| letter as u8).collect();
        let games = replay(latin).object()["games"].take();
        let sketch =
            |game: &Value| json!([game["players"][0], game["hands"].as_array().unwrap().len()]);
        games.as_array().unwrap().iter().map(sketch).collect::<Value>()
    };
    let first: String = log().split_inclusive('\n').take(87).collect();
    let first = first.replace("ada", "J\u{fc}rgen");
    assert_eq!(games(first.replace("cy", "eve")), json!([["J\u{fc}rgen", 1], ["ada", 3]]));
    assert_eq!(games(first), json!([["J\u{fc}rgen", 4]]));
}

#[test]
fn another_result_is_named_and_the_rest_is_still_scored() {
    let output = replay(log().replace("Ergebnis: 25 - 175", "Ergebnis: 25 - -75"));
    output.failed(1, "line 87: in round 1, the log scores 25 to -75, but our rules give 25 to 175");
    assert_eq!(points(&output), all_points());
}

#[test]
fn a_bad_line_costs_only_its_round() {
    let six = "(1)bea: R6 ";
    for (old, new, line, cause) in [
        (six, "(1)bea: S9 ", 20, "seat 1 chooses 9S, but it must play the wished rank"),
        (six, "(1)bea: G6 ", 20, "seat 1 chooses 6G, but it does not hold those cards"),
        (six, "(1)bea: R6 S9", 20, "seat 1 plays `6R 9S`, which is no combination"),
        (six, "(1)bea: X6 ", 20, "`X6` is not a card"),
        ("Wunsch:6", "Wunsch:17", 18, "`Wunsch:17` cannot be read"),
        ("an: (2)cy", "an: (3)dee", 29, "seat 1 chooses award:3, but the dragon's trick goes"),
        ("(0)ada GA SD", "(0)ada Dr SD", 8, "dragon is dealt twice"),
        ("Drache an: (2)cy", "", 30, "seat 1 chooses 3R.4R.5S.6B.phoenix=7.8R, but it has yet"),
        ("(2)cy: GA ", "Wunsch:9", 21, "this wish follows no Mah Jong"),
    ] {
        let output = replay(log().replacen(old, new, 1));
        output.failed(1, &format!("line {line}: in round 1, {cause}"));
        assert_eq!(points(&output), json!([[0, 400], [35, 165]]), "{new}");
    }
}

#[test]
fn a_log_may_break_off_after_any_line() {
    let log = log();
    let lines: Vec<_> = log.split_inclusive('\n').collect();
    for length in (88..170).step_by(3) {
        let output = replay(lines[..length].concat());
        assert_eq!((output.json().len(), points(&output)), (1, json!([[25, 175]])), "{length}");
    }
}

#[test]
fn a_strategy_is_compared_with_the_plays_in_a_log() {
    let other_suits = log().replace(" R", " x").replace(" G", " R").replace(" x", " G");
    let folder = Folder::new();
    let report = folder.write("log", other_suits).json("replay log --strategy greedy --decisions");
    let decisions = report["games"][0]["decisions"].as_array().unwrap();
    let agreed = decisions.iter().filter(|decision| decision["agrees"] == true).count();
    assert_eq!(report["advice"]["agreed"], agreed);
    let plays = decisions.iter().filter(|decision| decision["kind"] == "play").count();
    let kinds = &report["advice"]["kinds"];
    assert_eq!(kinds["play"]["decisions"], plays);
    assert_eq!(kinds["exchange"]["decisions"], 12);
    let wish = decisions.iter().find(|decision| decision["kind"] == "wish").unwrap();
    assert_eq!(wish["place"], "round 1, trick 1");
    assert!((decisions.len() / 3..decisions.len()).contains(&agreed));
    assert!(decisions.iter().any(|one| one["agrees"] == true && one["played"] != one["advised"]));
}

fn first_player(folder: &Folder, call: &str) -> Value {
    folder.report(&format!("tichu {call}"))["players"][0].take()
}

#[test]
fn each_strategy_beats_the_one_before_and_its_games_replay() {
    let folder = Folder::new();
    for pair in ["greedy random", "evaluator greedy", "search:playouts=0 evaluator"] {
        let player = first_player(&folder, &format!("{pair} --games 40"));
        assert!(player["win_rate"].as_f64().unwrap() > 0.7, "{pair}: {player}");
    }
    let call = "search:playouts=20 random --games 4 --rules max_rounds=3 --out games";
    assert_eq!(first_player(&folder, call)["win_rate"], 1.0);
    let replayed = folder.run("replay games --json").json();
    assert_eq!(replayed[0]["games"].as_array().unwrap().len(), 4);
    let report = folder.run("report games");
    for figure in ["Tichu made", "grand Tichu lost", "double wins", "bombs a round"] {
        assert!(report.out.contains(figure), "{}", report.out);
    }
    folder.run("match tichu best best --rules max_rounds=0").failed(2, "from 1 to 500 rounds");
}

#[test]
fn training_repeats_from_its_seed_and_its_models_play() {
    let folder = Folder::new();
    for model in ["statistics:rounds=300", "weights:deals=4,passes=1", "policy:rounds=200"] {
        folder.train_twice("tichu", model);
    }
    for strategy in [
        "evaluator:model=weights,statistics=statistics",
        "search:playouts=0,tichu=0.6,grand=0.57,model=policy",
    ] {
        let player = first_player(&folder, &format!("{strategy} random --games 10"));
        assert!(player["win_rate"].as_f64().unwrap() > 0.8, "{player}");
    }
    folder.run("match tichu evaluator:model=policy random").failed(2, "tichu/weights");
}

#[test]
fn the_samples_of_format_1_play_as_they_did() {
    let folder = Folder::with_models("tichu", &["statistics", "weights", "policy"]);
    let strategies = [
        "evaluator:model=weights,statistics=statistics",
        "search:playouts=0,tichu=0.6,grand=0.57,model=policy",
    ];
    let points = |strategy| {
        first_player(&folder, &format!("{strategy} greedy --games 10"))["points"].as_f64()
    };
    assert_eq!(strategies.map(points), [Some(1107.5), Some(185.5)]);
}

#[test]
fn a_stored_game_in_which_a_leader_dodged_the_wish_still_replays() {
    let saved = std::fs::read(fixture("saved/tichu-v1-bomb-led.jsonl")).unwrap();
    let output = Folder::new().write("saved", saved).run("replay saved --strategy greedy");
    output.said("6. 0:3R.3G.3B.3S");
}
