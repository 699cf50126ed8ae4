//! How a command fails, and with which exit status.

use ggzbot_core::SpecError;

use crate::catalog::CatalogError;
use crate::replay::ReplayError;

/// Why a command ends badly.
pub(super) enum Failure {
    /// A job that failed: exit status 1.
    Job(anyhow::Error),
    /// A wrong call or configuration: exit status 2.
    Call(anyhow::Error),
    /// The causes have been shown already.
    Shown(u8),
}

impl Failure {
    pub(super) fn job(error: impl Into<anyhow::Error>) -> Self {
        Self::Job(error.into())
    }

    pub(super) fn call(error: impl Into<anyhow::Error>) -> Self {
        Self::Call(error.into())
    }
}

impl From<CatalogError> for Failure {
    fn from(error: CatalogError) -> Self {
        Self::call(error)
    }
}

impl From<SpecError> for Failure {
    fn from(error: SpecError) -> Self {
        Self::call(error)
    }
}

impl From<ReplayError> for Failure {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::Flaw { .. } | ReplayError::Output(_) => Self::job(error),
            _ => Self::call(error),
        }
    }
}

/// Any error may end a job, with what was being done.
pub(super) trait JobContext<T> {
    fn or_fail(self, doing: &'static str) -> Result<T, Failure>;
}

impl<T, E: Into<anyhow::Error>> JobContext<T> for Result<T, E> {
    fn or_fail(self, doing: &'static str) -> Result<T, Failure> {
        self.map_err(|error| Failure::Job(error.into().context(doing)))
    }
}
