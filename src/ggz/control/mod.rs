//! GGZ's XML control protocol, version 10. `protocols/control.md` describes it.

mod channel;
mod lobby;
mod model;
mod reply;
mod request;
mod xml;

pub(crate) use channel::Channel;
pub(crate) use lobby::{KnownTable, Lobby};
pub(crate) use model::{BadName, GameType, Member, Occupant, Room, Status, TableInfo, check_name};
pub(crate) use reply::{Greeting, List, Reply};
pub(crate) use request::{LoginKind, Password, Request};
pub(crate) use xml::{Element, Piece, XmlStream};

pub(crate) const VERSION: u32 = 10;
pub(crate) const DEFAULT_PORT: u16 = 5688;
pub(crate) const LONGEST_NAME: usize = 16;
/// The most bytes that a server takes without a whole tag among them.
pub(crate) const CHAT_LENGTH: usize = 512;

/// How each side begins its document.
pub(crate) const OPENING: &str = "<?xml version='1.0' encoding='UTF-8'?>\n<SESSION>\n";
/// How a client ends its document. A newline after it could reach the game as data.
pub(crate) const CLIENT_CLOSING: &str = "</SESSION>";
pub(crate) const SERVER_CLOSING: &str = "</SESSION>\n";
