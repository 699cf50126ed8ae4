//! Why a bot stops playing at a table.

use std::fmt;

use ggzbot_ggz::WireError;

/// Who removes a player at the wish of a game's module.
const MODULE: &str = "[server]";

pub(super) enum LeaveReason {
    Done,
    /// The server has taken it from the table.
    Unseated {
        reason: String,
        by: Option<String>,
    },
    /// The table has sent it away without a word, as ours do when a seat is somebody else's.
    TurnedAway,
    Deserted,
    GivenUp,
    Idle,
    Unanswered,
    Stuck,
    ChannelClosed,
    ChannelSilent,
    Garbled(WireError),
}

impl LeaveReason {
    pub(super) fn unseated(reason: String, by: Option<String>, has_heard_table: bool) -> Self {
        match by.as_deref() {
            Some(MODULE) if !has_heard_table => Self::TurnedAway,
            _ => Self::Unseated { reason, by },
        }
    }

    /// The player who has removed it.
    pub(super) fn kicker(&self) -> Option<&str> {
        let Self::Unseated { by, .. } = self else { return None };
        by.as_deref().filter(|&by| by != MODULE)
    }

    /// Whether the game may still be there, and only our way to it has failed.
    pub(super) fn is_connection_failure(&self) -> bool {
        match self {
            Self::Unseated { reason, by } => reason == "gameerror" || by.as_deref() == Some(MODULE),
            _ => matches!(self, Self::ChannelClosed | Self::ChannelSilent),
        }
    }

    /// Whether the same table should not be joined again soon.
    pub(super) fn is_table_faulty(&self) -> bool {
        matches!(self, Self::Garbled(_) | Self::Stuck | Self::Idle | Self::Unanswered)
    }
}

impl fmt::Display for LeaveReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done => f.write_str("the last game is played"),
            Self::Unseated { by: Some(owner), .. } => write!(f, "removed by {owner}"),
            Self::Unseated { reason, .. } => write!(f, "the server ended the table ({reason})"),
            Self::TurnedAway => f.write_str("the table keeps that seat for another player"),
            Self::Deserted => f.write_str("a player has gone, and play cannot go on"),
            Self::GivenUp => f.write_str("its host has given the game up"),
            Self::Idle => f.write_str("nothing has happened there for the `idle_time`"),
            Self::Unanswered => f.write_str("nobody has moved or answered"),
            Self::Stuck => f.write_str("the server accepts none of the moves"),
            Self::ChannelClosed => f.write_str("the game's connection was closed"),
            Self::ChannelSilent => f.write_str("the game's connection does not answer"),
            Self::Garbled(error) => error.fmt(f),
        }
    }
}
