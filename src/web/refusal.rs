//! Why a browser does not get what it has asked for, in words for its user.

use super::limits::{LONGEST_CHAT, MOST_PEOPLE, MOST_TABLES};
use crate::daemon::BotError;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("The page has sent a message that is too long or not understood. Reload it.")]
    BadMessage,
    #[error("The page has sent too many messages at once.")]
    TooFast,
    #[error("This site has as many connections as it takes. Try again later.")]
    TooManySockets,
    #[error(
        "This site has {MOST_PEOPLE} people at its tables, which is its limit. Try again later."
    )]
    TooManyPeople,
    #[error(
        "This site has {MOST_TABLES} tables, which is its limit. Join one, or try again later."
    )]
    TooManyTables,
    #[error("The room has all the tables that it may have. Join one, or try again later.")]
    RoomFull,
    #[error("A name has up to 16 English letters, digits or signs, without spaces, %, & or \\.")]
    BadName,
    #[error("That name is taken on this server. Choose another.")]
    NameTaken,
    #[error("This server does not offer that game.")]
    NoGame,
    #[error("A table cannot have those seats or rules.")]
    BadTable,
    #[error("That table has ended.")]
    NoTable,
    #[error("That table has no free seat.")]
    NoSeat,
    #[error("The tables of this game take no spectators.")]
    NoSpectators,
    #[error("Your seat is no longer kept.")]
    SeatGone,
    #[error("You were removed from the table.")]
    Removed,
    #[error("The game server cannot be reached. Try again later.")]
    Unreachable,
    #[error("The game server does not let you in.")]
    Barred,
    #[error("The site was stopped, and your table with it.")]
    Stopping,
    #[error("There are hints only where all other players are bots.")]
    NoHints,
    #[error("That is not one of your moves.")]
    NoSuchMove,
    #[error("A line of chat has at most {LONGEST_CHAT} characters.")]
    LongChat,
    #[error("That was not said. Wait a moment between lines.")]
    FastChat,
}

impl Refusal {
    /// The error itself is for the operator, since it names the server and the configuration.
    pub(super) fn of(error: &BotError, was_seated: bool) -> Self {
        let is_one_of = |codes: &[&str]| codes.iter().any(|code| error.is_refusal(code));
        match error {
            BotError::NoTable(_) | BotError::RoomClosed if was_seated => Self::SeatGone,
            BotError::NoTable(_) => Self::NoSeat,
            BotError::NoRoom(_) | BotError::RoomClosed => Self::NoGame,
            BotError::Kicked { .. } => Self::Removed,
            BotError::Crowded(_) => Self::RoomFull,
            _ if is_one_of(&["room full"]) => Self::RoomFull,
            _ if is_one_of(&["table full", "no table"]) => Self::NoSeat,
            _ if is_one_of(&["already logged in", "wrong login type", "usr lookup"]) => {
                Self::NameTaken
            }
            _ if is_one_of(&["bad username", "too long"]) => Self::BadName,
            BotError::Refused { .. } | BotError::Full => Self::Barred,
            _ => Self::Unreachable,
        }
    }
}
