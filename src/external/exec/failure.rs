//! What a bot can do wrong, in words for its author.

use std::fmt;
use std::sync::Arc;

use crate::external::program::{CommandLine, ProcessError, StderrTail};

/// Each completes the sentence "the bot ...".
#[derive(Debug, thiserror::Error)]
pub(crate) enum Violation {
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error("did not answer `hello`")]
    NoGreeting,
    #[error("wrote `{0:.80}`, which is not JSON")]
    NotJson(String),
    #[error("wrote `{line:.80}` in place of {form} ({cause:.100})")]
    Malformed { line: String, cause: String, form: &'static str },
    #[error("speaks version {theirs} of the protocol, and ggzbot {ours}")]
    Version { theirs: u64, ours: u64 },
    #[error("plays only {0:.80}")]
    OtherGames(String),
    #[error("answered question {given} when {wanted} was asked")]
    OtherQuestion { given: u64, wanted: u64 },
    #[error("chose `{text:.60}`, which is not among the legal actions [{legal:.200}]")]
    Illegal { text: String, legal: String },
    #[error("wrote `{0:.80}` when nothing was asked")]
    Unasked(String),
    #[error("did not exit at the end of its input")]
    DidNotExit,
    #[error("is in no game")]
    NotBegun,
}

impl Violation {
    pub(super) fn is_timeout(&self) -> bool {
        matches!(self, Self::NoGreeting | Self::Process(ProcessError::TimedOut))
    }

    /// The usual cure.
    pub(crate) fn advice(&self) -> Option<&'static str> {
        Some(match self {
            _ if self.is_timeout() => "End each answer with a newline, and flush standard output.",
            Self::Process(ProcessError::NotStarted(_)) => {
                "No shell reads the command. Name the interpreter, as in `python3 bot.py`."
            }
            Self::Process(ProcessError::Ended(status)) if status.success() => {
                "A bot reads on until its input ends, over many games."
            }
            Self::NotJson(_) => {
                "Standard output takes one line of JSON for each answer. Print all else to \
                 standard error."
            }
            Self::Malformed { .. } | Self::OtherQuestion { .. } | Self::Unasked(_) => {
                "Answer `hello` once, each `decide` once and with its `id`, and no other message."
            }
            Self::Illegal { .. } => "Give one of the strings in `legal`.",
            _ => return None,
        })
    }
}

/// One failure may be the cause of many lost decisions.
pub(super) type Failure = Arc<BotFailure>;

/// A violation with its circumstances.
#[derive(Debug)]
pub(crate) struct BotFailure {
    pub command: CommandLine,
    pub violation: Violation,
    /// The lines that the bot was sent last.
    pub sent: String,
    pub stderr_tail: StderrTail,
}

impl BotFailure {
    /// Whether the bot failed at its first question, as one that is written for another game does.
    pub(crate) fn may_be_of_another_game(&self) -> bool {
        use Violation::{Illegal, Process};
        matches!(self.violation, Process(ProcessError::Ended(_)) | Illegal { .. })
            && self.sent.contains(r#""type":"decide","id":1,"#)
    }
}

impl fmt::Display for BotFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { command, violation, stderr_tail, .. } = self;
        match f.alternate() {
            true => write!(f, "`{command:#.80}` {violation}{stderr_tail}"),
            false => write!(f, "`{command:.80}` {violation}{stderr_tail}"),
        }
    }
}
