//! What can be wrong with a stream.

use ggzbot_formats::text::Escaped;

/// Bytes that break a protocol so that the connection cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WireError {
    #[error("bad XML: {}", Escaped(.0))]
    BadXml(String),
    #[error("a message is longer than {0} bytes")]
    TooLong(usize),
    #[error("a malformed {0}")]
    Malformed(&'static str),
    #[error("the server is full")]
    ServerFull,
    #[error("the server refused the game channel")]
    ChannelRefused,
    #[error("the table plays another game: {}", Escaped(.0))]
    OtherGame(String),
    #[error("the table speaks version {theirs} of the game's protocol, and ggzbot {ours}")]
    Version { theirs: u16, ours: u16 },
}
