//! A thread for each direction, where pipes cannot be polled.

use std::io::Write;
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;
use std::{io, thread};

use super::{ReadResult, lines, text};

/// How many lines may wait, in each direction.
const BACKLOG: usize = 16;

pub(crate) struct Pipes {
    input: Option<SyncSender<String>>,
    output: Receiver<ReadResult>,
}

impl Pipes {
    pub(crate) fn new(mut stdin: ChildStdin, stdout: ChildStdout) -> io::Result<Self> {
        let (input, unwritten) = mpsc::sync_channel(BACKLOG);
        let (received, output) = mpsc::sync_channel(BACKLOG);
        thread::Builder::new().spawn(move || {
            unwritten.iter().try_for_each(|line: String| stdin.write_all(line.as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            let judge = |(line, is_whole): (String, bool)| {
                if is_whole { ReadResult::Line(text(line.as_bytes())) } else { ReadResult::TooLong }
            };
            lines(stdout).map(judge).try_for_each(|line| received.send(line))
        })?;
        Ok(Self { input: Some(input), output })
    }

    pub(crate) fn send(&mut self, line: &str) {
        self.input.iter().for_each(|input| _ = input.try_send(format!("{line}\n")));
    }

    pub(crate) fn close_input(&mut self) {
        self.input = None;
    }

    pub(crate) fn receive(&mut self, time: Duration) -> ReadResult {
        self.output.recv_timeout(time).unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => ReadResult::Nothing,
            RecvTimeoutError::Disconnected => ReadResult::Closed,
        })
    }
}
