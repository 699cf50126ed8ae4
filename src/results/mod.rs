//! How the bots did on servers, kept in SQLite. `protocols/results.md` describes the file.

mod store;
mod summary;

use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use ggzbot_core::Verdict;

use crate::lock::lock;
pub(crate) use store::{Store, StoreError};
pub(crate) use summary::{Grid, Summary};

pub(crate) const WEEK: Duration = Duration::from_secs(7 * 24 * 3600);
/// How many games may wait for a disk that is full or a file that is locked.
const BACKLOG: usize = 65_536;
/// Games that end within this time of a write share the next one.
const WRITE_PAUSE: Duration = Duration::from_secs(1);
/// How often the summary is brought up to date when no game ends.
const REFRESH: Duration = Duration::from_secs(60);

/// One bot's game.
pub(crate) struct Played {
    pub bot: String,
    pub game: &'static str,
    pub strategy: String,
    /// Everyone else at the table, but for a partner who is one in every game.
    pub opponents: Vec<String>,
    /// Whether any player was neither one of our bots nor the server's.
    pub has_people: bool,
    /// `None` for a game that was abandoned.
    pub verdict: Option<Verdict>,
    pub points: i32,
}

type Timed = (SystemTime, Played);

/// Hands games to a [`Writer`], and never waits.
pub(crate) struct Sender(SyncSender<Timed>);

impl Sender {
    pub(crate) fn send(&self, played: Played) {
        // The writer has said why it is behind.
        _ = self.0.try_send((SystemTime::now(), played));
    }
}

/// The summary of the last seven days, as the writer has last made it.
#[derive(Clone, Default)]
pub(crate) struct LastWeek(Arc<Mutex<Option<Arc<Summary>>>>);

impl LastWeek {
    pub(crate) fn get(&self) -> Option<Arc<Summary>> {
        lock(&self.0).clone()
    }

    fn refresh(&self, store: &Store) {
        if let Ok(summary) = store.summary(SystemTime::now() - WEEK) {
            *lock(&self.0) = Some(Arc::new(summary));
        }
    }
}

/// The thread that writes. It ends after its [`Sender`].
pub(crate) struct Writer(JoinHandle<Result<(), StoreError>>);

impl Writer {
    pub(crate) fn start(store: Store, last_week: Option<LastWeek>) -> (Self, Sender) {
        let (sender, games) = mpsc::sync_channel(BACKLOG);
        (Self(std::thread::spawn(move || write(store, &games, last_week.as_ref()))), Sender(sender))
    }

    /// Fails if some games could not be written.
    pub(crate) fn finish(self) -> Result<(), StoreError> {
        self.0.join().unwrap_or(Ok(()))
    }
}

fn write(
    mut store: Store,
    games: &Receiver<Timed>,
    last_week: Option<&LastWeek>,
) -> Result<(), StoreError> {
    let (mut waiting, mut has_failed, mut is_open) = (Vec::new(), false, true);
    loop {
        let start = Instant::now();
        let written = if waiting.is_empty() { Ok(()) } else { store.add(&waiting) };
        match &written {
            Ok(()) => waiting.clear(),
            Err(_) if has_failed => {}
            Err(error) => tracing::error!("{error}; play goes on, and the results wait"),
        }
        has_failed = written.is_err();
        if !is_open {
            return written;
        }
        last_week.inspect(|last_week| last_week.refresh(&store));
        // A large file takes a tenth of a processor at most.
        let earliest = Instant::now() + WRITE_PAUSE.max(start.elapsed() * 10);
        while is_open {
            let due = if waiting.is_empty() { earliest + REFRESH } else { earliest };
            let Some(time) = due.checked_duration_since(Instant::now()) else { break };
            match games.recv_timeout(time) {
                Ok(game) if waiting.len() < BACKLOG => waiting.push(game),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => is_open = false,
            }
        }
    }
}
