//! Starting the binary, and talking to a server by hand.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

/// Only a hang lasts this long.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

pub(crate) fn sample(path: &str) -> String {
    std::fs::read_to_string(fixture(path)).unwrap()
}

pub(crate) fn binary() -> Command {
    Command::new(env!("CARGO_BIN_EXE_ggzbot"))
}

#[derive(Debug)]
pub(crate) struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Output {
    pub(crate) fn of(command: Command, limit: Duration) -> Self {
        Self::fed(command, "", limit)
    }

    pub(crate) fn fed(command: Command, input: impl Into<Vec<u8>>, limit: Duration) -> Self {
        let mut command = assert_cmd::Command::from_std(command);
        let output = command.write_stdin(input).timeout(limit).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    /// The lines of a run that succeeded.
    #[track_caller]
    pub(crate) fn json(&self) -> Vec<Value> {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The first of those lines.
    #[track_caller]
    pub(crate) fn object(&self) -> Value {
        self.json().remove(0)
    }

    /// The one object that was printed, though the run may have failed.
    #[track_caller]
    pub(crate) fn printed(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// Checks that it succeeded, and printed this.
    #[track_caller]
    pub(crate) fn said(&self, text: &str) {
        assert!(self.status == 0 && self.out.contains(text), "{text}: {self:?}");
    }

    #[track_caller]
    pub(crate) fn events(&self, kind: &str) -> Vec<Value> {
        self.json().into_iter().filter(|line| line["event"] == kind).collect()
    }

    #[track_caller]
    pub(crate) fn failed(&self, status: i32, message: &str) {
        assert!(self.status == status && self.err.contains(message), "{message}: {self:?}");
    }
}

/// A folder in which the binary runs.
pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// Writes a copy of a fixture.
    pub(crate) fn copy(&self, name: &str, path: &str) -> &Self {
        self.write(name, std::fs::read(fixture(path)).unwrap())
    }

    /// Copies a game's sample models of format 1, each under its kind's name.
    pub(crate) fn with_models(game: &str, kinds: &[&str]) -> Self {
        let folder = Self::new();
        for kind in kinds {
            folder.copy(kind, &format!("models/{game}-{kind}-v1.model"));
        }
        folder
    }

    pub(crate) fn configure(&self, address: &str, bots: &[&str]) -> &Self {
        self.write("bots.toml", config(address, bots))
    }

    pub(crate) fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = binary();
        command.current_dir(&self.0).args(words.split_whitespace());
        command.env("XDG_STATE_HOME", self.path(".state"));
        command
    }

    pub(crate) fn run(&self, words: &str) -> Output {
        Output::of(self.command(words), TIMEOUT)
    }

    /// `last` is one more argument, which may have spaces in it.
    pub(crate) fn run_with(&self, words: &str, last: &str) -> Output {
        let mut command = self.command(words);
        command.arg(last);
        Output::of(command, TIMEOUT)
    }

    pub(crate) fn feed(&self, words: &str, input: impl Into<Vec<u8>>) -> Output {
        Output::fed(self.command(words), input, TIMEOUT)
    }

    /// Runs a shell script in which `$0` is the binary.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Output {
        let mut shell = Command::new("sh");
        shell.current_dir(&self.0).args(["-c", script, env!("CARGO_BIN_EXE_ggzbot")]);
        Output::of(shell, TIMEOUT)
    }

    /// What a command that succeeds prints with `--json`.
    #[track_caller]
    pub(crate) fn json(&self, words: &str) -> Value {
        self.run(&format!("{words} --json")).object()
    }

    /// The report of a match at seed 1, in which nobody may make a fault.
    #[track_caller]
    pub(crate) fn report(&self, words: &str) -> Value {
        let report = self.json(&format!("match {words} --seed 1"));
        let players = report["players"].as_array().unwrap();
        assert!(players.iter().all(|player| player["faults"] == 0), "{report}");
        report
    }

    /// Trains `NAME:OPTIONS` into the file NAME, and checks that the threads do not change it.
    pub(crate) fn train_twice(&self, game: &str, model: &str) {
        let name = model.split(':').next().unwrap();
        for (file, jobs) in [("other", 1), (name, 3)] {
            self.json(&format!("train {game} {model} --out {file} --jobs {jobs} --force"));
        }
        assert!(self.bytes(name) == self.bytes("other"), "{model}");
    }

    /// Starts the bots of `bots.toml`.
    pub(crate) fn daemon(&self) -> Background {
        Background::start(self.command("run --json"))
    }

    /// The files of a folder within, by relative path.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let names =
            std::fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        names.map(|name| format!("{folder}/{}", name.to_str().unwrap())).collect()
    }
}

#[cfg(unix)]
pub(crate) fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// A process that is ended when the test is.
pub(crate) struct Background {
    pub child: Child,
    out: BufReader<std::process::ChildStdout>,
}

impl Background {
    pub(crate) fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        Self { out: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub(crate) fn line_with(&mut self, text: &str) -> String {
        (&mut self.out).lines().map(Result::unwrap).find(|line| line.contains(text)).unwrap()
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        signal(&self.child, name);
    }

    #[cfg(unix)]
    pub(crate) fn interrupt(&mut self) -> Option<i32> {
        self.signal("INT");
        self.end().0
    }

    /// Its exit status, and what it has still to say.
    pub(crate) fn end(&mut self) -> (Option<i32>, String) {
        let mut rest = String::new();
        self.out.read_to_string(&mut rest).unwrap();
        (self.child.wait().unwrap().code(), rest)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Starts `serve`, and returns its address too.
pub(crate) fn serve_on(address: &str) -> (Background, String) {
    let mut command = binary();
    command.args(["serve", "--listen", address]);
    let mut server = Background::start(command);
    let address = server.line_with("listening").rsplit(' ').next().unwrap().to_owned();
    (server, address)
}

pub(crate) fn serve() -> (Background, String) {
    serve_on("127.0.0.1:0")
}

/// A connection that is spoken by hand.
pub(crate) struct Peer {
    stream: TcpStream,
    pub heard: String,
}

impl Peer {
    pub(crate) fn connect(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream, heard: String::new() }
    }

    pub(crate) fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.stream.write_all(bytes.as_ref()).unwrap();
    }

    /// Reads until all that was heard satisfies `is_enough`.
    #[track_caller]
    pub(crate) fn read_until(&mut self, is_enough: impl Fn(&str) -> bool) {
        let mut buffer = [0; 4096];
        while !is_enough(&self.heard) {
            match self.stream.read(&mut buffer) {
                Ok(count @ 1..) => self.heard += &String::from_utf8_lossy(&buffer[..count]),
                // The end of another test's child can interrupt a read that has a timeout.
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                end => panic!("{end:?} after: {}", self.heard),
            }
        }
    }

    /// Sends `xml`, and returns what comes until `answer` has.
    #[track_caller]
    pub(crate) fn ask(&mut self, xml: &str, answer: &str) -> String {
        self.heard.clear();
        self.send(xml);
        self.read_until(|heard| heard.contains(answer));
        self.heard.clone()
    }

    /// A guest in a room, and its game channel.
    pub(crate) fn guest(address: &str, name: &str, room: u32) -> (Self, Self) {
        let (mut control, mut channel) = (Self::connect(address), Self::connect(address));
        let login = format!("<SESSION><LOGIN TYPE='guest'><NAME>{name}</NAME></LOGIN>");
        control.ask(&format!("{login}<ENTER ROOM='{room}'/>"), "'enter' CODE='ok'");
        channel.ask(&format!("<SESSION><CHANNEL ID='{name}'/></SESSION>"), "</SESSION>\n");
        (control, channel)
    }
}

/// The request for a table of the server's game with this id. Each seat is `open` or `bot`.
pub(crate) fn launch(game: u32, seats: &[&str]) -> String {
    let seat = |(number, kind)| format!("<SEAT NUM='{number}' TYPE='{kind}'/>");
    let (count, seats) = (seats.len(), seats.iter().enumerate().map(seat).collect::<String>());
    format!("<LAUNCH><TABLE GAME='{game}' SEATS='{count}'>{seats}</TABLE></LAUNCH>")
}

/// A configuration. `; ` parts the keys of a bot.
pub(crate) fn config(address: &str, bots: &[&str]) -> String {
    let bots = bots.iter().map(|bot| format!("[[bot]]\n{}\n", bot.replace("; ", "\n")));
    format!("server = '{address}'\n{}", bots.collect::<String>())
}

pub(crate) const SOLO: &str =
    "name = 'ada'; game = 'spades'; host = ['ada', 'bot', 'bot', 'bot']; rules = { max_hands = 1 }";

/// An address on which nothing listens.
pub(crate) fn free_address() -> String {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

#[track_caller]
pub(crate) fn wait_until(mut is_so: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_so() {
        assert!(start.elapsed() < TIMEOUT);
        std::thread::sleep(Duration::from_millis(20));
    }
}
