//! Model files on disk. A file is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::format::{CHECKSUM_BYTES, FormatError, MOST_BYTES};
use super::{Model, unpack};
use crate::game::SpecError;
use crate::game::text::Inert;

/// A file that cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("cannot read {}: {}", Inert(.0.display()), .1)]
    Read(PathBuf, io::Error),
    #[error("cannot write {}: {}", Inert(.0.display()), .1)]
    Write(PathBuf, io::Error),
    #[error("cannot use {}: {}", Inert(.0.display()), .1)]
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

/// The model, and the command that made it.
pub(crate) fn load<M: Model>(path: &Path) -> Result<(M, String), FileError> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)))
        .map_err(|error| FileError::Read(path.into(), error))?;
    let model = if bytes.len() > MOST_BYTES { Err(FormatError::TooLarge) } else { unpack(&bytes) };
    model.map_err(|error| FileError::Format(path.into(), error))
}

/// The checksum that a model file ends with, in hexadecimal.
pub(crate) fn checksum(path: &Path) -> Option<String> {
    let mut checksum = [0; CHECKSUM_BYTES];
    // Opening a pipe for a second time would wait for ever.
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    file.seek(SeekFrom::End(-(CHECKSUM_BYTES as i64))).ok()?;
    file.read_exact(&mut checksum).ok().map(|()| hex::encode(checksum))
}

/// Says whether [`replace`] could work, and changes nothing.
pub(crate) fn check_writable(path: &Path) -> Result<(), FileError> {
    draft(&resolve(path)).map(drop).map_err(|error| FileError::Write(path.into(), error))
}

/// Gives the file these contents. A reader, or a crash, finds either them or the old ones.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let target = resolve(path);
    let write = || {
        let mut draft = draft(&target)?;
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| FileError::Write(path.into(), error))
}

/// Keeps other writers of the file waiting until the result is dropped. The folder is locked,
/// since the file itself gets replaced. `None` where the file system has no such lock.
pub(super) fn lock(path: &Path) -> Option<File> {
    File::open(folder(&resolve(path))).ok().filter(|folder| folder.lock().is_ok())
}

/// Follows links, so that they stay links.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let to_new_file = || fs::read_link(path).map(|target| folder(path).join(target));
    let resolved = fs::canonicalize(path).or_else(|_| to_new_file());
    resolved.or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A new file beside the target, with its permissions or else the usual ones.
fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let old = fs::metadata(target).ok();
    let names_folder = target.to_string_lossy().ends_with(std::path::is_separator);
    if names_folder || old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a plain file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let create = |path: &Path| File::create_new(path);
    let draft = tempfile::Builder::new().prefix(".ggzbot-").make_in(folder(target), create)?;
    old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    Ok(draft)
}
