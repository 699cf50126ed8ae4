//! GGZ's XML control protocol, version 10. `protocols/control.md` describes it.

mod channel;
mod constants;
mod lobby;
mod model;
mod reply;
mod request;
mod xml;

pub use channel::Channel;
pub use constants::{
    CHAT_LENGTH, CLIENT_CLOSING, DEFAULT_PORT, LONGEST_NAME, OPENING, SERVER_CLOSING, VERSION,
};
pub use lobby::{KnownTable, Lobby, Vacancy};
pub use model::{BadName, GameType, Member, Occupant, Room, Status, TableInfo, check_name};
pub use reply::{Greeting, List, Reply};
pub use request::{LoginKind, Password, Request};
pub use xml::{Element, Piece, XmlStream};
