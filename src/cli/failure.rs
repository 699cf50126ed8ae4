//! How a command fails, and with which exit status.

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
