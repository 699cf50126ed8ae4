//! Writes a file whole or not at all.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::NamedTempFile;

/// Says whether [`replace`] could work, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    temporary(&resolve(path), File::options()).map(drop)
}

/// Gives the file these contents. A reader, or a crash, finds either them or the old ones.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(File::options(), path, bytes)
}

/// Options that create a file which only its owner can read.
pub fn private() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Like [`replace`]. `options` give the permissions of a file that is new.
pub fn replace_with(options: OpenOptions, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut replacement = Replacement::begin(options, path)?;
    replacement.file().write_all(bytes)?;
    replacement.commit(path).map(drop)
}

/// The new contents of a file, while they are written. If it is dropped, nothing has changed.
pub struct Replacement(NamedTempFile);

impl Replacement {
    /// `options` give the permissions of a file that is new.
    pub fn begin(options: OpenOptions, path: &Path) -> io::Result<Self> {
        temporary(&resolve(path), options).map(Self)
    }

    /// Where the contents go.
    pub fn file(&mut self) -> &mut File {
        self.0.as_file_mut()
    }

    /// Puts them in the place of `path`, or of another file in its folder.
    pub fn commit(self, path: &Path) -> io::Result<File> {
        self.0.as_file().sync_all()?;
        self.0.persist(resolve(path)).map_err(|failure| failure.error)
    }
}

/// Keeps other writers of the file waiting until the result is dropped. The folder is locked,
/// since the file itself gets replaced. `None` where the file system has no such lock.
pub fn lock(path: &Path) -> Option<File> {
    File::open(folder(&resolve(path))).ok().filter(|folder| folder.lock().is_ok())
}

/// Says that a file is in use. It is a file of its own, since the other one gets replaced.
pub struct LockFile {
    path: PathBuf,
    _file: File,
}

impl LockFile {
    /// Fails with `WouldBlock` while another process holds it.
    pub fn beside(path: &Path) -> io::Result<Self> {
        let mut path = resolve(path).into_os_string();
        path.push(".lock");
        loop {
            let file = File::options().append(true).create(true).open(&path)?;
            file.try_lock()?;
            // Its last holder may have removed it after we had opened it.
            if is_linked(&file)? {
                return Ok(Self { path: path.into(), _file: file });
            }
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        if cfg!(unix) {
            _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(unix)]
fn is_linked(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) > 0)
}

#[cfg(not(unix))]
fn is_linked(_: &File) -> io::Result<bool> {
    Ok(true)
}

/// Follows links, so that they stay links.
pub fn resolve(path: &Path) -> PathBuf {
    let to_new_file = || fs::read_link(path).map(|target| folder(path).join(target));
    fs::canonicalize(path).unwrap_or_else(|_| {
        let new = to_new_file().unwrap_or_else(|_| path.into());
        let name = new.file_name().filter(|_| !names_folder(&new));
        let place = fs::canonicalize(folder(&new)).ok().zip(name);
        place.map_or(new.clone(), |(folder, name)| folder.join(name))
    })
}

fn names_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A new file beside the target, with its permissions or else the usual ones.
fn temporary(target: &Path, mut options: OpenOptions) -> io::Result<NamedTempFile> {
    let old = fs::metadata(target).ok();
    if names_folder(target) || old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a plain file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    if !folder(target).is_dir() {
        return Err(io::Error::other("it is not in a folder that exists"));
    }
    let create = |path: &Path| options.write(true).create_new(true).open(path);
    let temporary = tempfile::Builder::new().prefix(".ggzbot-").make_in(folder(target), create)?;
    old.map_or(Ok(()), |old| temporary.as_file().set_permissions(old.permissions()))?;
    Ok(temporary)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn replacing_keeps_links_and_permissions_and_spares_devices() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [link, file, socket] = ["link", "file", "socket"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        replace(&link, b"old").unwrap();
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        replace(&link, b"new").unwrap();
        assert!(link.is_symlink() && std::fs::read(&file).unwrap() == b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o444)).unwrap();
        assert!(replace(&link, b"newer").is_err());
        let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
        assert!(replace(&socket, b"new").is_err() && check_writable(folder.path()).is_err());
    }
}
