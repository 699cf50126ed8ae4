//! `match`, `report`, and `replay` of match files.

use serde_json::{Value, json};

use crate::support::{Background, Folder, Output, fixture, sample};

const ROBIN: &str =
    "match spades static random static:nil=false --rules max_hands=2 --games 100 --seed 7 --json";

/// A report without its times.
pub(crate) fn result(output: &Output) -> Value {
    let mut report = output.object();
    report["seconds"].take();
    let players = report["players"].as_array_mut().unwrap();
    players.iter_mut().for_each(|player| _ = player["ms_per_decision"].take());
    report
}

#[test]
fn one_seed_gives_one_result_at_any_jobs_and_shards() {
    let folder = Folder::new();
    let whole = result(&folder.run(&format!("{ROBIN} --jobs 1 --out whole")));
    assert_eq!(whole["games"], 102);
    assert_eq!(result(&folder.run(&format!("{ROBIN} --jobs 5"))), whole);
    assert_eq!(result(&folder.run("report whole --json")), whole);
    assert_ne!(result(&folder.run(&ROBIN.replace("seed 7", "seed 8")))["lead"], whole["lead"]);
    (0..3).for_each(|n| _ = folder.run(&format!("{ROBIN} --shard {n}/3 --out s{n}")).json());
    assert_eq!(result(&folder.run("report s2 s0 s1 --json")), whole);
    folder.run("report s0 s1").failed(1, "missing shard: 2/3");
    folder.run("report s0 s1 s2 s1").failed(1, "shard 1/3 is given twice");
    let stale: Vec<_> = folder.read("s1").lines().take(9).map(|line| format!("{line}\n")).collect();
    folder.write("old", stale.concat());
    assert!(folder.run("report old s0 s1 s2").out.contains("102 games"));
    folder.write("joined", folder.read("s0") + &folder.read("s1"));
    folder.run("report joined").failed(1, "another match file begins here");
    folder.run("report s0 whole").failed(1, "those count once");
}

#[test]
fn the_report_adds_up_to_what_the_file_holds() {
    let folder = Folder::new();
    let report = folder.run(&format!("{ROBIN} --out m")).object();
    let (mut points, mut wins, mut actions) = ([0.0; 3], [0.0; 3], 0);
    for line in folder.read("m").lines().skip(1) {
        let game: Value = serde_json::from_str(line).unwrap();
        actions += game["actions"].as_array().unwrap().len();
        for seat in 0..4 {
            let player = game["players"][seat].as_u64().unwrap() as usize;
            points[player] += game["points"][seat].as_f64().unwrap();
            let halves =
                ["loss", "draw", "win"].iter().position(|own| game["results"][seat] == *own);
            wins[player] += halves.unwrap() as f64 / 2.0;
        }
    }
    let seats = 102.0 * 4.0 / 3.0;
    let near =
        |value: &Value, expected: f64| assert!((value.as_f64().unwrap() - expected).abs() < 1e-9);
    near(&report["lead"], (points[0] - points[1]) / seats);
    (0..3).for_each(|player| near(&report["players"][player]["win_rate"], wins[player] / seats));
    assert_eq!(report["decisions"], actions);
    assert!(report["players"][0]["ms_per_decision"].as_f64().unwrap() > 0.0);
    assert_eq!(report["players"][2]["figures"]["nils_called"], 0.0);
}

#[test]
fn both_games_of_a_round_have_the_same_deal() {
    let folder = Folder::new();
    folder.json("match spades static random --rules max_hands=1 --games 4 --out s");
    let games = folder.json("replay s")["games"].take();
    let deal = |game: usize| &games[game]["hands"][0]["deal"];
    assert!(deal(0) == deal(1) && deal(2) == deal(3) && deal(1) != deal(2));
    assert_eq!(games[1]["players"], json!(["random", "static", "random", "static"]));
    folder.json("match reversi random random --games 2 --out o");
    let games = folder.json("replay o")["games"].take();
    let opening = |game: usize| &games[game]["moves"].as_array().unwrap()[..6];
    assert_eq!(opening(0), opening(1));
}

#[test]
fn a_file_cut_anywhere_is_resumed_to_the_same_result() {
    let (folder, command) = (Folder::new(), format!("{ROBIN} --out m"));
    let whole = result(&folder.run(&command));
    let text = folder.read("m");
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let [header, third, ninth] = [0, 3, 9].map(|line| line_ends[line]);
    let cuts = [0, 4, 200, header, header + 1, third, ninth + 1, ninth + 40, text.len() - 9];
    let tails = cuts.map(|cut| text[..cut].to_owned()).into_iter();
    let resaved = text[..line_ends[20] + 50].replace('\n', "\r\n");
    for content in tails.chain([format!("\u{feff}{resaved}\r\n"), resaved + "\0\0\0", text.clone()])
    {
        assert_eq!(result(&folder.write("m", &content).run(&command)), whole, "{}", content.len());
        assert_eq!(result(&folder.run("report m --json")), whole);
    }
    folder.write("m", &text[..ninth + 40]).run("report m").failed(1, "it has 9 of 102 games");
    assert_eq!(result(&folder.run(&command.replace("--seed 7", ""))), whole);
}

#[cfg(unix)]
#[test]
fn an_interrupt_a_kill_and_a_full_disk_lose_nothing() {
    let folder = Folder::new();
    let words = "match spades static random --games 6000 --seed 1 --json";
    let size = || std::fs::metadata(folder.path("m")).map_or(0, |file| file.len());
    let script = format!("trap '' XFSZ; ulimit -f 100; exec \"$0\" {words} --out m");
    folder.shell(&script).failed(1, "the same command resumes");
    for is_polite in [false, true] {
        let before = size();
        let mut running = Background::start(folder.command(&format!("{words} --out m --jobs 1")));
        while size() < before + 20_000 && running.child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        assert!(!is_polite || running.interrupt().is_some());
    }
    assert_eq!(result(&folder.run(&format!("{words} --out m"))), result(&folder.run(words)));
}

#[test]
fn no_file_is_overwritten_or_mixed_in() {
    let (folder, command) = (Folder::new(), format!("{ROBIN} --out m"));
    folder.run(&command).json();
    let text = folder.read("m");
    let changes = [
        ("--seed 7", "--seed 8", "seed: 7, not 8"),
        ("max_hands=2", "max_hands=3", "rule max_hands: 2, not 3"),
        ("games 100", "games 50", "games: 102, not 54"),
        ("nil=false", "duck=false", "strategies"),
        ("--json", "--shard 1/2", "shard: 1/1, not 1/2"),
        ("--json", "--move-time 1s", "move time"),
        ("--json", "--html m", "would overwrite recorded games"),
    ];
    for (from, to, cause) in changes {
        folder.run(&command.replace(from, to)).failed(2, cause);
    }
    let lock = std::fs::File::open(folder.path("m")).unwrap();
    lock.lock().unwrap();
    folder.run(&command).failed(2, "another match is writing");
    drop(lock);
    assert_eq!(folder.read("m"), text);
    let damaged = text.replacen("{\"game\":5,", "{\"game\":5;", 1);
    let reordered = text.replacen("{\"game\":5,", "{\"game\":6,", 1);
    let cases = [
        ("notes", 2, "not a match file"),
        (&format!("{text}my note"), 1, "line 104"),
        (&text.trim_end().replace("]}\n{\"game\":102", "]} {\"game\":102"), 1, "line 102"),
        (&damaged, 1, "line 6: the line is damaged"),
        (&reordered, 1, "game 5 is due"),
    ];
    for (content, status, cause) in cases {
        folder.write("m", content).run(&command).failed(status, cause);
        assert_eq!(folder.read("m"), content);
    }
}

#[test]
fn the_sequential_test_stops_at_the_same_game_however_it_is_run() {
    let folder = Folder::new();
    let words = "match othello alphabeta:depth=2 alphabeta:depth=1 --sprt --seed 1 --json";
    let first = result(&folder.run(&format!("{words} --jobs 1")));
    assert_eq!(first["sprt"]["result"], "stronger");
    assert!(first["games"].as_u64().unwrap() < 2000, "{first}");
    for command in
        [format!("{words} --jobs 4 --out m"), format!("{words} --out m"), "report m --json".into()]
    {
        assert_eq!(result(&folder.run(&command)), first);
    }
    let reversed = folder.json("match othello random alphabeta:depth=1 --sprt --seed 1");
    assert_eq!(reversed["sprt"]["result"], "not_stronger");
}

#[test]
fn a_wrong_call_gets_advice() {
    let cases = [
        ("match spdes static random", "did you mean `spades`?"),
        ("match spades statc random", "did you mean `static`?"),
        ("match othello alphabeta:dept=3 random", "did you mean `depth`?"),
        ("match othello alphabeta:depth=0 random", "from 1 to 60"),
        ("match spades static random --rules max_hand=1", "did you mean `max_hands`?"),
        ("match spades static random --games 0", "a match has 1 to"),
        ("match spades static random --shard 1/2", "needs --seed"),
        ("match spades static random --seed 1 --shard slurm", "SLURM_ARRAY_TASK_ID"),
        ("match spades static random --sprt --sprt-bounds 0.6,0.5", "rising"),
        ("match spades static random best --sprt", "two strategies"),
        ("match spades static random --html no/page.html", "a folder that exists"),
        ("match spades --csv static random best", "put --csv last"),
        ("match spades static random --csv a --html ./a", "a file each"),
        ("match spades static:nil=maybe random", "true or false"),
        ("strategies otello", "did you mean `othello`?"),
    ];
    let folder = Folder::new();
    cases.iter().for_each(|(words, advice)| folder.run(words).failed(2, advice));
    let endless = "match spades random random --rules target_score=0,low_score_loses=no";
    folder.run(endless).failed(1, "give its rules a limit");
    assert!(folder.run("strategies").out.contains("depth=5"));
}

#[test]
fn a_strategy_asked_about_its_own_games_agrees_with_itself() {
    let folder = Folder::new();
    for (game, strategy) in [("spades", "static"), ("othello", "alphabeta:depth=2")] {
        folder.json(&format!("match {game} {strategy} random --games 2 --seed 3 --out {game}"));
        let advice = |seat| {
            let words = format!(
                "replay {game} --game 2 --viewpoint {seat} --decisions --strategy {strategy} --json"
            );
            let replay = folder.run(&words).object();
            assert!(replay["games"][0]["decisions"][0]["explanation"]["reason"].is_string());
            ["agreed", "decisions"].map(|key| replay["advice"][key].as_u64().unwrap())
        };
        let ([own, of_own], [other, of_other]) = (advice(1), advice(0));
        assert!(own == of_own && own > 5 && other < of_other, "{own}/{of_own} {other}/{of_other}");
    }
    folder.copy("c", "captures/spades-rejoin.jsonl");
    folder.run("replay c --decisions --strategy static").said("bidding: high cards");
    let forged = folder.read("othello").replacen("\"figures\":[[[", "\"figures\":[[[1", 1);
    folder.write("forged", forged).run("replay forged").failed(1, "the stored figures");
    let forged = folder.read("othello").replacen("\"points\":[", "\"points\":[1", 1);
    folder.write("forged", forged);
    folder.run("replay forged").failed(1, "line 2: game 1: the stored points");
}

#[test]
fn foreign_text_stays_text_in_every_output() {
    let folder = Folder::new();
    folder.run(&format!("{ROBIN} --out m")).json();
    let nasty = r#""strategy":"=1+1,<script>\u001b[2J""#;
    folder.write("m", folder.read("m").replacen(r#""strategy":"static""#, nasty, 1));
    let text =
        folder.run("report m --html page --csv table").out + &folder.run("replay m --game 1").out;
    let (page, table) = (folder.read("page"), folder.read("table"));
    let is_plain = |shown: &String| shown.contains("=1+1") && !shown.contains('\u{1b}');
    assert!([&text, &page, &table].into_iter().all(is_plain));
    assert!(!page.contains("<script") && page.matches("<svg").count() == 3);
    assert!(table.contains("\"'=1+1,") && table.lines().count() == 10, "{table}");
}

/// The samples hold every released version of the format.
#[test]
fn stored_files_still_open_and_resume() {
    let folder = Folder::new();
    for entry in std::fs::read_dir(fixture("matches")).unwrap() {
        folder.write("m", std::fs::read(entry.unwrap().path()).unwrap());
        let replayed = folder.json("replay m")["games"].as_array().unwrap().len();
        assert_eq!(folder.json("report m")["games"], replayed);
    }
    let sample = sample("matches/spades-v1.jsonl");
    folder.write("m", &sample[..sample.len() - 100]);
    let resumed =
        folder.run("match spades static random --rules max_hands=2 --games 4 --out m --json");
    assert_eq!(resumed.object()["complete"], true);
}

#[test]
fn games_of_another_build_are_not_mixed_in() {
    let (folder, command) = (Folder::new(), format!("{ROBIN} --out m"));
    folder.run(&command).json();
    let text = folder.read("m");
    for (from, to, cause) in [
        (r#"strategies":""#, r#"strategies":"0"#, "another version of ggzbot's strategies"),
        (r#""ggzbot":""#, r#""ggzbot":"9"#, "played by ggzbot 9"),
    ] {
        let other = text.replacen(from, to, 1);
        folder.write("m", &other).run(&command).failed(2, cause);
        assert!(folder.read("m") == other && folder.run("report m").status == 0);
    }
    // A file that names no code is checked game by game.
    let sample = sample("matches/spades-v1.jsonl");
    let (before, last) = sample.rsplit_once(r#""actions":[""#).unwrap();
    folder.write("m", format!(r#"{before}"actions":["1","{last}"#));
    let words = "match spades static random --rules max_hands=2 --games 4 --out m";
    folder.run(words).failed(2, "now plays game 4 differently");
}

#[test]
fn skat_and_doppelkopf_are_judged_by_points() {
    let (folder, policy) = (Folder::new(), "search:playouts=0");
    // It wins more of its games than `rules`, and scores less.
    let overbidder = "search:playouts=0,caution=-100,rival_caution=-100";
    for (game, first, result) in [
        ("skat", policy, "stronger"),
        ("skat", overbidder, "not_stronger"),
        ("doppelkopf", policy, "stronger"),
    ] {
        let words = format!("match {game} {first} rules --seed 1");
        let report = folder.json(&format!("{words} --sprt"));
        assert!(report["sprt"]["result"] == result && report["measure"] == "points", "{report}");
        let stronger = if result == "stronger" { first } else { "rules" };
        let text = folder.run(&format!("{words} --games 3000")).out;
        assert!(text.contains(&format!("\n{stronger} scores more, so it is stronger.")), "{text}");
    }
    let words = format!("match skat {policy} rules --seed 1 --sprt --sprt-bounds");
    folder.run(&format!("{words} 25,30")).said("a lead of 30 points or more is rej");
    assert!(folder.run(&format!("{words} -2,2")).out.contains("is stronger: a lead of -2 points"));
    folder.run(&format!("{words} 0.5,0.55")).failed(2, "look like win rates");
}

#[test]
fn no_games_give_no_figures_and_level_rounds_keep_a_width() {
    let folder = Folder::new();
    let level = folder.run("match skat rules rules --games 30 --seed 1 --json --out m").json();
    let [low, high] = [0, 1].map(|end| level[0]["lead_ci"][end].as_f64().unwrap());
    assert!(level[0]["lead"] == 0.0 && low < -5.0 && high > 5.0, "{low} {high}");
    let header = folder.read("m").lines().next().unwrap().to_owned() + "\n";
    let output = folder.write("m", header).run("report m --json --csv table");
    let report = output.printed();
    for figures in [&report["players"][0], &report["pairs"][0], &report] {
        let keys = ["win_rate", "win_rate_ci", "lead", "points", "ms_per_decision"];
        assert!(keys.iter().all(|key| figures[key].is_null()), "{figures}");
    }
    assert!(output.status == 1 && folder.read("table").contains(",all,0,,,,,,,,,,,0,"));
}

/// Without a deadline each of these moves would take minutes or more.
#[test]
fn our_strategies_are_never_late_at_any_jobs() {
    for (game, strategy) in [
        ("othello", "search:exact=36,depth=60,nodes=1000000000000"),
        ("othello", "mc:playouts=1000000000"),
        ("doppelkopf", "open-forest:depth=12"),
    ] {
        let words = format!("match {game} {strategy} random --games 2 --move-time 2ms --jobs 64");
        assert_eq!(Folder::new().json(&words)["has_random_moves"], false);
    }
}

#[test]
fn a_dash_is_standard_input() {
    for (words, file, expected) in [
        ("report -", "matches/spades-v1.jsonl", "4 games"),
        ("replay -", "records/othello.wtb", "Game 3"),
        ("solve skat -", "positions/skat-first-column.tsv", " 86 "),
    ] {
        let input = std::fs::read(fixture(file)).unwrap();
        let output = Folder::new().feed(words, input);
        output.said(expected);
    }
}
