//! Writes lines from a thread of their own, so that a reader who pauses holds nothing else up.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How many lines may wait. Later ones are dropped and counted.
const BACKLOG: usize = 65_536;

#[derive(Clone)]
pub(super) struct Spool {
    lines: SyncSender<Vec<u8>>,
    tally: Arc<Tally>,
}

#[derive(Default)]
struct Tally {
    waiting: AtomicUsize,
    dropped: AtomicUsize,
    error: OnceLock<io::Error>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SpoolError {
    #[error("{0}")]
    Failed(String),
    #[error("{0} lines were dropped, since nobody read them")]
    Unread(usize),
}

impl Spool {
    /// `on_error` is told of the first failure. A reader that has left, as `head` does, is none.
    pub(super) fn start(mut out: impl Write + Send + 'static, on_error: fn()) -> Self {
        let ((lines, waiting), tally) = (sync_channel::<Vec<u8>>(BACKLOG), Arc::<Tally>::default());
        let own = tally.clone();
        std::thread::spawn(move || {
            for line in waiting {
                let error = out.write_all(&line).err();
                let error = error.filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
                if error.is_some_and(|error| own.error.set(error).is_ok()) {
                    on_error();
                }
                own.waiting.fetch_sub(1, Ordering::SeqCst);
            }
        });
        Self { lines, tally }
    }

    pub(super) fn add(&self, line: impl Into<Vec<u8>>) {
        self.tally.waiting.fetch_add(1, Ordering::SeqCst);
        if self.lines.try_send(line.into()).is_err() {
            self.tally.waiting.fetch_sub(1, Ordering::SeqCst);
            self.tally.dropped.fetch_add(1, Ordering::SeqCst);
        }
    }

    /// Waits until every line is out, or for `limit` if there is one.
    pub(super) fn drain(&self, limit: Option<Duration>) -> Result<(), SpoolError> {
        let (start, Tally { waiting, dropped, error }) = (Instant::now(), &*self.tally);
        while waiting.load(Ordering::SeqCst) > 0
            && limit.is_none_or(|limit| start.elapsed() < limit)
        {
            std::thread::sleep(Duration::from_millis(2));
        }
        match (error.get(), waiting.load(Ordering::SeqCst) + dropped.load(Ordering::SeqCst)) {
            (Some(error), _) => Err(SpoolError::Failed(error.to_string())),
            (None, 0) => Ok(()),
            (None, count) => Err(SpoolError::Unread(count)),
        }
    }
}

/// Each write is one line.
impl Write for &Spool {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.add(line);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
