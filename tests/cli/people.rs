//! People with `play` at the daemon's tables.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Background, Folder, Output, Peer, TIMEOUT, serve, wait_until};

const SKAT: &str = "name = 'ada'; game = 'skat'; host = ['ada', 'open', 'bot']; pace = 0";

fn person(folder: &Folder, address: &str, words: &str) -> Background {
    let mut command = folder.command(&format!("play {words} --server {address} --hint random"));
    command.stdin(Stdio::piped());
    Background::start(command)
}

fn enter(person: &mut Background, lines: &str) {
    writeln!(person.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
}

fn daemon(folder: &Folder, address: &str, bots: &[&str]) -> Background {
    let mut daemon = folder.configure(address, bots).daemon();
    daemon.line_with("seated");
    daemon
}

#[test]
fn a_person_who_quits_gets_seat_and_hand_back_and_a_stranger_does_not() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let _daemon = daemon(&folder, &address, &[SKAT]);
    for (table, words) in [(1, "skat --name pat"), (2, "skat --name una --host bot,una,bot")] {
        let mut first = person(&folder, &address, words);
        let hand = first.line_with("Your hand");
        enter(&mut first, "quit");
        assert!(first.end().1.contains("Your game is not over"));
        let (mut sam, _channel) = Peer::guest(&address, &format!("sam{table}"), 4);
        sam.ask(&format!("<JOIN TABLE='{table}'/>"), "table full");
        sam.ask("</SESSION>", "</SESSION>");
        // From the same machine, and from one that knows nothing.
        for machine in [&folder, &Folder::new()] {
            let mut again = person(machine, &address, words);
            again.line_with("You are back in seat 1");
            assert_eq!(again.line_with("Your hand"), hand);
            enter(&mut again, "quit");
            again.end();
        }
    }
}

#[test]
fn a_game_that_is_given_up_is_told_and_counted() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let mut daemon = daemon(&folder, &address, &[&format!("{SKAT}; idle_time = '2s'")]);
    let mut pat = person(&folder, &address, "skat --name pat");
    pat.line_with("Are you still there?");
    enter(&mut pat, "quit");
    assert!(daemon.line_with("\"reason\"").contains("game_abandoned"));
    daemon.line_with("seated");
    let mut pat = person(&folder, &address, "skat --name pat");
    let told: Vec<String> = (0..4).map(|_| pat.line_with(".")).collect();
    assert!(told[3].starts_with("Your game is abandoned"), "{told:?}");
    pat.line_with("the game that you left was given up");
    wait_until(|| folder.json("results")["opponents"][0]["abandoned"] == 1);
}

#[test]
fn a_silent_person_is_asked_and_then_told_before_the_bot_leaves() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let _daemon =
        daemon(&folder, &address, &[&format!("{SKAT}; idle_time = '2s'; break_time = '1s'")]);
    let mut pat = person(&folder, &address, "skat --name pat");
    for text in
        ["or I leave in 1s", "this game is abandoned", "Your game is abandoned", "Another game?"]
    {
        pat.line_with(text);
    }
    enter(&mut pat, "yes");
    pat.line_with("You sit at");
}

#[test]
fn each_guest_gets_a_table_up_to_the_limit_and_no_sibling_takes_one() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let eager = "name = 'bea'; game = 'skat'; join = 'waiting'";
    let _daemon = daemon(&folder, &address, &[&format!("{SKAT}; tables = 2"), eager]);
    let mut guests = ["pat", "sam"].map(|name| {
        let mut guest = person(&folder, &address, &format!("skat --name {name}"));
        guest.line_with("Your hand");
        guest
    });
    let mut third = person(&folder, &address, "skat --name tom");
    assert_eq!(third.line_with("Table 2"), "Table 2, playing: ada-2, sam, (bot)");
    enter(&mut guests[1], &"auto\n".repeat(40));
    third.line_with("Your hand");
    let listed = folder.run(&format!("play skat --server {address} --name una --list"));
    assert_eq!(listed.out.lines().next(), Some("Table 1, playing: ada, pat, (bot)"));
    let words = format!("play skat --server {address} --name una --table");
    let chosen = |table| folder.feed(&format!("{words} {table}"), "auto\n");
    chosen(1).failed(1, "table 1 has no free seat");
    chosen(9).failed(1, "no table 9");
}

#[cfg(unix)]
#[test]
fn a_reload_and_a_restart_strand_no_guest() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let with = |tables| format!("{SKAT}; tables = {tables}");
    let first = daemon(&folder, &address, &[&with(1)]);
    let mut pat = person(&folder, &address, "skat --name pat");
    pat.line_with("Your hand");
    folder.configure(&address, &[&with(2)]);
    first.signal("HUP");
    let mut sam = person(&folder, &address, "skat --name sam");
    sam.line_with("Your hand");
    let state = || std::fs::read_to_string(folder.path("bots.state.json")).unwrap_or_default();
    wait_until(|| state().matches("in_game").count() == 2);
    drop(first);
    let _second = daemon(&folder, &address, &[&with(1)]);
    pat.line_with("ada is back.");
    sam.line_with("ada-2 is back.");
}

#[test]
fn people_chat_and_choose_their_opponents_level() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let host = "name = 'ada'; game = 'spades'; host = ['ada', 'open', 'bot', 'bot']; pace = 0; rules = { max_hands = 1 }";
    let _daemon = daemon(&folder, &address, &[host]);
    let (mut sam, _) = Peer::guest(&address, "sam", 1);
    let mut pat = person(&folder, &address, "spades --name pat");
    pat.line_with("Your hand");
    enter(&mut pat, &format!("room <b>&{}?\nsay ada: easier\nsay ada: easier", "'".repeat(200)));
    sam.read_until(|heard| heard.contains("&apos;?") && heard.contains("ggzbot-easy</SEAT>"));
    assert!(sam.heard.contains("&lt;b&gt;&amp;"));
    assert!(!sam.heard.contains("<SEAT NUM='3' TYPE='bot'>gg"));
    pat.line_with("now play at the level easy");
    enter(&mut pat, "tell nobody hello");
    pat.line_with("no player has that name");
    enter(&mut pat, &"auto\n".repeat(40));
    pat.line_with("Another game?");
    wait_until(|| folder.json("results")["bots"][0]["strategy"] == "level easy");
}

#[test]
fn a_bot_stands_in_for_a_guest_who_stays_away() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let _daemon =
        daemon(&folder, &address, &["name = 'ada'; game = 'skat'; host = ['ada', 'open', 'sam']"]);
    let mut pat = person(&folder, &address, "skat --name pat");
    assert!(pat.line_with("Hello pat").contains("ada: stand in"));
    enter(&mut pat, "standin");
    pat.line_with("Your hand");
}

#[test]
fn a_spectator_follows_each_game_and_sees_no_hand() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let games = [
        ("spades", 3, "max_hands = 1"),
        ("skat", 2, ""),
        ("tichu", 3, "max_rounds = 1"),
        ("doppelkopf", 3, ""),
    ];
    let bots = games.map(|(game, others, rules)| {
        let seats = ", 'bot:easy'".repeat(others);
        format!("name = '{game}'; game = '{game}'; strategy = 'random'; pace = '20ms'; host = ['{game}'{seats}]; rules = {{ {rules} }}")
    });
    let _daemon = daemon(&folder, &address, &bots.each_ref().map(String::as_str));
    for (game, ..) in games {
        let words = format!("play {game} --server {address} --name w-{game} --watch");
        let output = folder.feed(&words, "quit\n");
        output.said("The game is over. ");
        assert!(!output.out.contains("Your hand") && !output.out.contains("differ"), "{output:?}");
    }
    let words = format!("play othello --server {address} --name w --watch");
    folder.run(&words).failed(1, "no spectators");
}

#[test]
fn a_person_registers_and_no_password_goes_far_in_the_clear() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let list = |server: &str, words: &str| {
        let mut command =
            folder.command(&format!("play skat --server {server} --name pat --list {words}"));
        command.env("PW", "secret");
        Output::of(command, TIMEOUT)
    };
    list(&address, "--password-env PW").failed(1, "--register makes one");
    for words in ["--password-env PW --register", "--password-env PW"] {
        assert_eq!(list(&address, words).out, "The room has no table.\n");
    }
    list(&address, "").failed(1, "--ask-password");
    list("ggz.invalid", "--password-env PW").failed(2, "--allow-cleartext-password");
}

#[test]
fn the_results_of_version_1_open() {
    let folder = Folder::new();
    std::fs::copy(crate::support::fixture("results/v1.sqlite"), folder.path("old")).unwrap();
    let all = folder.json("results old --since 500years");
    let pat = all["opponents"].as_array().unwrap().iter().find(|row| row["opponent"] == "pat");
    assert_eq!(pat.unwrap()["abandoned"], 1);
    assert!(folder.run("results old --since 500years --game skat").out.contains("Against"));
    assert!(folder.run("results old --since 500years --game tichu").out.starts_with("No game"));
    folder.run("results").failed(2, "bots.results.sqlite");
}
