//! `exec:` and `check --bot`. The bots are shell scripts, so that the tests need only Rust.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Folder, PATIENCE, Ran, fixture};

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

fn with_bot(folder: &Folder, words: &str, last: &str) -> Ran {
    let mut call = folder.command(words);
    call.arg(last);
    Ran::of(call, PATIENCE)
}

/// What each process was sent.
fn logs(folder: &Folder) -> Vec<Vec<Value>> {
    let read = |name: &String| {
        let text = std::fs::read_to_string(folder.path(name)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    folder.list(".").iter().filter(|name| name.starts_with("./log.")).map(read).collect()
}

#[test]
fn a_sound_bot_passes_and_the_protocol_page_names_all_that_it_is_sent() {
    let folder = Folder::new();
    let ran = with_bot(folder.write("bot", bot(FIRST_LEGAL)), "check --bot", "sh bot");
    assert!(ran.status == 0 && ran.out.matches("sound in 5 games").count() == 5, "{ran:?}");
    let page = std::fs::read_to_string(fixture("../protocols/bots.md")).unwrap();
    for log in logs(&folder) {
        let game = log[0]["game"].as_str().unwrap();
        let part =
            page.split("\n### ").find(|it| it.to_lowercase().starts_with(&format!("[{game}")));
        let events = log.iter().filter_map(|it| it["events"].as_array()).flatten();
        let events = events.filter(|event| event["type"] != "snapshot");
        let objects = events.clone().chain(log.iter().map(|it| &it["view"]));
        let keys =
            objects.filter_map(Value::as_object).flat_map(|it| it.keys().map(String::as_str));
        for word in keys.chain(events.filter_map(|it| it["type"].as_str())) {
            assert!(
                word == "type" || part.unwrap().contains(&format!("`{word}`")),
                "{game}: {word}"
            );
        }
    }
}

#[test]
fn a_process_never_sees_a_deal_twice() {
    let folder = Folder::new();
    folder.write("bot", bot(FIRST_LEGAL));
    let words = "match skat --games 30 --jobs 2 --seed 1 --json rules";
    assert_eq!(with_bot(&folder, words, "exec:sh bot").json()[0]["players"][1]["faults"], 0);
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
    let deals = folder.run("replay --json m").json().remove(0)["games"].take();
    let cards = |text: &str| text.split(' ').map(str::to_owned).collect::<BTreeSet<_>>();
    let deal_of = |hand: &String| {
        let holds = |game: &&Value| {
            let own = |it: &Value| cards(&words_of(it)) == cards(hand);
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
fn each_offence_is_told_to_the_author_and_counted_in_a_match() {
    for (decide, cause) in [
        ("echo 'oh \x1b[2J' >&2; exit 3", "exit status: 3"),
        ("echo thinking", "`thinking`, which is not JSON"),
        ("echo '[1]'", "it is no object"),
        (r#"echo '{"id":0,"action":"d3"}'"#, "answered question 0"),
        (r#"echo "{\"id\":$id,\"action\":\"a1\"}""#, "not among the legal actions"),
        ("yes | tr -d '\\n'", "more than 65536 bytes"),
    ] {
        let folder = Folder::new();
        let ran =
            with_bot(folder.write("bot", bot(decide)), "check --game othello --bot", "sh bot");
        assert!(ran.status == 1 && ran.out.contains(cause) && !ran.out.contains('\x1b'), "{ran:?}");
        assert!(ran.out.contains(r#"{"type":"decide""#), "{ran:?}");
        let ran = with_bot(&folder, "match othello --games 2 --seed 1 random", "exec:sh bot");
        assert!(ran.status == 0 && ran.out.contains(cause) && !ran.out.contains('\x1b'), "{ran:?}");
    }
    let folder = Folder::new();
    assert!(folder.run("check --bot ./none").out.contains("cannot be started"));
    let words = "match othello --games 2 --seed 1 --move-time 20ms random";
    let ran = with_bot(folder.write("bot", bot("sleep 600")), words, "exec:sh bot");
    assert!(ran.status == 0 && ran.out.contains("no answer in time"), "{ran:?}");
}

#[test]
fn a_bot_that_dies_is_told_the_game_again() {
    let folder = Folder::new();
    folder.write("bot", bot(&format!("[ $id = 3 ] && mkdir died && exit; {FIRST_LEGAL}")));
    let words = "match othello --games 2 --jobs 1 --seed 1 --json random";
    assert_eq!(with_bot(&folder, words, "exec:sh bot").json()[0]["players"][1]["faults"], 1);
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
    let ends = Ran::of(call, PATIENCE).events("game_over");
    assert!(ends.len() == 5 && ends.iter().all(|it| it["fallbacks"] == 0), "{ends:?}");
    let seen = std::fs::read_to_string(folder.path("environment")).unwrap();
    assert!(seen.contains("KEPT=yes") && !seen.contains("hunter2") && !seen.contains("DB_PASS"));
    let words = format!("replay {} --json --decisions --strategy", folder.list("out").join(" "));
    let mut replays = with_bot(&folder, &words, "exec:sh bot").json();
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
    let (folder, example) = (Folder::new(), |name| {
        format!("python3 '{}'", fixture("../examples").join(name).display())
    });
    for (name, games) in [("random_bot.py", 5), ("spades_bot.py", 1)] {
        let ran = with_bot(&folder, "check --bot", &example(name));
        assert!(ran.status == 0 && ran.out.matches("sound").count() == games, "{ran:?}");
    }
    let words = "match spades --games 40 --seed 1 --json random";
    let ran = with_bot(&folder, words, &format!("exec:{}", example("spades_bot.py")));
    assert!(ran.json()[0]["players"][1]["win_rate"].as_f64() > Some(0.9), "{ran:?}");
}

#[test]
fn a_missing_program_is_named_before_it_costs_a_game() {
    let folder = Folder::new();
    let bot = "[[bot]]\nname = 'ada'\ngame = 'skat'\nstrategy = 'exec:./none'";
    folder.write("bots.toml", format!("server = 'embedded'\n{bot}"));
    folder.run("check").failed(2, "ada: there is no program `./none`");
    folder.run("play skat exec:./none").failed(2, "there is no program `./none`");
    folder.write("in", std::fs::read(fixture("saved/skat-v1.jsonl")).unwrap());
    let advice = folder.run("replay in --json --strategy exec:./none").json()[0]["advice"].clone();
    assert_eq!(advice["faults"], advice["decisions"]);
    assert!(advice["first_fault"].as_str().unwrap().contains("cannot be started"));
}

#[test]
fn a_bot_that_cannot_start_is_named_at_once() {
    let folder = Folder::new();
    let entry = "name = 'ada'; game = 'skat'; strategy = 'exec:sh bot'";
    folder.write("bots.toml", crate::support::config("embedded", &[entry]));
    folder.run("check --connect").failed(1, "ada: `sh bot` ended with exit status");
    assert_eq!(folder.write("bot", bot(FIRST_LEGAL)).run("check --connect").status, 0);
    with_bot(&folder, "match skat rules", "sh bot").failed(2, "is written `exec:COMMAND`");

    let mut endless = folder.command("match othello random exec:./none --games 1000000000");
    let mut endless = endless.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let log = std::io::BufRead::lines(std::io::BufReader::new(endless.stderr.take().unwrap()));
    let warning = log.map(Result::unwrap).find(|line| !line.contains("--seed")).unwrap();
    endless.kill().and_then(|()| endless.wait()).unwrap();
    assert!(warning.contains("`./none` cannot be started"), "{warning}");
}

#[test]
fn only_a_bot_that_may_be_of_another_game_is_told_to_list_its_games() {
    let folder = Folder::new();
    for (script, is_told) in
        [(bot("exit 1"), true), (bot("echo hm"), false), ("exit 1".into(), false)]
    {
        let ran = with_bot(folder.write("bot", script), "check --bot", "sh bot");
        assert!(ran.status == 1 && ran.out.contains("`games`") == is_told, "{ran:?}");
    }
}
