//! Writes a capture of one visit to a server.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Instant, SystemTime};

use crate::ggz::capture::{Entry, Happened, Header, VERSION};

/// Shared by a bot's connections.
#[derive(Clone)]
pub(super) struct Recorder(Arc<Mutex<Recording>>);

struct Recording {
    folder: PathBuf,
    bot: String,
    start: Instant,
    sink: Sink,
}

enum Sink {
    /// The header names the server, so lines wait for its greeting.
    Waiting(Vec<u8>),
    Open(File),
    Stopped,
}

fn json_line(value: &impl serde::Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).unwrap_or_default();
    line.push(b'\n');
    line
}

impl Recorder {
    pub(super) fn new(folder: &Path, bot: &str) -> Self {
        let (folder, bot, sink) = (folder.to_owned(), bot.to_owned(), Sink::Waiting(Vec::new()));
        Self(Arc::new(Mutex::new(Recording { folder, bot, start: Instant::now(), sink })))
    }

    fn lock(&self) -> MutexGuard<'_, Recording> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Creates the file.
    pub(super) fn begin(&self, server: &str, scenario: String) {
        let mut recording = self.lock();
        let Sink::Waiting(lines) = std::mem::replace(&mut recording.sink, Sink::Stopped) else {
            return;
        };
        match recording.create() {
            Ok(file) => recording.sink = Sink::Open(file),
            Err(error) => recording.stop(&error),
        }
        let header = Header { capture: VERSION, server: server.to_owned(), scenario };
        recording.write(&[json_line(&header), lines].concat());
    }

    pub(super) fn note(&self, role: &str, happened: Happened) {
        let mut recording = self.lock();
        let milliseconds = recording.start.elapsed().as_millis() as u64;
        let connection = format!("{}/{role}", recording.bot);
        recording.write(&json_line(&Entry { milliseconds, connection, happened }));
    }
}

impl Recording {
    /// A new file; an existing one is never touched.
    fn create(&self) -> io::Result<File> {
        let name = self.bot.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let stem = format!("{name}-{}", time.replace(['-', ':'], ""));
        let suffixes = [String::new()].into_iter().chain((2..1000).map(|n| format!("-{n}")));
        let taken = |error: &io::Error| error.kind() == io::ErrorKind::AlreadyExists;
        suffixes
            .map(|suffix| File::create_new(self.folder.join(format!("{stem}{suffix}.jsonl"))))
            .find(|created| !created.as_ref().is_err_and(taken))
            .unwrap_or_else(|| Err(io::ErrorKind::AlreadyExists.into()))
    }

    /// Each line is written at once, so that a killed daemon leaves all that it saw.
    fn write(&mut self, lines: &[u8]) {
        let written = match &mut self.sink {
            Sink::Waiting(waiting) => waiting.write_all(lines),
            Sink::Open(file) => file.write_all(lines),
            Sink::Stopped => Ok(()),
        };
        if let Err(error) = written {
            self.stop(&error);
        }
    }

    fn stop(&mut self, error: &io::Error) {
        let (bot, folder) = (&self.bot, self.folder.display());
        tracing::error!("{bot}: recording in {folder} has stopped, and play goes on: {error}");
        self.sink = Sink::Stopped;
    }
}
