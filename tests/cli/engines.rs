//! `engine`, and outside engines in matches and on a server.

use serde_json::Value;

use crate::support::{Folder, sample};

fn talk(call: &str, input: &str) -> String {
    let output = Folder::new().feed(&format!("engine {call} --seed 1"), input);
    assert_eq!(output.status, 0, "{output:?}");
    output.out
}

#[test]
fn gtp_answers_each_command_and_refuses_without_a_trace() {
    let script = [
        ("7 protocol_version # a comment", "=7 2"),
        ("known_command genmove", "= true"),
        ("list_games", "= Othello"),
        ("set_game Go", "? unsupported game"),
        ("set_game Othello\nset_game Reversi", "= \n\n= "),
        ("boardsize 19", "? unacceptable size"),
        ("frobnicate \u{1b}[2J", "? unknown command"),
        ("play black", "? syntax error"),
        ("play black j9", "? syntax error"),
        ("play black a1", "? illegal move"),
        ("play black pass", "? illegal move"),
        ("play white f4", "? illegal move"),
        ("undo", "? cannot undo"),
        ("genmove white", "= pass"),
        ("ggzbot-perft 5", "= 1396"),
        ("time_settings 60 0 0", "= "),
        ("play B E6\nplay w f4\nplay b e3\nplay w f6", "= \n\n= \n\n= \n\n= "),
        ("play b g5\nplay w d6\nplay b e7\nplay w f5", "= \n\n= \n\n= \n\n= "),
        ("final_score", "? cannot score"),
        ("reg_genmove black", "= C5"),
        ("genmove black", "= C5"),
        ("genmove white", "= pass"),
        ("final_score", "= B+64"),
        ("undo\nfinal_score", "= \n\n? cannot score"),
        ("8 quit\nname", "=8 "),
    ];
    let input: String = script.iter().map(|(command, _)| format!("{command}\r\n\n")).collect();
    let expected: String = script.iter().map(|(_, answer)| format!("{answer}\n\n")).collect();
    assert_eq!(talk("gtp", &input), expected);
}

#[test]
fn nboard_gets_moves_and_exact_hints_and_go_plays_nothing() {
    let ending = sample("positions/othello-endings.obf");
    let (position, scored) = ending.split_once("; ").unwrap();
    let score: f64 = scored[3..].split(';').next().unwrap().parse().unwrap();
    let game =
        |position: &str| format!("set game (;GM[Othello]BO[8 {}];)", position.replace('X', "*"));
    let passing = game(&format!("-O{} O", "X".repeat(62)));
    let input = format!(
        "nboard 2\nset depth 4\nwhat now\n{}\nhint 2\ngo\nmove Z9\nset game (;GM[Go];)\ngo\n\
        {passing}\nhint 3\ngo\nmove PA\ngo\nlearn\n",
        game(position)
    );
    let out = talk("nboard", &input);
    let lines: Vec<Vec<&str>> = out.lines().map(|line| line.split([' ', '/']).collect()).collect();
    assert_eq!(lines[0], ["set", "myname", "ggzbot"]);
    assert_eq!(lines[1][2..], [&format!("{score:.2}"), "0", "100%"]);
    assert!(lines[2][1] != lines[1][1] && lines[2][2].parse::<f64>().unwrap() <= score);
    let is_best = |index: usize| lines[index][0] == "===" && lines[index][2] == lines[1][2];
    assert!(is_best(4) && is_best(7), "{out}");
    assert!([5, 6].iter().all(|&index| lines[index][..2] == ["status", "error"]), "{out}");
    assert!(out.ends_with("search PAA1 -64.00 0 100%\nstatus\n=== PA\n=== A1\nlearned\n"), "{out}");
}

#[test]
fn gtp_hints_give_each_move_once_and_the_best_first() {
    for strategy in ["best", "best:book=false", "mc:book=false,playouts=200", "random"] {
        let input = "play b f5\nplay w d6\nggzbot-hint w 3\nggzbot-hint b 3\nggzbot-hint b 99\n";
        let out = talk(&format!("gtp {strategy}"), input);
        let answers: Vec<_> =
            out.split("\n\n").map(|answer| answer.trim_start_matches("= ")).collect();
        assert_eq!((answers[2], answers[3].lines().count()), ("", 3), "{out}");
        let hints: Vec<Vec<_>> = answers[4].lines().map(|line| line.split(' ').collect()).collect();
        let mut squares: Vec<_> = hints.iter().map(|hint| hint[0]).collect();
        squares.sort_unstable();
        assert_eq!(squares, ["C3", "C4", "C5", "C6", "C7"], "{out}");
        assert!(hints.is_sorted_by_key(|hint| -hint[1].parse::<f64>().unwrap()), "{out}");
        assert!(strategy != "best:book=false" || hints.iter().all(|hint| hint[2] == hints[0][2]));
    }
}

#[test]
fn a_ping_stops_a_search_that_would_never_end() {
    let out = talk("nboard alphabeta:depth=60", "nboard 2\ngo\nping 5\n");
    assert!(out.contains("\n=== ") && out.ends_with("\npong 5\n"), "{out}");
}

/// Without its clock, each of these moves would take hours.
#[test]
fn both_engines_keep_to_the_clock_of_the_game() {
    let moves = "genmove b\ngenmove w\n".repeat(60);
    let out = talk("gtp alphabeta:depth=60", &format!("time_settings 1 0 0\n{moves}final_score\n"));
    assert!(!out.contains('?'), "{out}");
    let game = "set game (;GM[Othello]TI[1:00:00]B[F5//1]W[D6//59:59.5];)";
    let out = talk("nboard best:book=false", &format!("set depth 40\n{game}\nmove C3\ngo\n"));
    assert!(out.starts_with("status there was time for depth ") && out.contains(" of 40\n=== "));
}

#[test]
fn nboard_says_when_its_depth_is_not_used() {
    let answer = talk("nboard mc", "set depth 9\n");
    assert_eq!(answer, "status depth 9 is not used: `mc` has no depth\n");
    assert!(talk("nboard search:level=2", "set depth 9\n").contains("its own `level`"));
    assert!(talk("nboard", "set depth deep\n").starts_with("status error"));
}

fn against(folder: &Folder, command: &str, flags: &str) -> Value {
    let words = format!("match othello --seed 1 --json --on-fault random {flags} random");
    folder.run_with(&words, &format!("gtp:{command}")).object()["players"][1].take()
}

fn ours(strategy: &str) -> String {
    format!("'{}' engine gtp {strategy} --seed 1", env!("CARGO_BIN_EXE_ggzbot"))
}

#[test]
fn an_engine_plays_whole_games_in_a_match_and_on_a_server() {
    let folder = Folder::new();
    let engine = against(&folder, &ours("alphabeta:depth=3,heuristic=cowthello"), "--games 12");
    assert!(engine["faults"] == 0 && engine["win_rate"].as_f64() > Some(0.7), "{engine}");
    let strategy = format!("gtp:{}", ours("random"));
    let bot = format!("name = 'ada'; game = 'othello'; strategy = {strategy:?}");
    let rival = "name = 'bea'; game = 'othello'; strategy = 'random'; host = ['ada', 'bea']";
    folder.configure("embedded", &[&bot, rival]);
    let ends = folder.run("run --games 2 --json").events("game_over");
    assert!(ends.len() == 4 && ends.iter().all(|end| end["fallbacks"] == 0), "{ends:?}");
}

#[cfg(unix)]
mod with_a_shell {

    use super::*;
    use crate::support::{Background, wait_until};

    /// Answers every command but `genmove` as it should.
    fn answering(genmove: &str) -> String {
        format!(
            "while read -r word rest; do case $word in genmove) {genmove};; *) printf '=\\n\\n';; esac; done"
        )
    }

    #[test]
    fn death_silence_and_nonsense_are_counted_faults_with_their_cause() {
        for (script, cause) in [
            ("echo 'no weights' >&2; exit 3", "exit status: 3 after saying `no weights`"),
            ("sleep 600 & exit 4", "the engine ended with exit status: 4"),
            ("exec >&-; exec sleep 600", "closed its output"),
            ("exec yes hello", "with `hello`, which is not GTP"),
            ("exec cat /dev/zero", "a line of more than 65536 bytes"),
        ] {
            let folder = Folder::new();
            folder.write("engine", script);
            folder.run_with("match othello random", "gtp:sh engine").failed(2, cause);
        }
        for (script, cause) in [
            (answering("kill -KILL $$"), "the engine ended with signal: 9"),
            (answering("printf '= z9\\n\\n'"), "with `z9`, which is not a legal move"),
            (answering("printf '= d4\\n\\n'"), "with `d4`, which is not a legal move"),
            (answering("printf '? \\033[2Jno\\n\\n'"), "refused `genmove "),
            (answering("exec sleep 600"), "gave no answer in time"),
            (answering("exec yes ''"), "gave no answer in time"),
        ] {
            let time = if cause.ends_with("in time") { "300ms" } else { "60s" };
            let folder = Folder::new();
            let flags = format!("--games 2 --move-time {time} --out games");
            let engine = against(folder.write("engine", &script), "sh engine", &flags);
            let games = folder.read("games");
            assert!(engine["faults"].as_u64() > Some(20), "{script}: {engine}");
            assert!(games.contains(cause), "{script}: {games}");
            assert!(!games.contains("\\u001b"));
        }
        Folder::new().run("match othello random gtp").failed(2, "a command must follow");
    }

    #[test]
    fn an_engine_that_dies_is_started_again_with_the_game_so_far() {
        let script =
            format!("[ -e died ] && exec {}\ntouch died\n{}", ours("random"), answering("exit"));
        let engine =
            against(Folder::new().write("engine", script), "sh engine", "--games 2 --jobs 1");
        assert_eq!(engine["faults"], 1);
    }

    #[test]
    fn an_engine_that_is_slow_to_start_is_not_charged_for_it() {
        let folder = Folder::new();
        folder.write("engine", format!("sleep 3; exec {}", ours("random")));
        assert_eq!(against(&folder, "sh engine", "--games 2 --move-time 2s")["faults"], 0);
        let bot = "name = 'ada'; game = 'othello'; strategy = 'gtp:sh engine'; move_time = '2s'; \
                   host = ['ada', 'bot:easy']";
        folder.configure("embedded", &[bot]);
        assert_eq!(folder.run("run --games 1 --json").events("game_over")[0]["fallbacks"], 0);
    }

    #[test]
    fn an_engine_that_resigns_loses_the_game_and_makes_no_fault() {
        let folder = Folder::new();
        folder.write("engine", answering("printf '= resign\\n\\n'"));
        let engine = against(&folder, "sh engine", "--games 4 --out games");
        assert!(engine["faults"] == 0 && engine["losses"] == 4 && engine["points"] == 0.0);
        assert_eq!(engine["figures"]["wins_as_black"], 0.0);
        let games = folder.json("replay games")["games"].take();
        assert!(games[0]["resigned"] == "white" && games[0]["winner"] == "black", "{games}");
        let words = "play othello --seat 1 --pace 0s --save mine";
        assert!(folder.run_with(words, "gtp:sh engine").out.contains("North resigns."));
        assert!(folder.run("replay mine").out.contains("black resigns: white wins"));
    }

    #[test]
    fn a_pass_goes_only_to_an_engine_that_needs_it() {
        // Stands before our engine, and refuses any step of the side that has just moved.
        let strict = "last=none
while read -r word side rest; do
  case $word in
    play|genmove) if [ $side = $last ]; then word=refused; else last=$side; fi;;
  esac
  echo $word $side $rest
done";
        for (filter, needs_passes) in [(strict, true), ("cat", false)] {
            let folder = Folder::new();
            folder.write("engine", format!("tee -a log | {{ {filter}\n}} | {}", ours("random")));
            assert_eq!(against(&folder, "sh engine", "--games 20")["faults"], 0);
            let log = folder.read("log");
            assert_eq!(log.contains(" pass"), needs_passes);
        }
    }

    #[test]
    fn neither_an_engine_nor_its_children_outlive_a_kill() {
        let folder = Folder::new();
        folder.write("engine", "trap '' HUP TERM; sleep 600 & echo $$ $! >new; mv new ids; wait");
        let mut call = folder.command("match othello --games 2 --jobs 1 --move-time 10m random");
        call.arg("gtp:sh engine");
        let running = Background::start(call);
        wait_until(|| folder.path("ids").exists());
        let ids = folder.read("ids");
        // An orphan that nobody reaps stays as a zombie, which has no command line.
        let is_running = |id: &str| match cfg!(target_os = "linux") {
            true => {
                std::fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|bytes| !bytes.is_empty())
            }
            false => {
                std::process::Command::new("kill").args(["-0", id]).status().unwrap().success()
            }
        };
        wait_until(|| ids.split_whitespace().all(is_running));
        drop(running);
        wait_until(|| !ids.split_whitespace().any(is_running));
    }
}
