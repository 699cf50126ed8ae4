//! The protocol's limits and fixed texts.

pub const VERSION: u32 = 10;
pub const DEFAULT_PORT: u16 = 5688;
pub const LONGEST_NAME: usize = 16;
/// The most bytes that a server takes without a whole tag among them.
pub const CHAT_LENGTH: usize = 512;

/// How each side begins its document.
pub const OPENING: &str = "<?xml version='1.0' encoding='UTF-8'?>\n<SESSION>\n";
/// How a client ends its document. A newline after it could reach the game as data.
pub const CLIENT_CLOSING: &str = "</SESSION>";
pub const SERVER_CLOSING: &str = "</SESSION>\n";
