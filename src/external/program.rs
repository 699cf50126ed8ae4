//! Another program, to which we talk in lines. Nothing that it does can block us past a deadline.

use std::collections::VecDeque;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use ggzbot_core::{SpecError, split_spec};
use ggzbot_formats::text::{Escaped, join};

use super::environment;
use super::pipes::{LONGEST_LINE, Pipes, ReadResult, lines};
use super::watchdog::Watchdog;
use crate::lock::lock;

/// How much of standard error is kept for a fault's cause.
const STDERR_LINES: usize = 5;
const LONGEST_STDERR_LINE: usize = 160;
/// How long a program may take to exit once it has closed its output, or we its input.
const EXIT_TIMEOUT: Duration = Duration::from_millis(200);
/// How long a program that has played on well has for exiting, so that it can save its work.
pub(super) const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a program has for starting and giving its first answer.
pub(crate) const START_TIME: Duration = Duration::from_secs(15);
/// How long after a deadline an answer still spares a program a restart.
pub(super) const GRACE: Duration = Duration::from_millis(200);
/// How often we look whether a silent program still runs.
const WATCH: Duration = Duration::from_millis(100);

/// A program with its arguments.
#[derive(Clone, Debug)]
pub(crate) struct CommandLine {
    pub program: String,
    pub arguments: Vec<String>,
}

impl CommandLine {
    /// Splits words as a shell does, and expands nothing.
    pub(super) fn read(text: &str) -> Result<Self, SpecError> {
        let problem = |what: &str| SpecError(what.to_owned());
        let words = shlex::split(text).ok_or_else(|| problem("the command has an open quote"))?;
        let mut words = words.into_iter();
        let program = words.next().ok_or_else(|| problem("a command must follow"))?;
        Ok(Self { program, arguments: words.collect() })
    }
}

/// `{:#}` is for logs. It shows only the program and its files, since other words may be keys.
impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_shown = |word: &str| !f.alternate() || Path::new(word).exists();
        let arguments = self.arguments.iter().map(|word| if is_shown(word) { word } else { "..." });
        let mut words: Vec<&str> = [self.program.as_str()].into_iter().chain(arguments).collect();
        words.dedup_by(|one, other| *one == "..." && one == other);
        f.pad(&words.join(" "))
    }
}

fn command_of(strategy: &str) -> Option<&str> {
    let (name, command) = split_spec(strategy);
    ["exec", "gtp"].iter().any(|kind| name.eq_ignore_ascii_case(kind)).then_some(command)
}

/// Whether a strategy is an outside program.
pub(crate) fn is_command(strategy: &str) -> bool {
    command_of(strategy).is_some()
}

/// Checks that the program of a strategy such as `exec:COMMAND` exists, without starting it.
pub(crate) fn check_program(strategy: &str) -> Result<(), SpecError> {
    let Some(command) = command_of(strategy) else { return Ok(()) };
    let program = CommandLine::read(command)?.program;
    let missing = |_| SpecError(format!("there is no program `{}` to start", Escaped(&program)));
    which::which(&program).map(drop).map_err(missing)
}

/// What went wrong with a program. Each completes the sentence "the program ...".
#[derive(Debug, thiserror::Error)]
pub(crate) enum ProcessError {
    #[error("cannot be started: {0}")]
    NotStarted(io::Error),
    #[error("ended with {0}")]
    Ended(ExitStatus),
    #[error("closed its output")]
    OutputClosed,
    #[error("gave no answer in time")]
    TimedOut,
    #[error("wrote a line of more than {LONGEST_LINE} bytes")]
    LineTooLong,
}

/// A program's last lines on standard error. Its text continues a sentence about the program.
#[derive(Clone, Debug, Default)]
pub(crate) struct StderrTail(pub VecDeque<String>);

impl fmt::Display for StderrTail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = join(self.0.iter().map(|line| line.trim()), "`, `");
        if self.0.is_empty() { Ok(()) } else { write!(f, " after saying `{lines}`") }
    }
}

pub(super) struct Program {
    child: Child,
    pipes: Pipes,
    /// The channel closes when standard error does.
    stderr_tail: (Arc<Mutex<StderrTail>>, Receiver<()>),
    watchdog: Option<Watchdog>,
}

impl Program {
    pub(super) fn start(command: &CommandLine) -> Result<Self, ProcessError> {
        Self::spawn(command).map_err(ProcessError::NotStarted)
    }

    fn spawn(CommandLine { program, arguments }: &CommandLine) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        environment::remove_secrets(&mut command);
        let watchdog = Some(Watchdog::of(&mut command)?);
        let mut child = command.spawn()?;
        let streams = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = streams.ok_or(io::Error::other("it has no pipes"))?;
        let pipes = Pipes::new(stdin, stdout).inspect_err(|_| _ = child.kill())?;
        let (last, (open, closed)) = (Arc::<Mutex<StderrTail>>::default(), mpsc::channel());
        let started = Self { child, pipes, stderr_tail: (last.clone(), closed), watchdog };
        let id = started.child.id();
        thread::Builder::new().spawn(move || {
            for (line, _) in lines(stderr).filter(|(line, _)| !line.is_empty()) {
                tracing::debug!("process {id} says: {}", Escaped(&line));
                let StderrTail(kept) = &mut *lock(&last);
                kept.push_back(line.chars().take(LONGEST_STDERR_LINE).collect());
                kept.drain(..kept.len().saturating_sub(STDERR_LINES));
            }
            drop::<Sender<()>>(open);
        })?;
        Ok(started)
    }

    /// A program that cannot be written to shows itself by not answering.
    pub(super) fn send(&mut self, line: &str) {
        self.pipes.send(line);
    }

    /// Its next line, without spaces around it.
    pub(super) fn receive(&mut self, deadline: Instant) -> Result<String, ProcessError> {
        let mut status = None;
        loop {
            let time =
                deadline.checked_duration_since(Instant::now()).ok_or(ProcessError::TimedOut)?;
            match (self.pipes.receive(time.min(WATCH)), status) {
                (ReadResult::Line(line), _) => return Ok(line),
                (ReadResult::TooLong, _) => return Err(ProcessError::LineTooLong),
                (_, Some(status)) => return Err(ProcessError::Ended(status)),
                // What it started may keep its output open. Its own last lines get one more wait.
                (ReadResult::Nothing, None) => status = self.child.try_wait().ok().flatten(),
                (ReadResult::Closed, None) => {
                    let status = self.exit_status(Instant::now() + EXIT_TIMEOUT);
                    return Err(status.map_or(ProcessError::OutputClosed, ProcessError::Ended));
                }
            }
        }
    }

    /// Lets it end by itself, if it is quick about it.
    pub(super) fn quit(mut self, command: &str) {
        self.send(command);
        self.close_input();
        self.exit_status(Instant::now() + EXIT_TIMEOUT);
    }

    pub(super) fn close_input(&mut self) {
        self.pipes.close_input();
    }

    fn exit_status(&mut self, end: Instant) -> Option<ExitStatus> {
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < end => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// Ends it, with all that it started.
    pub(super) fn stop(&mut self) -> StderrTail {
        _ = self.child.kill();
        self.watchdog = None;
        let (last, closed) = &self.stderr_tail;
        _ = closed.recv_timeout(EXIT_TIMEOUT);
        lock(last).clone()
    }
}

static SHUTDOWNS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Closes their input and gives them time to exit, without holding the caller up.
pub(super) fn shut_down(mut programs: Vec<Program>) {
    if programs.is_empty() {
        return;
    }
    programs.iter_mut().for_each(Program::close_input);
    let end = Instant::now() + SHUTDOWN_TIMEOUT;
    let await_exits =
        move || programs.into_iter().for_each(|mut program| _ = program.exit_status(end));
    let mut shutdowns = lock(&SHUTDOWNS);
    shutdowns.retain(|shutdown| !shutdown.is_finished());
    shutdowns.extend(thread::Builder::new().spawn(await_exits));
}

/// Our own exit would kill the programs that are shutting down.
pub(crate) fn await_shutdowns() {
    let shutdowns = std::mem::take(&mut *lock(&SHUTDOWNS));
    shutdowns.into_iter().for_each(|shutdown| _ = shutdown.join());
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
