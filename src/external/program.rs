//! Another program, to which we talk in lines. Nothing that it does can block us past a deadline.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::keeper::Keeper;
use crate::game::SpecError;

const LONGEST_LINE: usize = 64 << 10;
/// How many of its lines may wait for us before the program has to wait.
const BACKLOG: usize = 16;
/// How much of a line of standard error is kept for a fault's cause.
const LONGEST_COMPLAINT: usize = 120;
/// How long a program may take to exit once it has closed its output, or we its input.
const PARTING: Duration = Duration::from_millis(200);
/// How often we look whether a silent program still runs.
const WATCH: Duration = Duration::from_millis(100);

/// A program with its arguments.
#[derive(Clone, Debug)]
pub(super) struct CommandLine {
    program: String,
    arguments: Vec<String>,
}

impl CommandLine {
    /// Splits words as a shell does, and expands nothing.
    pub(super) fn read(text: &str) -> Result<Self, SpecError> {
        let problem = |what: &str| SpecError(what.to_owned());
        let words = shlex::split(text).ok_or_else(|| problem("the command has an open quote"))?;
        let mut words = words.into_iter();
        let program = words.next().ok_or_else(|| problem("a command must follow the colon"))?;
        Ok(Self { program, arguments: words.collect() })
    }
}

/// What went wrong with a program. Each completes the sentence "the program ...".
#[derive(Debug, thiserror::Error)]
pub(super) enum Mishap {
    #[error("cannot be started: {0}")]
    Unstarted(io::Error),
    #[error("ended with {0}{1}")]
    Ended(ExitStatus, String),
    #[error("closed its output{0}")]
    Mute(String),
    #[error("gave no answer in time")]
    Silent,
    #[error("wrote a line of more than {LONGEST_LINE} bytes")]
    Flood,
}

pub(super) struct Program {
    child: Child,
    input: Option<Sender<String>>,
    /// `None` is a line that is too long.
    output: Receiver<Option<String>>,
    /// Its last line on standard error. The channel closes when that stream does.
    complaint: (Arc<Mutex<String>>, Receiver<()>),
    _keeper: Keeper,
}

impl Program {
    pub(super) fn start(command: &CommandLine) -> Result<Self, Mishap> {
        Self::spawn(command).map_err(Mishap::Unstarted)
    }

    fn spawn(CommandLine { program, arguments }: &CommandLine) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let keeper = Keeper::of(&mut command)?;
        let mut child = command.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let ((input, unwritten), (heard, output)) = (mpsc::channel(), mpsc::sync_channel(BACKLOG));
        let (last, (open, closed)) = (Arc::<Mutex<String>>::default(), mpsc::channel());
        let complaint = (last.clone(), closed);
        let started = Self { child, input: Some(input), output, complaint, _keeper: keeper };
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::Error::other("it has no pipes"));
        };
        thread::Builder::new().spawn(move || {
            unwritten.iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            lines(stdout).try_for_each(|(line, is_whole)| heard.send(is_whole.then_some(line)))
        })?;
        thread::Builder::new().spawn(move || {
            for (line, _) in lines(stderr).filter(|(line, _)| !line.is_empty()) {
                let line = line.chars().take(LONGEST_COMPLAINT).collect();
                *last.lock().unwrap_or_else(PoisonError::into_inner) = line;
            }
            drop::<Sender<()>>(open);
        })?;
        Ok(started)
    }

    /// A program that cannot be written to shows itself by not answering.
    pub(super) fn say(&self, line: &str) {
        self.input.iter().for_each(|input| _ = input.send(format!("{line}\n")));
    }

    /// Its next line, without spaces around it.
    pub(super) fn hear(&mut self, deadline: Instant) -> Result<String, Mishap> {
        loop {
            let time = deadline.checked_duration_since(Instant::now()).ok_or(Mishap::Silent)?;
            // What it started may keep its output open. Its own last lines get one more wait.
            let status = self.child.try_wait().ok().flatten();
            match (self.output.recv_timeout(time.min(WATCH)), status) {
                (Ok(line), _) => return line.ok_or(Mishap::Flood),
                (Err(_), Some(status)) => return Err(Mishap::Ended(status, self.last_words())),
                (Err(RecvTimeoutError::Timeout), None) => {}
                (Err(RecvTimeoutError::Disconnected), None) => {
                    return Err(match self.exit_status() {
                        Some(status) => Mishap::Ended(status, self.last_words()),
                        None => Mishap::Mute(self.last_words()),
                    });
                }
            }
        }
    }

    /// Lets it end by itself, if it is quick about it.
    pub(super) fn part(mut self, farewell: &str) {
        self.say(farewell);
        self.input = None;
        self.exit_status();
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        let end = Instant::now() + PARTING;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < end => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }

    fn last_words(&self) -> String {
        let (last, closed) = &self.complaint;
        _ = closed.recv_timeout(PARTING);
        let last = last.lock().unwrap_or_else(PoisonError::into_inner);
        if last.is_empty() { String::new() } else { format!(" after saying `{last}`") }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Each line, and whether it is whole or only a piece of one that is too long.
fn lines(pipe: impl Read) -> impl Iterator<Item = (String, bool)> {
    let mut reader = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length =
            (&mut reader).take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line).ok()?;
        (length > 0)
            .then(|| (String::from_utf8_lossy(&line).trim().to_owned(), length <= LONGEST_LINE))
    })
}
