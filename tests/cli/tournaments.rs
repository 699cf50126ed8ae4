//! Names, gauntlets, sweeps, ratings, longer matches and pools.

use serde_json::{Value, json};

use crate::matches::result;
use crate::support::{Folder, fixture};

fn column(report: &Value, key: &str) -> Value {
    report["players"].as_array().unwrap().iter().map(|player| player[key].clone()).collect()
}

fn pairs(report: &Value) -> Value {
    report["pairs"].as_array().unwrap().iter().map(|pair| pair["players"].clone()).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_name_stands_in_every_report() {
    let folder = Folder::new();
    let words = "match skat <b>=rules random --games 12 --seed 1 --out m --html page --csv table";
    let output = folder.run(words);
    output.said("Lead of <b> over random");
    output.said("<b> is rules");
    assert_eq!(column(&folder.json("report m"), "name"), json!(["<b>", "random"]));
    assert!(folder.read("page").contains("&lt;b&gt;") && !folder.read("page").contains("<b>"));
    assert!(
        !folder.read("page").contains("Cross table")
            && folder.read("table").contains(",<b>,random,")
    );
    assert_eq!(folder.json("replay m")["games"][0]["players"][0], "<b>");
    folder.run(&words.replace("<b>", "other")).failed(2, "names: <b> none, not other none");
    folder.run("match skat a=rules a=random").failed(2, "two players have the name `a`");
}

#[test]
fn the_report_ranks_the_field() {
    let folder = Folder::new();
    let words =
        "match othello random deep=alphabeta:depth=3 flat=alphabeta:depth=1 --games 240 --seed 1";
    let report = folder.json(words);
    assert_eq!(column(&report, "rank"), json!([3, 1, 2]));
    let ratings = [0, 1, 2].map(|player| number(&report["players"][player]["rating"]));
    assert!(ratings.iter().sum::<f64>().abs() < 1e-6, "{ratings:?}");
    let text = folder.run(words).out;
    assert!(
        ["1. deep", "2. flat", "3. random"].map(|row| text.find(row).unwrap()).is_sorted(),
        "{text}"
    );
}

#[test]
fn two_players_are_as_far_apart_as_their_result_says() {
    let skat = Folder::new().report("skat rules random --games 120");
    for (rating, lead) in [("/rating", "/lead"), ("/rating_ci/1", "/lead_ci/1")] {
        let rating = number(skat["players"][0].pointer(rating).unwrap());
        assert!((2.0 * rating - number(skat.pointer(lead).unwrap())).abs() < 1e-6, "{skat}");
    }
    let othello = Folder::new().report("othello alphabeta:depth=1 random --games 200");
    // With one more game, which is drawn.
    let rate = (200.0 * number(&othello["players"][0]["win_rate"]) + 0.5) / 201.0;
    let elo = 400.0 * (rate / (1.0 - rate)).log10();
    assert!((2.0 * number(&othello["players"][0]["rating"]) - elo).abs() < 1e-6, "{othello}");
}

#[test]
fn a_gauntlet_and_a_sweep_play_only_their_pairs() {
    let folder = Folder::new();
    let words = "match skat rules random b=random --gauntlet --games 24 --seed 1 --json --out m --csv table";
    let report = result(&folder.run(words));
    assert_eq!(
        (pairs(&report), column(&report, "games")),
        (json!([[0, 1], [0, 2]]), json!([24, 12, 12]))
    );
    let leads = [0, 1].map(|pair| number(&report["pairs"][pair]["lead"]));
    assert!((number(&report["lead"]) - f64::midpoint(leads[0], leads[1])).abs() < 1e-9);
    assert_eq!(result(&folder.run("report m --json --csv table")), report);
    assert_eq!(folder.json("replay m")["games"][7]["players"][0], "b");

    let sweep = folder.report("othello alphabeta random --sweep depth=1,2 --games 8");
    assert_eq!(column(&sweep, "name"), json!(["alphabeta:depth=1", "alphabeta:depth=2", "random"]));
    assert_eq!(pairs(&sweep), json!([[0, 2], [1, 2]]));
    let alone = folder.report("othello alphabeta --sweep depth=1,2,3 --games 6");
    assert_eq!(pairs(&alone), json!([[0, 1], [0, 2], [1, 2]]));
    folder
        .run("match othello alphabeta random --sweep dept=1,2")
        .failed(2, "did you mean `depth`?");
}

#[test]
fn a_file_holds_a_whole_tournament() {
    let folder = Folder::new();
    folder.copy("t.toml", "tournaments/v1.toml");
    let report = result(&folder.run("match t.toml --json"));
    let same = "match spades new=static old=static:duck=false random --sweep nil=true,false \
                --games 80 --seed 1 --rules max_hands=1 --json";
    assert_eq!(report, result(&folder.run(same)));
    assert_eq!(folder.json("match t.toml --games 160")["games"], 160);
    let stored = folder
        .run_with("report --json", fixture("matches/spades-v2-gauntlet.jsonl").to_str().unwrap());
    assert_eq!(pairs(&stored.object()), json!([[0, 2], [0, 3], [1, 2], [1, 3]]));
    for (text, cause) in [
        ("game = 'skat'\ngamse = 3", "t.toml: line 2: unknown field `gamse`"),
        ("game = 'skat'\n\nmove_time = 3", "line 3: expected a time"),
        ("version = 2", "tournament file version 2; ggzbot reads 1"),
        ("players = ['a', 'b']", "names no `game`"),
        ("\u{feff}game = 'skat'\r\nplayers = ['rules']\r\n", "a match takes 2 to"),
    ] {
        folder.write("t.toml", text).run("match t.toml").failed(2, cause);
    }
}

#[test]
fn a_finished_match_is_extended_to_what_a_longer_one_gives() {
    let (folder, words) = (Folder::new(), "match skat rules random --seed 1 --json");
    let whole = result(&folder.run(&format!("{words} --games 60")));
    folder.run(&format!("{words} --games 12 --out m")).json();
    folder
        .write("m", format!("\u{feff}My {{match}}\r\n{}", folder.read("m").replace('\n', "\r\n")));
    assert_eq!(result(&folder.run(&format!("{words} --games 60 --out m"))), whole);
    assert_eq!(result(&folder.run(&format!("{words} --out m"))), whole);
    assert_eq!(result(&folder.run("report m --json")), whole);
    assert!(folder.read("m").contains("My {match}"));

    let shard = |games, number| {
        folder.run(&format!("{words} --games {games} --shard {number}/2 --out s{number}")).json()
    };
    _ = [shard(12, 1), shard(12, 2), shard(60, 1)];
    folder.run("report s1 s2").failed(1, "(shard 2/2) is unfinished: it has 6 of 30 games");
    shard(60, 2);
    assert_eq!(result(&folder.run("report s1 s2 --json")), whole);
}

#[test]
fn a_report_pools_matches_and_seeds() {
    let folder = Folder::new();
    let play = |words: &str| folder.json(&format!("match othello {words} --games 40"));
    let first = play("a=alphabeta:depth=1 random --seed 1 --out 1");
    let second = play("random a=alphabeta:depth=1 --seed 2 --out 2");
    let pool = folder.json("report 1 2");
    assert_eq!(
        [&pool["games"], &pool["seed"], &pool["seeds"]],
        [&json!(80), &Value::Null, &json!([1, 2])]
    );
    assert!(
        (2.0 * number(&pool["lead"]) - number(&first["lead"]) + number(&second["lead"])).abs()
            < 1e-9
    );
    let corners = [&first["players"][0], &second["players"][1], &pool["players"][0]]
        .map(|own| number(&own["figures"]["corners"]));
    assert!((corners[0] + corners[1] - 2.0 * corners[2]).abs() < 1e-9, "{corners:?}");

    play("b=alphabeta:depth=3 a=alphabeta:depth=1 --seed 1 --out 3");
    let chain = folder.json("report 1 2 3 --html page");
    assert_eq!(
        (column(&chain, "rank"), column(&chain, "games")),
        (json!([2, 3, 1]), json!([120, 80, 40]))
    );

    play("x=random y=random --seed 3 --out apart");
    folder.run("report 1 apart").said("There are no ratings");
    play("a=alphabeta:depth=2 random --seed 4 --out other");
    folder.run("report 1 other").failed(2, "a is alphabeta:");
    play("a=alphabeta:depth=1 random --seed 4 --rules opening_moves=2 --out rules");
    folder.run("report 1 rules").failed(2, "rule opening_moves: 2, not 6");
    play("random a=alphabeta:depth=1 --seed 1 --out again");
    let twice = folder.run("report 1 again --json");
    twice.failed(1, "again has a pair play the same deals");
    assert_eq!(twice.printed()["games"], 40);
}
