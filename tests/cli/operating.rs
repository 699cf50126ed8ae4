//! The daemon through outages, restarts and signals.

use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixDatagram, UnixStream};

use serde_json::Value;

use crate::support::{
    Background, Folder, Peer, SOLO, TIMEOUT, config, free_address, serve, serve_on, signal,
    wait_until,
};

/// Its games take some seconds.
const SLOW: &str = "name = 'ada'; game = 'othello'; strategy = 'random'; host = ['bot:easy', 'ada']; pace = '80ms'";
/// Its games outlast a test.
const ENDLESS: &str =
    "name = 'ada'; game = 'skat'; host = ['ada', 'bot:easy', 'bot:easy']; pace = '1h'";

/// Returns once a game is under way.
fn start_playing(folder: &Folder, address: &str, room: u32) -> Background {
    let (mut watcher, _) = Peer::guest(address, "watcher", room);
    let mut daemon = folder.daemon();
    watcher.read_until(|heard| heard.contains("STATUS='2'"));
    daemon.line_with("seated");
    daemon
}

#[test]
fn it_waits_for_a_server_and_then_for_its_name() {
    let (address, folder) = (free_address(), Folder::new());
    folder.configure(&address, &[SOLO]);
    let mut daemon = Background::start(folder.command("run --games 1 --json"));
    assert!(daemon.line_with("retrying").contains("the connection was refused"));
    daemon.signal("STOP");
    let _server = serve_on(&address);
    let rival = Peer::guest(&address, "ADA", 0);
    daemon.signal("CONT");
    daemon.line_with("the name is in use");
    drop(rival);
    let (status, rest) = daemon.end();
    assert!(status == Some(0) && rest.contains("game_over"), "{rest}");
}

#[test]
fn a_killed_daemon_comes_back_to_its_seats_and_finishes_the_game() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let bots = |pace: &str| {
        let host = format!(
            "name = 'ada'; game = 'skat'; host = ['bot:easy', 'bea', 'ada']; pace = '{pace}'"
        );
        config(&address, &[&host, &format!("name = 'bea'; game = 'skat'; pace = '{pace}'")])
    };
    let daemon = start_playing(folder.write("bots.toml", bots("1h")), &address, 4);
    let state = || std::fs::read_to_string(folder.path("bots.state.json")).unwrap_or_default();
    wait_until(|| state().matches("\"table\": 1").count() == 2);
    drop(daemon);
    let output = folder.write("bots.toml", bots("0s")).run("run --games 1 --json");
    let seat =
        |line: Value| (line["bot"].as_str().unwrap().to_owned(), line["seat"].as_u64().unwrap());
    for event in ["returned", "game_over"] {
        let seats: std::collections::BTreeMap<_, _> =
            output.events(event).into_iter().map(seat).collect();
        assert_eq!(seats, [("ada".to_owned(), 2), ("bea".to_owned(), 1)].into(), "{output:?}");
    }
    assert_eq!(state(), "");
}

#[test]
fn the_first_signal_finishes_the_game_and_no_other() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let mut daemon = start_playing(folder.configure(&address, &[SLOW]), &address, 3);
    daemon.line_with("game_over");
    std::thread::sleep(std::time::Duration::from_millis(600));
    daemon.signal("TERM");
    let (status, rest) = daemon.end();
    assert_eq!((status, rest.matches("game_over").count()), (Some(0), 1), "{rest}");
    assert!(!folder.path("bots.state.json").exists());
}

#[test]
fn a_second_signal_or_the_limit_leaves_at_once_and_keeps_the_seat() {
    for limit in ["1h", "1s"] {
        let ((_server, address), folder) = (serve(), Folder::new());
        let bots = config(&address, &[ENDLESS]);
        folder.write("bots.toml", format!("shutdown_time = '{limit}'\n{bots}"));
        let mut daemon = start_playing(&folder, &address, 4);
        std::thread::sleep(std::time::Duration::from_secs(1));
        daemon.signal("TERM");
        if limit == "1h" {
            daemon.signal("INT");
        }
        assert_eq!(daemon.end(), (Some(0), String::new()));
        folder.daemon().line_with("returned");
    }
}

#[test]
fn a_reload_touches_no_running_game_and_systemd_hears_of_it() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let systemd = UnixDatagram::bind(folder.path("notify")).unwrap();
    systemd.set_read_timeout(Some(TIMEOUT)).unwrap();
    let hear = |word: &str| {
        let mut bytes = [0; 256];
        wait_until(|| {
            systemd.recv(&mut bytes).is_ok_and(|size| bytes[..size].starts_with(word.as_bytes()))
        });
    };
    let mut command = folder.configure(&address, &[SLOW]).command("run --json");
    command.env("NOTIFY_SOCKET", folder.path("notify"));
    let mut daemon = Background::start(command);
    hear("READY=1");
    let reload = |daemon: &Background, text: String| {
        folder.write("bots.toml", text);
        daemon.signal("HUP");
        ["RELOADING=1", "READY=1", "WATCHDOG=1"].into_iter().for_each(hear);
    };
    daemon.line_with("seated");
    reload(&daemon, "server = ".to_owned());
    assert!(daemon.line_with("ada").contains("game_over"));
    reload(&daemon, config(&address, &[SLOW, "name = 'bea'; game = 'skat'"]));
    daemon.line_with("bea");
    assert!(daemon.line_with("ada").contains("game_over"));
    std::thread::sleep(std::time::Duration::from_millis(600));
    reload(&daemon, config(&address, &[SOLO]));
    for (event, game) in [("game_over", "othello"), ("left", "othello"), ("connected", "spades")] {
        let line = daemon.line_with("ada");
        assert!(line.contains(event) && line.contains(game), "{line}");
    }
    // Bea has gone.
    Peer::guest(&address, "bea", 0);
}

#[test]
fn an_idle_table_is_left_for_a_new_one() {
    let host =
        "name = 'ada'; game = 'tichu'; host = ['ada', 'open', 'bot', 'bot']; idle_time = '300ms'";
    let folder = Folder::new();
    let mut daemon = folder.configure("embedded", &[host]).daemon();
    assert!(daemon.line_with("left").contains("idle_time"));
    daemon.line_with("seated");
}

#[test]
fn a_recording_stops_at_its_limit_or_a_full_disk_and_the_games_go_on() {
    let bot =
        "name = 'ada'; game = 'skat'; strategy = 'rules'; host = ['ada', 'bot:easy', 'bot:easy']";
    let script = "exec \"$0\" run --games 9 --json --record rec";
    for (script, complaint) in [
        (format!("{script} --record-limit 50kB"), "--record-limit"),
        (format!("ulimit -f 90; {script}"), "File too large"),
    ] {
        let folder = Folder::new();
        let output = folder.configure("embedded", &[bot]).shell(&script);
        assert_eq!(output.events("game_over").len(), 9);
        assert_eq!(output.err.matches(complaint).count(), 1, "{output:?}");
        let file = &folder.list("rec")[0];
        let text = folder.read(file);
        assert!(text.len() < 100_000 && text.ends_with("}\n"));
        let replayed = folder.run(&format!("replay {file}"));
        assert!(replayed.out.contains("Game 1") && !text.contains("\"close\""), "{replayed:?}");
        if complaint == "--record-limit" {
            assert!(replayed.status == 0 && replayed.out.contains("The recording is cut with"));
            assert_eq!(text.matches(r#""event":"cut""#).count(), 2);
        }
    }
}

#[test]
fn output_that_nobody_reads_does_not_keep_it_from_stopping() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let (_unread, mut full) = UnixStream::pair().unwrap();
    full.set_nonblocking(true).unwrap();
    while full.write(&[0]).is_ok() {}
    full.set_nonblocking(false).unwrap();
    let [out, err] = [full.try_clone().unwrap(), full].map(OwnedFd::from);
    let (mut watcher, _) = Peer::guest(&address, "watcher", 3);
    let mut command = folder.configure(&address, &[SLOW]).command("run --json");
    let mut daemon = command.stdout(out).stderr(err).spawn().unwrap();
    watcher.read_until(|heard| heard.contains("STATUS='2'"));
    ["HUP", "TERM"].iter().for_each(|name| signal(&daemon, name));
    wait_until(|| daemon.try_wait().unwrap().is_some());
    assert_eq!(daemon.wait().unwrap().code(), Some(1));
}

#[test]
fn logs_come_as_json() {
    let folder = Folder::new();
    let output = folder.configure("embedded", &[SOLO]).run("run --games 1 --log-format json");
    let lines: Vec<Value> =
        output.err.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["bot"] == "ada" && line["level"] == "INFO"), "{output:?}");
    let output = folder.write("bots.toml", "[").run("run --log-format json");
    assert_eq!(serde_json::from_str::<Value>(&output.err).unwrap()["level"], "ERROR");
}
