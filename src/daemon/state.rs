//! The file that lets bots find their seats after the daemon's own restart.
//! `protocols/state-file.md` describes it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ggzbot_formats::text::Escaped;
use ggzbot_formats::whole_file::LockFile;
use ggzbot_formats::{text_file, whole_file};
use serde::{Deserialize, Serialize};

use super::seat_claim::SeatClaims;
use super::status_board::StatusBoard;

const VERSION: u32 = 1;
const SIZE_LIMIT: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
struct State<P> {
    state: u32,
    #[serde(rename = "posts")]
    seat_claims: P,
}

pub(super) fn parse(bytes: &[u8]) -> io::Result<SeatClaims> {
    if bytes.trim_ascii().is_empty() {
        return Ok(SeatClaims::new());
    }
    match serde_json::from_slice::<State<serde::de::IgnoredAny>>(bytes)?.state {
        VERSION => Ok(serde_json::from_slice::<State<SeatClaims>>(bytes)?.seat_claims),
        other => Err(io::Error::other(format!("it has version {other}; ggzbot reads {VERSION}"))),
    }
}

pub(crate) struct StateFile {
    path: PathBuf,
    /// What it holds.
    pub(super) seat_claims: SeatClaims,
    has_failed: bool,
    _lock: Option<LockFile>,
}

#[derive(Debug, thiserror::Error)]
#[error("another ggzbot keeps its seats in {}", Escaped(.0.display()))]
pub(crate) struct InUse(PathBuf);

impl StateFile {
    /// `None` if another file is in its place. That is left as it is, and the bots play on.
    pub(crate) fn open(path: PathBuf) -> Result<Option<Self>, InUse> {
        let is_device = path.exists() && !path.is_file();
        let _lock = match (!is_device).then(|| LockFile::beside(&path)).transpose() {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Err(InUse(path)),
            // Where no lock can be made, the state cannot be written either, which is reported.
            lock => lock.ok().flatten(),
        };
        match text_file::read(&path, SIZE_LIMIT).and_then(|text| parse(text.as_bytes())) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                let (path, error) = (path.display(), Escaped(error));
                tracing::error!(
                    "{path} is no state file, so no seat is kept until it is removed: {error}"
                );
                Ok(None)
            }
            read => {
                let seat_claims = read.unwrap_or_default();
                Ok(Some(Self { path, seat_claims, has_failed: false, _lock }))
            }
        }
    }

    /// Writes the status board's seat claims whenever they change, and a last time once it is
    /// closed.
    pub(super) async fn keep_up(mut self, board: Arc<StatusBoard>) {
        loop {
            let is_open = board.seat_claims_changed().await;
            let (path, seat_claims) = (self.path.clone(), board.seat_claims());
            if seat_claims != self.seat_claims {
                self.seat_claims.clone_from(&seat_claims);
                let written = tokio::task::spawn_blocking(move || write(&path, &seat_claims)).await;
                let error = written.ok().and_then(Result::err);
                if let (false, Some(error)) = (self.has_failed, &error) {
                    let path = self.path.display();
                    tracing::warn!(
                        "cannot write {path}, so a restart would lose the seats: {error}"
                    );
                }
                self.has_failed = error.is_some();
            }
            if !is_open {
                return;
            }
        }
    }
}

/// With no seat claim there is no file.
fn write(path: &Path, seat_claims: &SeatClaims) -> io::Result<()> {
    if seat_claims.is_empty() {
        let is_gone = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
        return std::fs::remove_file(path)
            .or_else(|error| if is_gone(&error) { Ok(()) } else { Err(error) });
    }
    let text = serde_json::to_string_pretty(&State { state: VERSION, seat_claims })? + "\n";
    whole_file::replace(path, text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_is_written_back_and_a_foreign_file_is_not_touched() {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/state");
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        for name in ["v1-in-game.json", "v1.json"] {
            let sample = std::fs::read(samples.join(name)).unwrap();
            write(&path, &parse(&sample).unwrap()).unwrap();
            assert_eq!(std::fs::read(&path).unwrap(), sample);
        }
        let opened = StateFile::open(path.clone()).unwrap().unwrap();
        assert!(opened.seat_claims.len() == 1 && StateFile::open(path.clone()).is_err());
        drop(opened);
        assert_eq!(parse(b"\n").unwrap(), SeatClaims::new());
        for foreign in ["{\"state\":2,\"posts\":{}}", "server = 'embedded'"] {
            std::fs::write(&path, foreign).unwrap();
            assert!(StateFile::open(path.clone()).unwrap().is_none());
        }
    }
}
