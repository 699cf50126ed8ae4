//! `init`, completions, the man page, and output that is not a terminal's.

use std::process::Stdio;

use crate::support::{Folder, Output, SOLO, TIMEOUT, serve};

#[test]
fn init_writes_bots_that_play() {
    let folder = Folder::new();
    assert!(folder.run("init --game Skat,reversi").out.contains("ggzbot check --connect"));
    folder.write("bots.toml", folder.read("bots.toml").replace("\"best\"", "\"random\""));
    let games = folder.run("run --games 1 --json").events("game_over");
    let mut games: Vec<_> = games.iter().map(|event| event["game"].as_str().unwrap()).collect();
    games.sort_unstable();
    assert_eq!(games, ["othello", "skat"]);
}

#[test]
fn init_seats_the_games_of_a_stock_server_and_offers_the_rest() {
    let (folder, (_server, address)) = (Folder::new(), serve());
    assert_eq!(folder.run(&format!("init {address}")).status, 0);
    let checked = folder.run("check --connect");
    assert!(checked.status == 0 && checked.out.contains(&address), "{checked:?}");
    assert_eq!(checked.out.matches("hosts a table").count(), 2);

    let is_key = |line: &&str| *line == "[[bot]]" || line.split(' ').nth(1) == Some("=");
    let text = folder.read("bots.toml");
    let all = text.lines().map(|line| line.strip_prefix("# ").filter(is_key).unwrap_or(line));
    folder.write("bots.toml", all.collect::<Vec<_>>().join("\n"));
    let mut command = folder.command("check --connect");
    command.env("GGZ_PASSWORD", "secret");
    let checked = Output::of(command, TIMEOUT);
    checked.said("registering");
    assert_eq!(checked.out.matches("hosts a table").count(), 5);
}

#[test]
fn init_overwrites_nothing_unasked() {
    let folder = Folder::new();
    folder.write("bots.toml", "mine").run("init").failed(1, "--force");
    folder.run("init --force a\"b").failed(2, "a host such as");
    folder.run("init --force --game scat").failed(2, "did you mean `skat`?");
    let printed = folder.run("init --out -").out;
    assert_eq!(folder.read("bots.toml"), "mine");
    assert!(folder.run("init --force").status == 0 && folder.read("bots.toml") == printed);
}

#[test]
fn the_man_page_has_every_command_and_flag() {
    let folder = Folder::new();
    let (page, help) = (folder.run("man").out, folder.run("--help").out);
    let commands = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands =
        commands.map_while(|line| line.split_whitespace().next()).filter(|&word| word != "help");
    for command in commands {
        let title = format!(".SH \"GGZBOT {}\"", command.to_uppercase());
        let chapter = page.split(&title).nth(1).unwrap().split("\n.SH").next().unwrap();
        let help = folder.run(&format!("{command} -h")).out;
        let flags = help.lines().filter_map(|line| line.split_whitespace().next());
        for flag in flags.filter(|&word| word.starts_with("--") && word != "--log-format") {
            assert!(chapter.contains(&flag.replace('-', "\\-")), "{command} {flag}");
        }
    }
    assert!(page.contains("\\-\\-sprt\\-bounds"));
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_games() {
    let folder = Folder::new();
    folder.write("script", folder.run("completions bash").out);
    for (words, completed) in
        [("rep", "replay report"), ("run --sta", "--status --state"), ("match sk", "skat")]
    {
        let script = format!(
            "source ./script; COMP_WORDS=(ggzbot {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _ggzbot ggzbot ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD-1]}}
            echo ${{COMPREPLY[@]}}"
        );
        let mut bash = std::process::Command::new("bash");
        bash.current_dir(folder.path("")).args(["-c", &script]);
        assert_eq!(Output::of(bash, TIMEOUT).out.trim(), completed);
    }
}

#[test]
fn a_pipe_gets_no_escape_sequence_and_may_be_closed() {
    let folder = Folder::new();
    folder.configure("embedded", &[SOLO]);
    folder.copy("captures", "captures/spades-default.jsonl");
    folder.copy("matches", "matches/spades-v1.jsonl");
    folder.copy("positions", "positions/skat-deals.tsv");
    for words in [
        "--help",
        "init --out -",
        "run --games 1 --json",
        "check --connect",
        "replay captures",
        "match spades static random --games 2",
        "report matches",
        "solve skat positions --outcome",
        "train othello stored:games=100 --out stored.model",
        "play othello random",
        "strategies",
        "completions zsh",
        "man",
    ] {
        let output = folder.run(words);
        assert!(output.status == 0 && !output.out.is_empty(), "{words}: {output:?}");
        assert!(!(output.out + &output.err).contains('\x1b'), "{words}");

        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(words);
        command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(0), "{words}");
    }
}
