//! The caller's own thread reads and writes, which spares each answer two wake-ups.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;

use super::{LONGEST_LINE, ReadResult, text};

/// A program that leaves this much unread is sent no more.
const BACKLOG: usize = 4 << 20;

pub(crate) struct Pipes {
    input: Option<ChildStdin>,
    unwritten: Vec<u8>,
    output: ChildStdout,
    unread: Vec<u8>,
}

impl Pipes {
    pub(crate) fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
        ioctl_fionbio(&input, true)?;
        Ok(Self { input: Some(input), unwritten: Vec::new(), output, unread: Vec::new() })
    }

    pub(crate) fn send(&mut self, line: &str) {
        if self.unwritten.len() < BACKLOG {
            self.unwritten.extend_from_slice(line.as_bytes());
            self.unwritten.push(b'\n');
        }
        self.write();
    }

    pub(crate) fn close_input(&mut self) {
        self.write();
        self.input = None;
    }

    fn write(&mut self) {
        if self.unwritten.is_empty() {
            return;
        }
        match self.input.as_mut().map(|input| input.write(&self.unwritten)) {
            Some(Ok(count)) => _ = self.unwritten.drain(..count),
            Some(Err(error)) if is_passing(&error) => {}
            _ => self.unwritten.clear(),
        }
    }

    pub(crate) fn receive(&mut self, time: Duration) -> ReadResult {
        let (end, mut searched) = (Instant::now() + time, 0);
        loop {
            let newline = self.unread[searched..].iter().position(|&byte| byte == b'\n');
            match newline.map(|place| searched + place) {
                Some(place) if place < LONGEST_LINE => {
                    return ReadResult::Line(text(self.unread.drain(..=place).as_slice()));
                }
                _ if self.unread.len() > LONGEST_LINE => return ReadResult::TooLong,
                _ => searched = self.unread.len(),
            }
            let Some(time) = end.checked_duration_since(Instant::now()) else {
                return ReadResult::Nothing;
            };
            if !self.await_output(time) {
                continue;
            }
            let mut bytes = [0; 4096];
            match self.output.read(&mut bytes) {
                Ok(count @ 1..) => self.unread.extend_from_slice(&bytes[..count]),
                Err(error) if is_passing(&error) => {}
                _ if self.unread.is_empty() => return ReadResult::Closed,
                _ => return ReadResult::Line(text(&std::mem::take(&mut self.unread))),
            }
        }
    }

    /// Writes meanwhile. True if a read will not block.
    fn await_output(&mut self, time: Duration) -> bool {
        let input = self.input.as_ref().filter(|_| !self.unwritten.is_empty());
        let mut watched = vec![PollFd::new(&self.output, PollFlags::IN)];
        watched.extend(input.map(|input| PollFd::new(input, PollFlags::OUT)));
        let polled = poll(&mut watched, Timespec::try_from(time).ok().as_ref());
        let is_ready = polled.is_ok() && !watched[0].revents().is_empty();
        self.write();
        is_ready
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
