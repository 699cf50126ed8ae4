//! Why a match cannot be started or finished.

use std::io;

use ggzbot_core::RefereeError;
use ggzbot_formats::text::Escaped;

use crate::match_file::ReadError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("it was made with other settings ({}), and is left as it is; another --out starts a new match", Escaped(.0))]
    OtherSettings(String),
    #[error(
        "its games were played by {}, so it is left as it is; `ggzbot report` shows its result, \
         and another --out starts a new match",
        Escaped(.0)
    )]
    Changed(String),
    #[error("{} has changed during the match, so its later games do not count", Escaped(.0))]
    Edited(String),
    #[error("cannot use it: {0}")]
    Open(io::Error),
    #[error("cannot write to it: {0}")]
    Write(io::Error),
    #[error("game {game}: {cause}")]
    Game { game: u64, cause: RefereeError },
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}
