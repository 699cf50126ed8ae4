//! Model files on disk.

use std::fs::File;
use std::io;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use ggzbot_core::SpecError;
use ggzbot_formats::text::Escaped;

use super::format::{CHECKSUM_BYTES, FormatError, MOST_BYTES, is_of_kind};
use super::{Extensible, Model, unpack};
use crate::Agent;
use crate::net::WideNet;

/// A file that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// It cannot be read.
    #[error("cannot read {}: {}", Escaped(.0.display()), .1)]
    Read(PathBuf, io::Error),
    /// It cannot be written.
    #[error("cannot write {}: {}", Escaped(.0.display()), .1)]
    Write(PathBuf, io::Error),
    /// It is not the model that was asked for.
    #[error("cannot use {}: {}", Escaped(.0.display()), .1)]
    Format(PathBuf, FormatError),
}

impl FileError {
    pub(super) fn is_absence(&self) -> bool {
        matches!(self, Self::Read(_, error) if error.kind() == io::ErrorKind::NotFound)
    }
}

impl From<FileError> for SpecError {
    fn from(error: FileError) -> Self {
        Self(error.to_string())
    }
}

fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)))
        .map_err(|error| FileError::Read(path.into(), error))?;
    let too_large = || FileError::Format(path.into(), FormatError::TooLarge);
    Some(bytes).filter(|bytes| bytes.len() <= MOST_BYTES).ok_or_else(too_large)
}

/// The model, and the command that made it.
pub fn load<M: Model>(path: &Path) -> Result<(M, String), FileError> {
    unpack(&read(path)?).map_err(|error| FileError::Format(path.into(), error))
}

/// A model of one of two kinds.
pub enum Either<A, B> {
    /// The usual kind, which an error names.
    First(A),
    /// The other kind.
    Second(B),
}

/// The model in a file that may be of two kinds.
pub fn load_either<A: Model, B: Model>(path: &Path) -> Result<Either<A, B>, FileError> {
    let bytes = read(path)?;
    let model = match is_of_kind(&bytes, B::KIND) {
        true => unpack(&bytes).map(|(model, _)| Either::Second(model)),
        false => unpack(&bytes).map(|(model, _)| Either::First(model)),
    };
    model.map_err(|error| FileError::Format(path.into(), error))
}

pub(super) fn load_agent<P: Extensible>(path: &Path) -> Result<Agent<P>, FileError> {
    Ok(match load_either(path)? {
        Either::First(agent) => agent,
        Either::Second(policy) => Agent { policy, net: WideNet::default() },
    })
}

/// The bytes of a file, if it is a model of this kind.
pub fn read_of_kind(path: &Path, kind: &str) -> Option<Vec<u8>> {
    read(path).ok().filter(|bytes| is_of_kind(bytes, kind))
}

/// The checksum that a model file ends with, in hexadecimal.
pub fn checksum(path: &Path) -> Option<String> {
    let mut checksum = [0; CHECKSUM_BYTES];
    // Opening a pipe for a second time would wait for ever.
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    file.seek(SeekFrom::End(-(CHECKSUM_BYTES as i64))).ok()?;
    file.read_exact(&mut checksum).ok().map(|()| hex::encode(checksum))
}
