//! `run` and `check`, end to end.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::{
    Background, Folder, Output, Peer, SOLO, TIMEOUT, config, launch, serve, serve_on,
};

#[test]
fn without_any_file_the_shipped_bots_play() {
    let output = Folder::new().run("run --games 1");
    assert!(output.status == 0 && output.err.contains("shipped configuration"), "{output:?}");
    for game in ["spades", "othello", "skat", "tichu", "doppelkopf"] {
        assert!(output.out.contains(&format!("at {game}")), "{}", output.out);
    }
}

#[test]
fn our_own_games_are_played_and_replayed_with_the_deal_going_round() {
    let bots = [
        "name = 'ada'; game = 'skat'; strategy = 'rules'; host = ['bot:easy', 'ada', 'bea']; rules = { table_of_four = true }",
        "name = 'bea'; game = 'skat'; strategy = 'random'",
        "name = 'cyd'; game = 'tichu'; strategy = 'greedy'; host = ['dot', 'cyd', 'bot:easy', 'bot:medium']; rules = { max_rounds = 2 }",
        "name = 'dot'; game = 'tichu'; strategy = 'random'",
        "name = 'eve'; game = 'doppelkopf'; strategy = 'rules'; host = ['bot:easy', 'eve', 'open', 'bot:medium']; rules = { nines = false }",
        "name = 'fay'; game = 'doppelkopf'; strategy = 'random'; join = 'waiting'",
    ];
    let folder = Folder::new();
    let output = folder.configure("embedded", &bots).run("run --games 4 --json --record rec");
    let games = output.events("game_over");
    assert!(games.len() == 24 && output.events("disagreement").is_empty(), "{output:?}");
    assert!(games.iter().all(|game| game["refused"] == 0 && game["fallbacks"] == 0));
    for replay in folder.run(&format!("replay --json {}", folder.list("rec").join(" "))).json() {
        let name = replay["viewpoint"].as_str().unwrap().strip_suffix("/game").unwrap();
        let lines = games.iter().filter(|line| line["bot"] == name);
        let played = replay["games"].as_array().unwrap();
        assert_eq!(played.len(), 4);
        for (number, (game, line)) in played.iter().zip(lines).enumerate() {
            assert_eq!(line["seat"], replay["seat"]);
            let seat = line["seat"].as_u64().unwrap() as usize;
            match line["game"].as_str().unwrap() {
                "skat" => assert_eq!(game["first_seat"], number % 3),
                "tichu" => assert_eq!(game["final_scores"][seat % 2], line["points"]),
                _ => assert_eq!(game["points"][(seat + 4 - number) % 4], line["points"]),
            }
        }
    }
}

#[test]
fn rules_that_a_table_cannot_have_are_refused() {
    let bot = "name = 'a'; game = 'doppelkopf'; host = ['a', 'bot', 'bot', 'bot']; rules = { out_of_turn = true }";
    let output = Folder::new().configure("embedded", &[bot]).run("check");
    output.failed(2, "`out_of_turn`: at a GGZ table it is false");
}

#[test]
fn bots_play_at_a_separate_server_and_their_recordings_replay() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let bots = [
        "name = 'ada'; game = 'spades'; host = ['bot', 'ada', 'open', 'bea']; rules = { max_hands = 3, double_nil = 100 }",
        "name = 'bea'; game = 'spades'; strategy = 'random'",
        "name = 'cyd'; game = 'spades'; join = 'waiting'",
        "name = '../dot'; game = 'spades'; room = 'GGZ Cards'; host = ['open', 'bot', 'eve', 'bot']; rules = { max_hands = 1 }",
        "name = 'eve'; game = 'spades'",
        "name = 'fay'; game = 'reversi'; strategy = 'random'; host = ['gus', 'fay']",
        "name = 'gus'; game = 'othello'; strategy = 'alphabeta:depth=2'",
    ];
    let output = folder.configure(&address, &bots).run("run --games 2 --json --record rec");
    let games = output.events("game_over");
    assert_eq!(games.len(), 14, "{output:?}");
    assert!(games.iter().all(|game| game["refused"] == 0 && game["fallbacks"] == 0));
    assert!(output.events("disagreement").is_empty());
    let replays = folder.run(&format!("replay --json {}", folder.list("rec").join(" "))).json();
    assert_eq!(replays.len(), 7);
    for replay in replays.iter().filter(|replay| replay["game"] == "spades") {
        let name = replay["viewpoint"].as_str().unwrap().strip_suffix("/game").unwrap();
        let reported = games.iter().filter(|game| game["bot"] == name);
        assert_eq!(replay["games"].as_array().unwrap().len(), 2);
        for (reported, replayed) in reported.zip(replay["games"].as_array().unwrap()) {
            let has_won = replayed["winners"].as_array().unwrap().contains(&reported["seat"]);
            assert_eq!(reported["seat"], replay["seat"]);
            assert_eq!(reported["result"] != "loss", has_won);
        }
    }
}

#[test]
fn an_account_is_made_and_used_and_its_password_is_kept_secret() {
    const SECRET: &str = "s3<r&t-pw";
    let ((_server, address), folder) = (serve(), Folder::new());
    let with = |lines: &str| folder.configure(&address, &[&format!("{SOLO}; {lines}")]);
    with("password_file = 'pw'").write("pw", format!("{SECRET}\r\n"));
    folder.run("check --connect").failed(1, "`register = true` makes one");
    with("password_env = 'PW'; register = true");
    for _ in 0..2 {
        let mut command = folder.command("run --games 1 --json --record rec");
        command.env("PW", SECRET).env("GGZBOT_LOG", "debug");
        let output = Output::of(command, TIMEOUT);
        assert_eq!(output.events("game_over").len(), 1);
        assert!(!output.err.contains("t-pw") && !output.out.contains("t-pw"));
    }
    let recorded: String = folder.list("rec").iter().map(|file| folder.read(file)).collect();
    let is_recorded = |text| recorded.contains(&hex::encode(text));
    assert!(is_recorded("<PASSWORD>") && !is_recorded("t-pw"));
    assert_eq!(with("password_file = 'pw'").run("check --connect").status, 0);
    folder.write("pw", "other");
    folder.run("run").failed(1, "the password is wrong (`usr lookup`); this will not pass");
    with("").run("run").failed(1, "the name is registered");
}

#[test]
fn trouble_with_the_server_is_explained() {
    let ((server, address), folder) = (serve(), Folder::new());
    let _rival = Peer::guest(&address, "BEA", 0);
    let host = "name = 'ada'; game = 'othello'; host = ['ada', 'bea']";
    folder.configure(&address, &[host, "name = 'bea'; game = 'othello'"]);
    folder
        .run("check --connect")
        .failed(1, "bea: the server refused the login: the name is in use");
    folder.configure(&address, &[&format!("{SOLO}; room = 'Spaeds'")]);
    folder.run("run").failed(1, "did you mean `Spades`?");
    drop(server);
    let refused = format!("cannot reach {address}: the connection was refused");
    folder.run("check --connect").failed(1, &refused);
    folder.configure("a b", &[SOLO]).run("check").failed(2, "bots.toml:1:10");
}

/// Passes traffic on to `address`, but spoils the first write that begins with `start`.
fn spoiling_proxy(address: String, start: &'static [u8], last_byte: u8) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let own = listener.local_addr().unwrap().to_string();
    let is_done = Arc::new(AtomicBool::new(false));
    let pump = move |mut from: TcpStream, mut to: TcpStream, is_done: Arc<AtomicBool>| {
        to.set_nodelay(true).unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                if buffer.starts_with(start) && !is_done.swap(true, Ordering::SeqCst) {
                    buffer[count - 1] = last_byte;
                }
                let _ = to.write_all(&buffer[..count]);
            }
            to.shutdown(Shutdown::Write)
        })
    };
    std::thread::spawn(move || {
        for client in listener.incoming().map(Result::unwrap) {
            let server = TcpStream::connect(&address).unwrap();
            pump(client.try_clone().unwrap(), server.try_clone().unwrap(), is_done.clone());
            pump(server, client, Arc::new(AtomicBool::new(true)));
        }
    });
    own
}

#[test]
fn a_refused_action_is_counted_and_another_is_made() {
    let othello = "name = 'ada'; game = 'othello'; strategy = 'random'; host = ['ada', 'bea']";
    let rival = "name = 'bea'; game = 'othello'; strategy = 'random'";
    let cases = [(&[SOLO][..], &[0, 6, 3][..], 1), (&[othello, rival], &[0, 0, 0, 4], 27)];
    for (bots, start, last_byte) in cases {
        let (_server, address) = serve();
        let text = config(&spoiling_proxy(address, start, last_byte), bots);
        let games =
            Folder::new().write("bots.toml", text).run("run --games 1 --json").events("game_over");
        assert_eq!(games.iter().map(|game| game["refused"].as_u64().unwrap()).sum::<u64>(), 1);
    }
}

#[test]
fn a_dropped_players_seat_is_passed_over_for_a_new_table() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let launch = launch(2, &["open"; 2]);
    let (mut ann, _channel) = Peer::guest(&address, "ann", 3);
    ann.ask(&launch, "<JOIN");
    let (mut bob, _channel) = Peer::guest(&address, "bob", 3);
    bob.ask("<JOIN TABLE='1'/>", "STATUS='2'");
    folder.configure(&address, &["name = 'ada'; game = 'othello'; join = 'any'"]);
    let mut daemon = folder.daemon();
    daemon.line_with("connected");
    drop(bob);
    ann.read_until(|heard| heard.contains("ACTION='leave'"));
    let (mut cyd, _channel) = Peer::guest(&address, "cyd", 3);
    cyd.ask(&launch, "<JOIN");
    assert!(daemon.line_with("seated").contains("\"table\":2"));
}

#[test]
fn a_guest_serves_one_host_after_another() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let guest = "name = 'bea'; game = 'othello'; strategy = 'random'; pace = 0";
    folder.write("guest.toml", config(&address, &[guest]));
    let host =
        "name = 'ada'; game = 'othello'; strategy = 'random'; host = ['ada', 'bea']; pace = 0";
    let _guest = Background::start(folder.command("run --config guest.toml"));
    for _ in 0..2 {
        let output = folder.configure(&address, &[host]).run("run --games 1 --json");
        assert_eq!(output.events("game_over").len(), 1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn results_that_cannot_be_written_fail_the_run() {
    let folder = Folder::new();
    let mut command = folder.command("run --games 1");
    let output = command.stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the results"));
}

#[cfg(unix)]
#[test]
fn it_plays_on_through_a_server_restart_until_it_is_stopped() {
    let ((server, address), folder) = (serve(), Folder::new());
    folder.configure(&address, &[SOLO]);
    let mut daemon = Background::start(folder.command("run --json --record rec"));
    daemon.line_with("game_over");
    drop(server);
    let _server = serve_on(&address);
    for event in ["retrying", "seated", "game_over", "game_over"] {
        daemon.line_with(event);
    }
    assert_eq!(daemon.interrupt(), Some(0));
    let mut recordings = folder.list("rec");
    recordings
        .sort_by_key(|file| std::fs::metadata(folder.path(file)).unwrap().modified().unwrap());
    let last = folder.run(&format!("replay --json {}", recordings.last().unwrap())).json();
    assert!(last[0]["games"].as_array().unwrap().len() >= 2);
}
