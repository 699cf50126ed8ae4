//! What can be wrong with a stream.

use ggzbot_formats::text::Escaped;

/// Bytes that break a protocol so that the connection cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WireError {
    /// The XML is not well formed, for this reason.
    #[error("bad XML: {}", Escaped(.0))]
    BadXml(String),
    /// A message passes this many bytes.
    #[error("a message is longer than {0} bytes")]
    TooLong(usize),
    /// The named part cannot be read.
    #[error("a malformed {0}")]
    Malformed(&'static str),
    /// The server takes no more clients.
    #[error("the server is full")]
    ServerFull,
    /// The server did not hand the connection over to the game.
    #[error("the server refused the game channel")]
    ChannelRefused,
    /// The table plays the game that is named.
    #[error("the table plays another game: {}", Escaped(.0))]
    OtherGame(String),
    /// The table speaks another version.
    #[error("the table speaks version {theirs} of the game's protocol, and ggzbot {ours}")]
    Version {
        /// The table's.
        theirs: u16,
        /// This program's.
        ours: u16,
    },
}
