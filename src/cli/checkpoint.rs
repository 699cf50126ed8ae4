//! The file from which `train` goes on after it was cut short.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ggzbot_ai::model;
use ggzbot_ai::training::Checkpoints;
use ggzbot_formats::text::Escaped;
use ggzbot_formats::whole_file::replace;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const VERSION: u32 = 1;
const CHECKSUM_BYTES: usize = 32;

/// The first line, which says what training it belongs to.
#[derive(PartialEq, Serialize, Deserialize)]
struct Header {
    checkpoint: u32,
    release: String,
    command: String,
    /// The checksums of the models that the command reads.
    inputs: Vec<Option<String>>,
}

/// A line of JSON, the trainer's state, and the SHA-256 of both.
pub(super) struct CheckpointFile {
    path: PathBuf,
    header: Header,
    found: Option<Vec<u8>>,
    interval: Duration,
    saved: Instant,
}

impl CheckpointFile {
    /// Fails if the file holds anything but a checkpoint of this training, unless it may `replace` it.
    pub(super) fn open<'a>(
        path: PathBuf,
        command: &str,
        inputs: impl Iterator<Item = &'a Path>,
        interval: Duration,
        may_replace: bool,
    ) -> Result<Self, String> {
        let (release, inputs) =
            (env!("CARGO_PKG_VERSION").into(), inputs.map(model::checksum).collect());
        let header = Header { checkpoint: VERSION, release, command: command.into(), inputs };
        let found = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(format!("it cannot be read: {error}")),
            Ok(bytes) => state_in(&bytes, &header).map(Some),
        };
        let found = found.or_else(|cause| match may_replace {
            true => Ok(None),
            false => {
                Err(format!("cannot go on from {}: {cause}; --force starts anew", path.display()))
            }
        })?;
        Ok(Self { path, header, found, interval, saved: Instant::now() })
    }

    /// For when the model is safe.
    pub(super) fn remove(self) {
        _ = fs::remove_file(self.path);
    }
}

fn state_in(bytes: &[u8], wanted: &Header) -> Result<Vec<u8>, String> {
    let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let header: Header = serde_json::from_slice(line).map_err(|_| "it is no checkpoint")?;
    if header.command != wanted.command {
        return Err(format!("it belongs to `{}`", header.command));
    } else if header.inputs != wanted.inputs {
        return Err("a model that the training reads has changed".to_owned());
    } else if header != *wanted {
        return Err(format!("it needs ggzbot {}", header.release));
    }
    let whole = bytes.split_last_chunk::<CHECKSUM_BYTES>();
    let summed = whole.filter(|(summed, checksum)| Sha256::digest(summed)[..] == checksum[..]);
    let state = summed.and_then(|(summed, _)| summed.get(line.len() + 1..));
    Ok(state.ok_or("it is damaged or cut short")?.to_vec())
}

impl Checkpoints for CheckpointFile {
    fn load(&mut self) -> Option<Vec<u8>> {
        self.found
            .take()
            .inspect(|_| tracing::info!("going on from {}", Escaped(self.path.display())))
    }

    fn is_due(&self) -> bool {
        self.saved.elapsed() >= self.interval
    }

    fn save(&mut self, state: &[u8]) {
        let mut bytes = serde_json::to_vec(&self.header).unwrap_or_default();
        bytes.push(b'\n');
        bytes.extend(state);
        bytes.extend(Sha256::digest(&bytes));
        if let Err(error) = replace(&self.path, &bytes) {
            tracing::warn!("cannot write {}: {error}", Escaped(self.path.display()));
        }
        self.saved = Instant::now();
    }
}
