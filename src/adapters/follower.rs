//! A client side that listens to a recording, with the game's types hidden.

use std::sync::Arc;

use ggzbot_core::Game;
use ggzbot_core::records::report::{GameReport, TranscriptBuilder};
use ggzbot_core::records::{GameLog, LogEntry};
use ggzbot_ggz::WireError;

use super::client::{ClientSide, GameStream, Notice};

/// Why a recorded game cannot be followed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FollowError {
    #[error(transparent)]
    Wire(#[from] WireError),
    #[error("{0}")]
    Disagreement(String),
}

/// Follows one client's game connections.
pub(crate) trait Follower {
    fn receive(&mut self, bytes: &[u8]) -> Result<(), FollowError>;
    fn receive_recorded(&mut self, bytes: &[u8]) -> Result<(), FollowError>;
    fn stream(&mut self) -> &mut dyn GameStream;
    /// The games so far; the last may be unfinished.
    fn finish(self: Box<Self>) -> Vec<GameReport>;
}

pub(crate) struct GameFollower<G: Game> {
    client: Box<dyn ClientSide<G>>,
    builder: TranscriptBuilder<G>,
    logs: Vec<GameLog<G>>,
}

impl<G: Game> GameFollower<G> {
    pub(crate) fn new(client: Box<dyn ClientSide<G>>, builder: TranscriptBuilder<G>) -> Self {
        Self { client, builder, logs: Vec::new() }
    }

    fn log(&mut self, notice: &Notice<G>) {
        if let Notice::Began(view) = notice {
            self.logs.push(GameLog::of_seat(view.clone()));
        }
        self.logs.last_mut().into_iter().for_each(|log| notice.add_to(log));
    }

    fn drain_notices(&mut self, fed: Result<(), WireError>) -> Result<(), FollowError> {
        while let Some(notice) = self.client.state().notices.pop_front() {
            self.log(&notice);
            match notice {
                Notice::Began(view) => self.builder.begin(view),
                Notice::CountedFrom(first) => self.builder.count_from(first),
                Notice::Observed(event, view) => self.builder.observe(event, &view),
                Notice::Turn { view, legal } => self.builder.turn(view, legal),
                Notice::Answered(action) => self.builder.answered(&action),
                Notice::Over(_, outcome) => self.builder.end(outcome),
                Notice::Disagreement(problem) => return Err(FollowError::Disagreement(problem)),
                _ => {}
            }
        }
        Ok(fed?)
    }
}

impl<G: Game> Follower for GameFollower<G> {
    fn receive(&mut self, bytes: &[u8]) -> Result<(), FollowError> {
        let fed = self.client.receive(bytes);
        self.drain_notices(fed)
    }

    fn receive_recorded(&mut self, bytes: &[u8]) -> Result<(), FollowError> {
        let fed = self.client.receive_recorded(bytes);
        self.drain_notices(fed)
    }

    fn stream(&mut self) -> &mut dyn GameStream {
        &mut *self.client
    }

    fn finish(self: Box<Self>) -> Vec<GameReport> {
        // Only a game with an event has a report.
        let is_event = |entry: &LogEntry<G>| matches!(entry, LogEntry::Event(..));
        let logs = self.logs.into_iter().filter(|log| log.entries.iter().any(is_event));
        let with_log = |(report, log)| GameReport { log: Some(Arc::new(log) as _), ..report };
        self.builder.finish().into_iter().zip(logs).map(with_log).collect()
    }
}
