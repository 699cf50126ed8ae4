//! A connection to the server, recorded if that was asked for.

use std::io;
use std::time::Duration;

use ggzbot_ggz::capture::{ConnectionEvent, Direction, Redactor, Side};

use super::agent::Agent;
use super::error::{BotError, Result};
use super::recorder::Recorder;
use crate::runtime::link::Link;

const CONNECT_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Control,
    Game,
}

pub(super) struct Connection {
    link: Link,
    purpose: Purpose,
    /// Taken when the close has been recorded.
    recorder: Option<Recorder>,
    redactors: [Redactor; 2],
}

impl Connection {
    pub(super) async fn open(
        agent: &Agent,
        purpose: Purpose,
        recorder: Option<Recorder>,
    ) -> Result<Self> {
        let link =
            tokio::time::timeout(CONNECT_TIME, (agent.shared.settings.dial)(&agent.address)).await;
        let link = (link.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into())))
            .map_err(|cause| BotError::Unreachable { address: agent.address.clone(), cause })?;
        let connection = Self { link, purpose, recorder, redactors: Default::default() };
        connection.note(ConnectionEvent::Open);
        Ok(connection)
    }

    pub(super) fn send(&mut self, bytes: &[u8]) {
        self.note_data(Direction::ToServer, bytes);
        self.link.send(bytes);
    }

    /// Can be cancelled without loss.
    pub(super) async fn receive(&mut self) -> io::Result<Vec<u8>> {
        let received = self.link.receive().await;
        match &received {
            Ok(bytes) => self.note_data(Direction::ToClient, bytes),
            Err(_) => self.note_close(Side::Server),
        }
        received
    }

    fn note(&self, event: ConnectionEvent) {
        if let Some(recorder) = &self.recorder {
            recorder.note(if self.purpose == Purpose::Game { "game" } else { "control" }, event);
        }
    }

    fn note_data(&mut self, direction: Direction, bytes: &[u8]) {
        let bytes = match self.purpose {
            _ if self.recorder.is_none() => return,
            Purpose::Control => self.redactors[direction as usize].filter(bytes),
            Purpose::Game => bytes.to_vec(),
        };
        if !bytes.is_empty() {
            self.note(ConnectionEvent::Data(direction, bytes));
        }
    }

    fn note_close(&mut self, by: Side) {
        self.note(ConnectionEvent::Close(by));
        self.recorder = None;
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.note_close(Side::Client);
    }
}
