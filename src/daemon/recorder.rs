//! Writes a capture of one session on a server.

use std::collections::BTreeSet;
use std::fs::{File, Metadata};
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Instant, SystemTime};

use bytesize::ByteSize;
use ggzbot_formats::text::to_json;
use ggzbot_formats::whole_file;
use ggzbot_ggz::capture::{ConnectionEvent, Entry, Header, VERSION};

use crate::lock::lock;

/// What a file counts beside its bytes, so that many short ones fill the folder too.
const FILE_COST: u64 = 4096;

/// The folder of all captures. Nothing in it is ever deleted.
pub(crate) struct RecordFolder {
    folder: PathBuf,
    limit: u64,
    used: AtomicU64,
    /// So that a lasting failure is logged once.
    has_failed: AtomicBool,
}

impl RecordFolder {
    /// The captures that are there already count towards `limit`.
    pub(crate) fn open(folder: PathBuf, limit: u64) -> io::Result<Arc<Self>> {
        std::fs::create_dir_all(&folder)?;
        let files = std::fs::read_dir(&folder)?.flatten();
        let captures =
            files.filter(|entry| entry.path().extension().is_some_and(|end| end == "jsonl"));
        let cost = |file: Metadata| file.len() + FILE_COST;
        let used: u64 = captures.flat_map(|entry| entry.metadata()).map(cost).sum();
        Ok(Arc::new(Self { folder, limit, used: used.into(), has_failed: false.into() }))
    }

    /// Once one claim has failed, so do all later ones.
    fn claim(&self, bytes: u64) -> io::Result<()> {
        let fits = self.used.fetch_add(bytes, Ordering::Relaxed) + bytes <= self.limit;
        let full = || format!("the folder holds the {} of --record-limit", ByteSize(self.limit));
        fits.then_some(()).ok_or_else(|| io::Error::other(full()))
    }

    /// A new file; an existing one is never touched.
    fn create(&self, bot: &str) -> io::Result<(File, PathBuf)> {
        self.claim(FILE_COST)?;
        let name = bot.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let stem = format!("{name}-{}", time.replace(['-', ':'], ""));
        let suffixes = [String::new()].into_iter().chain((2..1000).map(|n| format!("-{n}")));
        let taken = |error: &io::Error| error.kind() == io::ErrorKind::AlreadyExists;
        suffixes
            .map(|suffix| self.folder.join(format!("{stem}{suffix}.jsonl")))
            .map(|path| Ok((whole_file::private().write(true).create_new(true).open(&path)?, path)))
            .find(|created| !created.as_ref().is_err_and(taken))
            .unwrap_or_else(|| Err(io::ErrorKind::AlreadyExists.into()))
    }

    fn log_failure(&self, error: &io::Error) {
        if !self.has_failed.swap(true, Ordering::Relaxed) {
            let folder = self.folder.display();
            tracing::error!("recording in {folder} has stopped, and play goes on: {error}");
        }
    }
}

/// Shared by a bot's connections.
#[derive(Clone)]
pub(super) struct Recorder(Arc<Mutex<Recording>>);

struct Recording {
    folder: Arc<RecordFolder>,
    bot: String,
    start: Instant,
    sink: Sink,
    /// The roles of the connections that the lines so far leave open.
    open: BTreeSet<&'static str>,
}

enum Sink {
    /// The header names the server, so lines wait for its greeting.
    Waiting(Vec<u8>),
    /// With the length of its whole lines.
    Open(File, u64),
    Stopped,
}

fn json_line(value: &impl serde::Serialize) -> Vec<u8> {
    (to_json(value) + "\n").into_bytes()
}

impl Recorder {
    pub(super) fn new(folder: Arc<RecordFolder>, bot: &str) -> Self {
        let (bot, sink, open) = (bot.to_owned(), Sink::Waiting(Vec::new()), BTreeSet::new());
        Self(Arc::new(Mutex::new(Recording { folder, bot, start: Instant::now(), sink, open })))
    }

    /// Creates the file.
    pub(super) fn begin(&self, server: &str, scenario: String) {
        let mut recording = lock(&self.0);
        let Sink::Waiting(lines) = std::mem::replace(&mut recording.sink, Sink::Stopped) else {
            return;
        };
        let header = Header { capture: VERSION, server: server.to_owned(), scenario };
        let begun = recording.folder.create(&recording.bot).and_then(|(file, path)| {
            recording.sink = Sink::Open(file, 0);
            let written = recording.write(&[json_line(&header), lines].concat());
            written.inspect_err(|_| _ = std::fs::remove_file(path))
        });
        match begun {
            Ok(()) => recording.folder.has_failed.store(false, Ordering::Relaxed),
            Err(error) => recording.stop(&error),
        }
    }

    pub(super) fn note(&self, role: &'static str, event: ConnectionEvent) {
        let mut recording = lock(&self.0);
        let is_open = !event.is_last();
        let line = recording.line(role, event);
        match recording.write(&line) {
            Ok(()) if is_open => _ = recording.open.insert(role),
            Ok(()) => _ = recording.open.remove(role),
            Err(error) => recording.stop(&error),
        }
    }
}

impl Recording {
    fn line(&self, role: &str, event: ConnectionEvent) -> Vec<u8> {
        let milliseconds = self.start.elapsed().as_millis() as u64;
        json_line(&Entry { milliseconds, connection: format!("{}/{role}", self.bot), event })
    }

    /// Each line is written at once, so that a killed daemon leaves all that it saw.
    fn write(&mut self, lines: &[u8]) -> io::Result<()> {
        match &mut self.sink {
            Sink::Waiting(waiting) => waiting.extend(lines),
            Sink::Open(file, length) => {
                self.folder.claim(lines.len() as u64)?;
                file.write_all(lines)?;
                *length += lines.len() as u64;
            }
            Sink::Stopped => {}
        }
        Ok(())
    }

    /// Leaves only whole lines, and says that it is cut if there is room for that.
    fn stop(&mut self, error: &io::Error) {
        self.folder.log_failure(error);
        let cut = |role: &&str| self.line(role, ConnectionEvent::Cut(error.to_string()));
        let cuts: Vec<u8> = self.open.iter().flat_map(cut).collect();
        if let Sink::Open(mut file, length) = std::mem::replace(&mut self.sink, Sink::Stopped) {
            let ended = file.seek(io::SeekFrom::Start(length)).and(file.write_all(&cuts));
            let _ = file.set_len(length + ended.map_or(0, |()| cuts.len() as u64));
        }
    }
}
