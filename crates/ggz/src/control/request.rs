//! What a client says.

use std::fmt;

use super::{Element, TableInfo};

/// A password. It has no `Display`, and its `Debug` shows nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Password(String);

impl Password {
    /// Registration keeps no more bytes than this, though a login compares all.
    pub const LONGEST: usize = 16;

    /// Takes the text as it is.
    pub fn new(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// One that cannot be guessed.
    pub fn random() -> Self {
        Self(format!("{:032x}", rand::random::<u128>()))
    }

    pub(super) fn element(&self) -> Element {
        Element::new("PASSWORD").with_text(&self.0)
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

/// How a client logs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoginKind {
    /// With no account.
    Guest,
    /// With an account's password.
    Normal,
    /// Registers the name.
    First,
}

impl LoginKind {
    fn word(self) -> &'static str {
        match self {
            Self::Guest => "guest",
            Self::Normal => "normal",
            Self::First => "first",
        }
    }
}

/// A message of a client. Keywords such as a list's `kind` are in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Logs in. A connection has one try.
    Login {
        /// `None` for a kind that is not known.
        kind: Option<LoginKind>,
        /// The login name.
        name: String,
        /// `None` for a guest.
        password: Option<Password>,
        /// A secret that each of the player's channels must show. Only our server knows this.
        key: Option<Password>,
    },
    /// Makes this connection a player's game channel.
    Channel {
        /// The player.
        name: String,
        /// The key of that player's login.
        key: Option<Password>,
    },
    /// Asks for a list.
    List {
        /// `game`, `room`, `player` or `table`.
        kind: String,
    },
    /// Goes to a room.
    Enter {
        /// The room's id.
        room: Option<u32>,
    },
    /// A line of chat.
    Chat {
        /// Such as `normal`, `table` or `private`.
        kind: String,
        /// The recipient of a private line.
        to: Option<String>,
        /// What is said.
        text: String,
    },
    /// Opens a table, and sits down at it.
    Launch(TableInfo),
    /// Goes to a table.
    Join {
        /// The table's id.
        table: Option<u32>,
        /// `None` leaves the choice to the server.
        seat: Option<u32>,
        /// Whether it only watches.
        spectator: bool,
    },
    /// Leaves the table.
    Leave,
    /// Takes another place at the same table.
    Reseat {
        /// `sit`, `stand` or `move`.
        action: String,
        /// The seat to take.
        seat: Option<u32>,
    },
    /// Changes a table.
    UpdateTable {
        /// `desc`, `seat` or `boot`.
        action: String,
        /// The room that it concerns.
        room: Option<u32>,
        /// The table's id, and what changes.
        table: TableInfo,
    },
    /// Asks for a [`Reply::Pong`](super::Reply::Pong).
    Ping {
        /// What the answer repeats.
        id: Option<String>,
    },
    /// Answers a [`Reply::Ping`](super::Reply::Ping).
    Pong,
    /// Asks for the message of the day.
    Motd,
    /// Asks about the players of the table.
    Info,
    /// An element of this name, which we do not act on.
    Other(String),
}

impl Request {
    /// Never fails: an element that is not understood is `Other`.
    pub fn read(element: &Element) -> Self {
        let table = || element.child("TABLE").map(TableInfo::read).unwrap_or_default();
        let optional = |key| element.get(key).map(str::to_owned);
        let key = || optional("KEY").map(Password);
        match element.name.as_str() {
            "LOGIN" => Self::Login {
                kind: [LoginKind::Guest, LoginKind::Normal, LoginKind::First]
                    .into_iter()
                    .find(|kind| kind.word() == element.word("TYPE")),
                name: element.child_text("NAME").unwrap_or_default(),
                password: element.child_text("PASSWORD").filter(|p| !p.is_empty()).map(Password),
                key: key(),
            },
            "CHANNEL" => Self::Channel { name: element.string("ID"), key: key() },
            "LIST" => Self::List { kind: element.word("TYPE") },
            "ENTER" => Self::Enter { room: element.number("ROOM") },
            "CHAT" => Self::Chat {
                kind: element.word("TYPE"),
                to: optional("TO"),
                text: element.text.clone(),
            },
            "LAUNCH" => Self::Launch(table()),
            "JOIN" => Self::Join {
                table: element.number("TABLE"),
                seat: element.number("SEAT"),
                spectator: element.flag("SPECTATOR"),
            },
            "LEAVE" => Self::Leave,
            "RESEAT" => {
                Self::Reseat { action: element.word("ACTION"), seat: element.number("SEAT") }
            }
            "UPDATE" => Self::UpdateTable {
                action: element.word("ACTION"),
                room: element.number("ROOM"),
                table: table(),
            },
            "PING" => Self::Ping { id: optional("ID") },
            "PONG" => Self::Pong,
            "MOTD" => Self::Motd,
            "INFO" => Self::Info,
            other => Self::Other(other.to_owned()),
        }
    }

    /// The element that says this.
    pub fn write(&self) -> Element {
        match self {
            Self::Login { kind, name, password, key } => Element::new("LOGIN")
                .with_some("TYPE", kind.map(LoginKind::word))
                .with_some("KEY", key.as_ref().map(|key| &key.0))
                .with_children([Element::new("NAME").with_text(name)])
                .with_children(password.iter().map(Password::element)),
            Self::Channel { name, key } => Element::new("CHANNEL")
                .with("ID", name)
                .with_some("KEY", key.as_ref().map(|key| &key.0)),
            Self::List { kind } => Element::new("LIST").with("TYPE", kind),
            Self::Enter { room } => Element::new("ENTER").with_some("ROOM", *room),
            Self::Chat { kind, to, text } => {
                Element::new("CHAT").with("TYPE", kind).with_some("TO", to.as_ref()).with_text(text)
            }
            Self::Launch(table) => Element::new("LAUNCH").with_children([table.write()]),
            Self::Join { table, seat, spectator } => Element::new("JOIN")
                .with_some("TABLE", *table)
                .with_some("SEAT", *seat)
                .with("SPECTATOR", spectator),
            Self::Leave => Element::new("LEAVE"),
            Self::Reseat { action, seat } => {
                Element::new("RESEAT").with("ACTION", action).with_some("SEAT", *seat)
            }
            Self::UpdateTable { action, room, table } => Element::new("UPDATE")
                .with("TYPE", "table")
                .with("ACTION", action)
                .with_some("ROOM", *room)
                .with_children([table.write()]),
            Self::Ping { id } => Element::new("PING").with_some("ID", id.as_ref()),
            Self::Pong => Element::new("PONG"),
            Self::Motd => Element::new("MOTD"),
            Self::Info => Element::new("INFO"),
            Self::Other(name) => Element::new(name),
        }
    }
}
