//! The protocol's limits and fixed texts.

/// The version of the control protocol.
pub const VERSION: u32 = 10;
/// Where a server listens unless it is told otherwise.
pub const DEFAULT_PORT: u16 = 5688;
/// The most bytes of a login name.
pub const LONGEST_NAME: usize = 16;
/// The most bytes that a server takes without a whole tag among them.
pub const CHAT_LENGTH: usize = 512;

/// How each side begins its document.
pub const OPENING: &str = "<?xml version='1.0' encoding='UTF-8'?>\n<SESSION>\n";
/// How a client ends its document. A newline after it could reach the game as data.
pub const CLIENT_CLOSING: &str = "</SESSION>";
/// How a server ends its document.
pub const SERVER_CLOSING: &str = "</SESSION>\n";
