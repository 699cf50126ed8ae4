//! `exec:` and `check --bot`. The bots are shell scripts, so that the tests need only Rust.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Folder, Output, TIMEOUT, fixture, sample};

const GAMES: [&str; 5] = ["spades", "skat", "tichu", "doppelkopf", "othello"];
const FIRST_LEGAL: &str = r#"echo "{\"id\":$id,\"action\":$first,\"reason\":\"the first\"}""#;

/// A bot that logs its input in a file of its own, and runs `decide` for each question.
fn bot(decide: &str) -> String {
    format!(
        r#"while read -r line; do
  printf '%s\n' "$line" >>log.$$
  case $line in
    '{{"type":"hello"'*) echo '{{"protocol":1}}';;
    '{{"type":"decide"'*)
      id=${{line#*\"id\":}}; id=${{id%%,*}}
      first=${{line#*\"legal\":[\"}}; first=\"${{first%%\"*}}\"
      {decide};;
  esac
done"#
    )
}

/// What each process was sent.
fn logs(folder: &Folder) -> Vec<Vec<Value>> {
    let read = |name: &String| {
        folder.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    folder.list(".").iter().filter(|name| name.starts_with("./log.")).map(read).collect()
}

#[test]
fn a_sound_bot_passes_and_the_protocol_page_names_all_that_it_is_sent() {
    let folder = Folder::new();
    let output = folder.write("bot", bot(FIRST_LEGAL)).run_with("check --bot", "sh bot");
    assert!(output.status == 0 && output.out.matches("sound in ").count() == 5, "{output:?}");
    let page = sample("../protocols/bots.md");
    for log in logs(&folder) {
        let game = log[0]["game"].as_str().unwrap();
        let heading = format!("[{game}");
        let part = page.split("\n### ").find(|part| part.to_lowercase().starts_with(&heading));
        let events = log.iter().filter_map(|message| message["events"].as_array()).flatten();
        let events = events.filter(|event| event["type"] != "snapshot");
        let objects = events.clone().chain(log.iter().map(|message| &message["view"]));
        let keys = objects.filter_map(Value::as_object).flat_map(|object| object.keys());
        for word in keys.map(String::as_str).chain(events.flat_map(|event| event["type"].as_str()))
        {
            let is_named = word == "type" || part.unwrap().contains(&format!("`{word}`"));
            assert!(is_named, "{game}: {word}");
        }
    }
}

#[test]
fn a_process_never_sees_a_deal_twice() {
    let folder = Folder::new();
    folder.write("bot", bot(FIRST_LEGAL));
    let words = "match skat --games 30 --jobs 2 --seed 1 --json rules";
    assert_eq!(folder.run_with(words, "exec:sh bot").object()["players"][1]["faults"], 0);
    let mut everywhere = Vec::new();
    for log in logs(&folder) {
        let openings = log.windows(2).filter(|pair| pair[0]["type"] == "begin");
        let hands = openings.map(|pair| words_of(&pair[1]["events"][0]["cards"]));
        everywhere.push(hands.collect::<Vec<_>>());
    }
    assert_eq!(everywhere.iter().flatten().count(), 45);
    assert!(everywhere.len() < 45, "no process played twice");
    let games = folder.run("match skat --games 30 --seed 1 --out m rules random");
    assert_eq!(games.status, 0);
    let deals = folder.json("replay m")["games"].take();
    let cards = |text: &str| text.split(' ').map(str::to_owned).collect::<BTreeSet<_>>();
    let deal_of = |hand: &String| {
        let holds = |game: &&Value| {
            let own = |value: &Value| cards(&words_of(value)) == cards(hand);
            game["deal"].as_array().unwrap().iter().any(own)
        };
        deals.as_array().unwrap().iter().find(holds).unwrap()["deal"].to_string()
    };
    for hands in everywhere {
        assert_eq!(hands.iter().map(deal_of).collect::<BTreeSet<_>>().len(), hands.len());
    }
}

/// Cards as one string, however they are given.
fn words_of(cards: &Value) -> String {
    cards.to_string().replace(',', " ").replace(['"', '[', ']'], "")
}

#[test]
fn each_violation_is_told_to_the_author_and_counted_in_a_match() {
    for (decide, cause) in [
        ("echo 'oh \x1b[2J' >&2; exit 3", "exit status: 3"),
        ("echo thinking", "`thinking`, which is not JSON"),
        ("echo '[1]'", "it is no object"),
        (r#"echo '{"id":0,"action":"d3"}'"#, "answered question 0"),
        (r#"echo "{\"id\":$id,\"action\":\"a1\"}""#, "not among the legal actions"),
        ("yes | tr -d '\\n'", "more than 65536 bytes"),
    ] {
        let folder = Folder::new();
        let output =
            folder.write("bot", bot(decide)).run_with("check --game othello --bot", "sh bot");
        let is_told = |Output { out, .. }: &Output| out.contains(cause) && !out.contains('\x1b');
        assert!(output.status == 1 && is_told(&output), "{output:?}");
        assert!(output.out.contains(r#"{"type":"decide""#), "{output:?}");
        let words = "match othello --games 2 --seed 1 random";
        let output = folder.run_with(words, "exec:sh bot");
        output.failed(1, cause);
        assert!(output.err.contains("\n  legal  ") && !output.err.contains('\x1b'), "{output:?}");
        let words = words.replace("--games", "--on-fault random --games");
        let output = folder.run_with(&words, "exec:sh bot");
        assert!(output.status == 0 && is_told(&output), "{output:?}");
    }
    let folder = Folder::new();
    assert!(folder.run("check --bot ./none").out.contains("cannot be started"));
    let words = "match othello --games 2 --seed 1 --move-time 20ms --on-fault random random";
    let output = folder.write("bot", bot("sleep 600")).run_with(words, "exec:sh bot");
    output.said("no answer in time");
}

#[test]
fn a_bot_that_dies_is_told_the_game_again() {
    let folder = Folder::new();
    folder.write("bot", bot(&format!("[ $id = 3 ] && mkdir died && exit; {FIRST_LEGAL}")));
    let words = "match othello --games 2 --jobs 1 --seed 1 --on-fault random --json random";
    assert_eq!(folder.run_with(words, "exec:sh bot").object()["players"][1]["faults"], 1);
    let is_whole = |log: &Vec<Value>| {
        let discs = log[2]["view"]["discs"].as_array().unwrap().iter().filter_map(Value::as_u64);
        log[2]["events"].as_array().unwrap().len() as u64 == discs.sum::<u64>() - 4
    };
    assert!(logs(&folder).len() == 3 && logs(&folder).iter().all(is_whole));
}

#[test]
fn a_bot_plays_on_a_server_without_our_passwords_and_advises_a_replay() {
    let folder = Folder::new();
    folder.write("bot", format!("env >>environment\n{}", bot(FIRST_LEGAL)));
    let entry = |game: &str| {
        let (seats, rules) = match game {
            "othello" => (1, ""),
            "skat" => (2, ""),
            "spades" => (3, "max_hands = 1"),
            "tichu" => (3, "max_rounds = 1"),
            _ => (3, ""),
        };
        format!(
            "[[bot]]\nname = '{game}'\ngame = '{game}'\nstrategy = 'exec:sh bot'\nrules = {{ {rules} }}\n\
             host = ['{game}'{}]\npassword_env = 'WORD'\nregister = true\n",
            ", 'bot:easy'".repeat(seats)
        )
    };
    folder.write("bots.toml", format!("server = 'embedded'\n{}", GAMES.map(entry).concat()));
    let mut call = folder.command("run --games 1 --json --record out");
    call.envs([("WORD", "hunter2"), ("COPY", "hunter2"), ("DB_PASSWORD", "x"), ("KEPT", "yes")]);
    let ends = Output::of(call, TIMEOUT).events("game_over");
    assert!(ends.len() == 5 && ends.iter().all(|end| end["fallbacks"] == 0), "{ends:?}");
    let seen = folder.read("environment");
    assert!(seen.contains("KEPT=yes") && !seen.contains("hunter2") && !seen.contains("DB_PASS"));
    let words = format!("replay {} --json --decisions --strategy", folder.list("out").join(" "));
    let mut replays = folder.run_with(&words, "exec:sh bot").json();
    // The login before a registration has a capture of its own.
    replays.retain(|replay| replay["game"].is_string());
    assert_eq!(replays.len(), 5);
    for replay in replays {
        assert_eq!(replay["advice"]["agreed"], replay["advice"]["decisions"], "{replay}");
        assert_eq!(replay["games"][0]["decisions"][0]["explanation"]["reason"], "the first");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_python_examples_are_sound_and_the_longer_one_plays_well() {
    let folder = Folder::new();
    let example = |name| format!("python3 '{}'", fixture("../examples").join(name).display());
    for (name, games) in [("random_bot.py", 5), ("spades_bot.py", 1)] {
        let output = folder.run_with("check --bot", &example(name));
        assert!(output.status == 0 && output.out.matches("sound").count() == games, "{output:?}");
    }
    let words = "match spades --games 40 --seed 1 --json random";
    let output = folder.run_with(words, &format!("exec:{}", example("spades_bot.py")));
    assert!(output.object()["players"][1]["win_rate"].as_f64() > Some(0.9), "{output:?}");
}

#[test]
fn a_missing_program_is_named_before_it_costs_a_game() {
    let folder = Folder::new();
    let bot = "[[bot]]\nname = 'ada'\ngame = 'skat'\nstrategy = 'exec:./none'";
    folder.write("bots.toml", format!("server = 'embedded'\n{bot}"));
    folder.run("check").failed(2, "ada: there is no program `./none`");
    folder.run("play skat exec:./none").failed(2, "there is no program `./none`");
    folder.copy("in", "saved/skat-v1.jsonl");
    folder.run("run").failed(2, "ada: there is no program `./none`");
    for words in [
        "replay in --json --strategy exec:./none",
        "match spades exec:./none static --out games",
        "match othello random gtp:./none --on-fault random",
        "engine gtp exec:./none",
    ] {
        let output = folder.run(words);
        output.failed(2, "cannot be started");
        assert!(output.out.is_empty() && !folder.path("games").exists(), "{words}");
    }
}

#[test]
fn a_bot_that_cannot_start_is_named_at_once() {
    let folder = Folder::new();
    let entry = "name = 'ada'; game = 'skat'; strategy = 'exec:sh bot'";
    folder.configure("embedded", &[entry]);
    folder.run("check --connect").failed(1, "ada: `sh bot` ended with exit status");
    assert_eq!(folder.write("bot", bot(FIRST_LEGAL)).run("check --connect").status, 0);
    folder.run_with("match skat rules", "sh bot").failed(2, "is written `exec:COMMAND`");
    folder.run_with("match skat rules", "exec:sh lost").failed(2, "ended with exit status");
    folder.run_with("play skat", "exec:sh lost").failed(2, "ended with exit status");
}

#[test]
fn only_a_bot_that_may_be_of_another_game_is_told_to_list_its_games() {
    let folder = Folder::new();
    for (script, is_told) in
        [(bot("exit 1"), true), (bot("echo hm"), false), ("exit 1".into(), false)]
    {
        let output = folder.write("bot", script).run_with("check --bot", "sh bot");
        assert!(output.status == 1 && output.out.contains("`games`") == is_told, "{output:?}");
    }
}

/// Runs `deed` when the question holds all the `patterns`, and else takes the first action.
fn bot_that(deed: &str, patterns: &[&str]) -> String {
    let test = |pattern: &&str| format!("case $line in *'{pattern}'*) true;; *) false;; esac && ");
    let tests = patterns.iter().map(test);
    bot(&format!("{}{deed}; {FIRST_LEGAL}", tests.collect::<String>()))
}

#[test]
fn a_check_finds_a_crash_in_any_stage_or_role() {
    for (game, patterns, situation) in [
        ("skat", &[r#""stage":"choosing""#][..], "choosing"),
        ("skat", &[r#""legal":["discard:"#], "discarding"),
        ("skat", &[r#""stage":"declaring""#, r#""grand""#], "declaring"),
        ("skat", &[r#""view":{"seat":0"#, r#""declarer":0,"game":"null"#], "as declarer"),
        ("skat", &[r#"_ouvert","trick""#], "an ouvert"),
        ("spades", &[r#""hand":[]"#], "blind nil"),
        ("tichu", &[r#""stage":"wishing""#], "wishing"),
        ("tichu", &[r#""stage":"awarding""#], "dragon"),
        ("doppelkopf", &[r#""game":"marriage""#], "marriage"),
        ("doppelkopf", &[r#""game":"solo-jacks""#], "out of turn"),
        ("doppelkopf", &[r#""stage":"reserving""#, r#""marriage""#], "both queens"),
        ("spades", &[r#""hands_played":5"#], "bidding"),
        ("tichu", &[r#""round":4"#], "grand"),
        ("othello", &[r#""type":"passed""#], "playing"),
    ] {
        let (folder, words) = (Folder::new(), format!("check --game {game} --bot"));
        let output = folder.write("bot", bot_that("exit 7", patterns)).run_with(&words, "sh bot");
        let told = output.out.lines().nth(1).unwrap_or_default();
        assert!(output.status == 1 && told.contains(situation), "{patterns:?}: {output:?}");
    }
}

#[test]
fn a_replay_keeps_its_processes_and_ends_each_game() {
    let folder = Folder::new();
    assert_eq!(folder.run("match skat rules rules --games 18 --seed 1 --out match").status, 0);
    let cut = sample("records/othello.txt");
    folder.write("cut", cut.lines().map(|line| format!("{:.40}\n", line)).collect::<String>());
    let in_fixtures = |path| fixture(path).display().to_string();
    for (file, processes, is_finished) in [
        (folder.path("match").display().to_string(), 18, true),
        (in_fixtures("records/othello.ggf"), 2, true),
        (in_fixtures("records/skat-iss.txt"), 3, true),
        (in_fixtures("captures/spades-partners-rematch.jsonl"), 1, true),
        (folder.path("cut").display().to_string(), 2, false),
    ] {
        let folder = Folder::new();
        folder.write("bot", bot(FIRST_LEGAL)).write("in", std::fs::read(&file).unwrap());
        folder.run_with("replay in --json --strategy", "exec:sh bot").json();
        assert_eq!(logs(&folder).len(), processes, "{file}");
        for log in logs(&folder) {
            let of_type =
                |kind: &'static str| log.iter().filter(move |message| message["type"] == kind);
            assert!(of_type("begin").count() > 1, "{file}");
            assert_eq!(of_type("begin").count(), of_type("end").count(), "{file}");
            assert!(of_type("end").all(|message| message["finished"] == is_finished), "{file}");
        }
    }
}

#[test]
fn a_match_that_stops_at_a_fault_resumes_to_the_result_without_it() {
    let folder = Folder::new();
    let words = "match othello --games 8 --jobs 1 --seed 1 --json random";
    folder.write("bot", bot(&format!("[ $id = 40 ] && [ -d trap ] && exit 3; {FIRST_LEGAL}")));
    let lead = |output: Output| output.object()["lead"].take();
    let whole = lead(folder.run_with(words, "exec:sh bot"));
    std::fs::create_dir(folder.path("trap")).unwrap();
    let recorded = words.replace("--json", "--json --out games");
    let output = folder.run_with(&recorded, "exec:sh bot");
    output.failed(1, "run the same command to resume");
    let report = output.printed();
    assert!(report["complete"] == false && report["games"] == 2, "{report}");
    assert!(report["fault"]["game"] == 3 && report["fault"]["view"]["board"].is_array());
    std::fs::remove_dir(folder.path("trap")).unwrap();
    assert_eq!(lead(folder.run_with(&recorded, "exec:sh bot")), whole);
}

#[test]
fn games_of_a_bot_that_has_changed_are_not_mixed_or_passed_off() {
    let last_legal = r#"first=${line%%\"],\"deadline*}; first=\"${first##*\"}\""#;
    let start = || {
        let folder = Folder::new();
        let script = bot(&format!("eval \"$(cat mood)\"; {FIRST_LEGAL}"));
        folder.write("bot", format!(". ./part.sh\n{script}"));
        folder.write("part.sh", "true").write("mood", "");
        folder
    };
    let words = "match othello --games 4 --seed 1 --json";
    let play = |folder: &Folder, flags: &str| {
        folder.run_with(&format!("{words} {flags} random"), "exec:sh bot")
    };
    for (file, text, cause) in [
        ("bot", bot(FIRST_LEGAL), "another version of bot"),
        ("part.sh", ":".to_owned(), "another version of part.sh"),
        ("mood", last_legal.to_owned(), "now plays game 1 differently"),
    ] {
        let folder = start();
        (0..2).for_each(|_| _ = play(&folder, "--out games").json());
        play(&folder, "--shard 1/2 --out one").json();
        let stored = folder.bytes("games");
        let output = play(folder.write(file, text), "--out games");
        output.failed(2, cause);
        assert!(output.out.is_empty() && folder.bytes("games") == stored);
        if file != "mood" {
            play(&folder, "--shard 2/2 --out two").json();
            folder.run("report one two").failed(2, cause);
        }
    }
    let folder = start();
    play(folder.write("mood", "echo >>part.sh"), "")
        .failed(1, "part.sh has changed during the match");
    // A file with no game in it is begun again.
    play(folder.write("mood", "exit"), "--out games").failed(1, "game 1, action ");
    assert_eq!(play(folder.write("bot", bot(FIRST_LEGAL)), "--out games").object()["games"], 4);
}

#[cfg(target_os = "linux")]
#[test]
fn a_bot_behind_a_wrapper_is_found_and_its_own_log_is_no_change() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("sub")).unwrap();
    folder
        .write("run", "sleep 0.1; echo started >>$1; cd sub && exec sh bot")
        .write("notes", "earlier");
    let words = "match othello --games 2 --move-time 60s --out games --json random";
    let play = || folder.run_with(words, "exec:sh run notes");
    folder.write("sub/bot", bot(FIRST_LEGAL));
    (0..2).for_each(|_| _ = play().json());
    folder.write("sub/bot", bot(FIRST_LEGAL) + "\n");
    play().failed(2, "another version of sub/bot");
}

#[test]
fn selfplay_takes_an_outside_bot_and_never_writes_over_it() {
    let (folder, script) = (Folder::new(), bot(FIRST_LEGAL));
    folder.write("bot", &script);
    let selfplay = |out| {
        folder.run_with(&format!("selfplay skat --games 3 --force --out {out}"), "exec:sh bot")
    };
    selfplay("bot").failed(2, "a file each");
    assert_eq!(folder.read("bot"), script);
    selfplay("data").said("of 3 games");
}
