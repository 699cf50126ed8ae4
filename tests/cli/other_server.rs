//! The daemon as a guest on somebody else's server.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::support::{Background, Folder, Peer, SOLO, config, launch, serve, wait_until};

/// A ggzd with one room of Reversi, which holds `limit` tables at which nothing happens.
#[derive(Default)]
struct Room {
    limit: usize,
    tables: usize,
    refusals: usize,
    logins: usize,
    clients: Vec<TcpStream>,
}

impl Room {
    fn open(limit: usize) -> (Arc<Mutex<Self>>, String) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let room = Arc::new(Mutex::new(Self { limit, ..Self::default() }));
        let own = room.clone();
        std::thread::spawn(move || {
            for mut client in listener.incoming().map(Result::unwrap) {
                let room = own.clone();
                std::thread::spawn(move || {
                    _ = client.write_all(b"<SESSION><SERVER ID='GGZ-0.0.14' VERSION='10'/>\n");
                    let mut bytes = [0; 4096];
                    while let Ok(count @ 1..) = client.read(&mut bytes) {
                        let request = String::from_utf8_lossy(&bytes[..count]);
                        room.lock().unwrap().answer(&request, &mut client);
                    }
                });
            }
        });
        (room, address)
    }

    fn answer(&mut self, request: &str, client: &mut TcpStream) {
        let result = |action, code| format!("<RESULT ACTION='{action}' CODE='{code}'/>");
        let list = |kind, items: &str| {
            format!("<RESULT ACTION='list' CODE='ok'><LIST TYPE='{kind}'>{items}</LIST></RESULT>")
        };
        let table = |id| format!("<TABLE ID='{id}' STATUS='1'/>");
        let has = |text| request.contains(text);
        let answer = match () {
            () if has("</SESSION>") => "</SESSION>\n".to_owned(),
            () if has("<LOGIN") => {
                self.logins += 1;
                self.clients.push(client.try_clone().unwrap());
                result("login", "ok")
            }
            () if has("'game'") => list(
                "game",
                "<GAME ID='0' NAME='Reversi'><PROTOCOL ENGINE='Reversi' VERSION='4'/></GAME>",
            ),
            () if has("'room'") => list("room", "<ROOM ID='1' NAME='Reversi' GAME='0'/>"),
            () if has("<ENTER") => result("enter", "ok"),
            () if has("<LIST TYPE='player'") => {
                list("player", "<PLAYER ID='boss' TYPE='admin'/><PLAYER ID='pat' TYPE='guest'/>")
            }
            () if has("<LIST TYPE='table'") => {
                list("table", &(1..=self.tables).map(table).collect::<String>())
            }
            () if has("<LAUNCH") && self.tables == self.limit => {
                self.refusals += 1;
                result("launch", "room full")
            }
            () if has("<LAUNCH") => {
                self.tables += 1;
                let added = table(self.tables);
                self.tell(&format!("<UPDATE TYPE='table' ACTION='add'>{added}</UPDATE>"));
                result("launch", "ok") + &format!("<JOIN TABLE='{}'/>", self.tables)
            }
            () if has("<LEAVE") => "<LEAVE REASON='normal'/>".to_owned(),
            () => String::new(),
        };
        _ = client.write_all(answer.as_bytes());
    }

    fn tell(&mut self, xml: &str) {
        self.clients.iter_mut().for_each(|client| _ = client.write_all(xml.as_bytes()));
    }
}

fn start(folder: &Folder, text: String) -> Background {
    folder.write("bots.toml", text).daemon()
}

#[test]
fn a_full_room_refuses_one_launch_and_a_large_one_keeps_tables_for_people() {
    let hosts = (0..12).map(|number| {
        format!("name = 'h{number}'; game = 'othello'; host = ['h{number}', 'open']; tables = 1")
    });
    let hosts: Vec<String> = hosts.collect();
    let hosts: Vec<&str> = hosts.iter().map(String::as_str).collect();
    for (limit, tables, refusals) in [(3, 3, 1), (45, 5, 0)] {
        let ((room, address), folder) = (Room::open(limit), Folder::new());
        let mut daemon = start(&folder, format!("room_tables = 5\n{}", config(&address, &hosts)));
        (tables..hosts.len()).for_each(|_| drop(daemon.line_with("another must wait")));
        let mut held = room.lock().unwrap();
        assert_eq!((held.tables, held.refusals), (tables, refusals));
        held.tables -= 1;
        held.tell(&format!("<UPDATE TYPE='table' ACTION='delete'><TABLE ID='{tables}'/></UPDATE>"));
        drop(held);
        daemon.line_with("seated");
        std::thread::sleep(Duration::from_secs(2));
        assert_eq!(room.lock().unwrap().refusals, refusals);
    }
}

#[test]
fn a_kick_from_the_server_and_a_closed_room_are_respected() {
    let ((room, address), folder) = (Room::open(0), Folder::new());
    let text = config(&address, &["name = 'ada'; game = 'othello'"]);
    let mut daemon = start(&folder, text.clone());
    for (from, reason) in
        [("pat", "connection was lost"), ("boss", "kicked from the server by boss")]
    {
        daemon.line_with("connected");
        let mut room = room.lock().unwrap();
        room.tell(&format!("<CHAT TYPE='private' FROM='{from}'>[bot] go away</CHAT>"));
        room.clients.pop().unwrap().shutdown(Shutdown::Write).unwrap();
        drop(room);
        let line = daemon.line_with("ada");
        assert!(line.contains("retrying") && line.contains(reason), "{line}");
    }
    std::thread::sleep(Duration::from_secs(3));
    assert_eq!(room.lock().unwrap().logins, 2);
    drop(daemon);
    let mut daemon = start(&folder, text);
    daemon.line_with("connected");
    room.lock().unwrap().tell("<UPDATE TYPE='room' ACTION='close'><ROOM ID='1'/></UPDATE>");
    let (status, rest) = daemon.end();
    assert!(status == Some(1) && rest.contains("has closed the room"), "{rest}");
}

#[test]
fn a_second_daemon_on_one_state_file_does_not_start() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let mut first = start(&folder, config(&address, &["name = 'ada'; game = 'skat'"]));
    first.line_with("connected");
    folder.run("run").failed(1, "another ggzbot keeps its seats in bots.state.json");
}

#[test]
fn private_chat_is_logged_only_if_that_is_asked_for() {
    for (key, first) in [("", "in the open"), ("log_private_chat = true\n", "in private")] {
        let ((_server, address), folder) = (serve(), Folder::new());
        let mut daemon =
            start(&folder, key.to_owned() + &config(&address, &["name = 'ada'; game = 'skat'"]));
        daemon.line_with("connected");
        let (mut pat, _) = Peer::guest(&address, "pat", 4);
        pat.send("<CHAT TYPE='private' TO='ada'>in private</CHAT>");
        pat.send("<CHAT TYPE='normal'>in the open</CHAT>");
        assert!(daemon.line_with("\"from\":\"pat\"").contains(first));
    }
}

#[cfg(unix)]
#[test]
fn a_capture_is_private_and_no_output_has_a_commands_key() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("bot.sh", "exit 3");
    let bot = format!("{SOLO}; strategy = 'exec:sh bot.sh --key sk-123'");
    let output = folder.configure("embedded", &[&bot]).run("run --games 1 --json --record rec");
    assert!(output.events("fallback")[0]["reason"].as_str().unwrap().contains("`sh bot.sh ...`"));
    let capture = folder.path(&folder.list("rec")[0]);
    assert_eq!(capture.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let recorded = std::fs::read_to_string(capture).unwrap();
    for text in [output.out, output.err, recorded, folder.run("results").out] {
        assert!(text.contains("ada") && !text.contains("sk-123"), "{text}");
    }
}

#[test]
fn a_bot_that_is_removed_from_a_table_stays_away() {
    let ((_server, address), folder) = (serve(), Folder::new());
    let mut daemon =
        start(&folder, config(&address, &["name = 'ada'; game = 'othello'; join = 'any'"]));
    let (mut pat, _channel) = Peer::guest(&address, "pat", 3);
    pat.ask(&launch(2, &["open"; 2]), "Hello pat");
    let boot = "<TABLE ID='1'><SEAT NUM='1' TYPE='player'>ada</SEAT></TABLE>";
    pat.ask(&format!("<UPDATE TYPE='table' ACTION='boot'>{boot}</UPDATE>"), "ACTION='leave'");
    assert!(daemon.line_with("\"left\"").contains("removed by pat"));
    wait_until(|| !folder.path("bots.state.json").exists());
    std::thread::sleep(Duration::from_secs(3));
    assert!(!pat.ask("<PING ID='1'/>", "<PONG").contains("ACTION='join'"));
}
