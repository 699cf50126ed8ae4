//! Why a file cannot be followed.

use std::io;

use ggzbot_formats::text::Escaped;
use ggzbot_formats::text_file::Lines;

use crate::catalog::CatalogError;

pub(super) type Result<T = (), E = ReplayError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayError {
    #[error("cannot read it: {0}")]
    Unreadable(io::Error),
    /// The selection names something that the file does not have.
    #[error("{}", Escaped(.0))]
    NotThere(String),
    #[error(transparent)]
    Catalog(#[from] CatalogError),
    /// The file is damaged or breaks the rules.
    #[error("{}{}", .line.map(|line| format!("line {line}: ")).unwrap_or_default(), Escaped(.cause))]
    Flaw { line: Option<usize>, cause: String },
    #[error("cannot write the results: {0}")]
    Output(#[from] io::Error),
}

/// A flaw whose line is filled in by [`ReplayError::at`].
pub(super) fn flaw(cause: impl ToString) -> ReplayError {
    ReplayError::Flaw { line: Some(1), cause: cause.to_string() }
}

impl ReplayError {
    pub(super) fn at(self, lines: &Lines) -> Self {
        match self {
            Self::Flaw { cause, .. } => Self::Flaw { line: Some(lines.number().max(1)), cause },
            other => other,
        }
    }
}

pub(super) fn no_game(number: u64) -> ReplayError {
    ReplayError::NotThere(format!("it has no game {number}"))
}
