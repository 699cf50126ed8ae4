//! What a server says.

use super::model::or_minus_one;
use super::{CHAT_LENGTH, Element, GameType, Member, Password, Room, TableInfo};

/// How a server introduces itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Greeting {
    /// The program and its version.
    pub id: String,
    /// The name that its operator gave it.
    pub name: String,
    /// Of the control protocol.
    pub version: Option<u32>,
    /// Whether it turns the client away.
    pub is_full: bool,
}

impl Greeting {
    /// How the id of our own server starts.
    pub const EMBEDDED: &str = "ggzbot-";

    /// Whether it is ggzbot's own server.
    pub fn is_embedded(&self) -> bool {
        self.id.starts_with(Self::EMBEDDED)
    }
}

/// The content of a `list` result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum List {
    /// The games on offer.
    Games(Vec<GameType>),
    /// All rooms.
    Rooms(Vec<Room>),
    /// Who is in a room.
    Members {
        /// The room's id.
        room: Option<u32>,
        /// Its people and bots.
        members: Vec<Member>,
    },
    /// The tables of a room.
    Tables {
        /// The room's id.
        room: Option<u32>,
        /// Each in full.
        tables: Vec<TableInfo>,
    },
}

/// A message of a server. Keywords such as an `action` are in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// The first message of a connection.
    Greeting(Greeting),
    /// The answer to a request.
    Result {
        /// The request, such as `login`.
        action: String,
        /// `ok`, or why it is refused.
        code: String,
    },
    /// The result of a `first` login, which repeats the password.
    Registered(Password),
    /// The answer to a request for a list.
    List(List),
    /// The message of the day.
    Motd(String),
    /// The client has come to a table.
    Seated {
        /// The table's id.
        table: Option<u32>,
        /// Whether it only watches.
        spectator: bool,
    },
    /// The client has left its table.
    Unseated {
        /// Such as `normal`, `boot` or `gameover`.
        reason: String,
        /// Who has removed it.
        by: Option<String>,
    },
    /// A line of chat.
    Chat {
        /// Such as `normal`, `table` or `private`.
        kind: String,
        /// The sender.
        from: String,
        /// What is said.
        text: String,
    },
    /// Someone has come, gone or changed.
    MemberUpdate {
        /// Such as `add` or `delete`.
        action: String,
        /// The room that it concerns.
        room: Option<u32>,
        /// The room that they came from or went to.
        other_room: Option<u32>,
        /// Who it is.
        member: Member,
    },
    /// A table has changed.
    TableUpdate {
        /// Such as `add`, `join`, `leave` or `delete`.
        action: String,
        /// The room that it concerns.
        room: Option<u32>,
        /// The table's id, and what changes.
        table: TableInfo,
    },
    /// The room takes nobody in any more, and goes once it is empty.
    RoomClosed(u32),
    /// Asks for a [`Request::Pong`](super::Request::Pong).
    Ping,
    /// Answers a [`Request::Ping`](super::Request::Ping).
    Pong {
        /// That of the ping.
        id: Option<String>,
    },
    /// Answers [`Request::Info`](super::Request::Info).
    Info,
    /// An element of this name, which we do not act on.
    Other(String),
}

impl Reply {
    /// A [`Reply::Result`].
    pub fn result(action: &str, code: &str) -> Self {
        Self::Result { action: action.to_owned(), code: code.to_owned() }
    }

    /// The code, if this is the result of `action`.
    pub fn code_of(&self, wanted: &str) -> Option<&str> {
        match self {
            Self::Result { action, code } if action == wanted => Some(code),
            Self::Registered(_) if wanted == "login" => Some("ok"),
            Self::List(_) if wanted == "list" => Some("ok"),
            _ => None,
        }
    }

    /// Never fails: an element that is not understood is `Other`.
    pub fn read(element: &Element) -> Self {
        let optional = |key| element.get(key).map(str::to_owned);
        let other = || Self::Other(element.name.clone());
        match element.name.as_str() {
            "SERVER" => Self::Greeting(Greeting {
                id: element.string("ID"),
                name: element.string("NAME"),
                version: element.number("VERSION"),
                is_full: element.word("STATUS") == "full",
            }),
            "RESULT" => Self::read_result(element),
            "MOTD" => Self::Motd(element.text.clone()),
            "JOIN" => Self::Seated {
                table: element.number("TABLE"),
                spectator: element.flag("SPECTATOR"),
            },
            "LEAVE" => Self::Unseated { reason: element.word("REASON"), by: optional("PLAYER") },
            "CHAT" => Self::Chat {
                kind: element.word("TYPE"),
                from: element.string("FROM"),
                text: element.text.clone(),
            },
            "UPDATE" => Self::read_update(element).unwrap_or_else(other),
            "PING" => Self::Ping,
            "PONG" => Self::Pong { id: optional("ID") },
            "INFO" => Self::Info,
            _ => other(),
        }
    }

    fn read_result(element: &Element) -> Self {
        let code = element.word("CODE");
        let list = element.child("LIST").and_then(List::read).map(Self::List);
        let password = element.child("PASSWORD").map(|p| Self::Registered(Password::new(&p.text)));
        let content = list.or(password).filter(|_| code == "ok");
        content.unwrap_or_else(|| Self::Result { action: element.word("ACTION"), code })
    }

    fn read_update(element: &Element) -> Option<Self> {
        let (action, room) = (element.word("ACTION"), element.number("ROOM"));
        match element.word("TYPE").as_str() {
            "player" => Some(Self::MemberUpdate {
                action,
                room,
                other_room: element.number("FROMROOM").or(element.number("TOROOM")),
                member: Member::read(element.child("PLAYER")?)?,
            }),
            "table" => {
                let table = TableInfo::read(element.child("TABLE")?);
                Some(Self::TableUpdate { action, room, table })
            }
            "room" if ["close", "delete"].contains(&action.as_str()) => {
                element.child("ROOM")?.number("ID").map(Self::RoomClosed)
            }
            _ => None,
        }
    }

    /// The element that says this.
    pub fn write(&self) -> Element {
        let result =
            |action, code| Element::new("RESULT").with("ACTION", action).with("CODE", code);
        let update = |kind: &str, action: &str, room: Option<u32>| {
            Element::new("UPDATE").with("TYPE", kind).with("ACTION", action).with_some("ROOM", room)
        };
        match self {
            Self::Greeting(greeting) => Element::new("SERVER")
                .with("ID", &greeting.id)
                .with("NAME", &greeting.name)
                .with_some("VERSION", greeting.version)
                .with("STATUS", if greeting.is_full { "full" } else { "ok" })
                .with("TLS_SUPPORT", "no")
                .with_children([Element::new("OPTIONS").with("CHATLEN", CHAT_LENGTH)]),
            Self::Result { action, code } => result(action.as_str(), code.as_str()),
            Self::Registered(password) => result("login", "ok").with_children([password.element()]),
            Self::List(list) => result("list", "ok").with_children([list.write()]),
            Self::Motd(text) => {
                Element::new("MOTD").with("PRIORITY", "normal").with("URL", "").with_text(text)
            }
            Self::Seated { table, spectator } => {
                Element::new("JOIN").with_some("TABLE", *table).with("SPECTATOR", spectator)
            }
            Self::Unseated { reason, by } => {
                Element::new("LEAVE").with("REASON", reason).with_some("PLAYER", by.as_ref())
            }
            Self::Chat { kind, from, text } => {
                Element::new("CHAT").with("TYPE", kind).with("FROM", from).with_text(text)
            }
            Self::MemberUpdate { action, room, other_room, member } => {
                let key = if action == "add" { "FROMROOM" } else { "TOROOM" };
                let update = update("player", action, *room);
                update.with(key, or_minus_one(*other_room)).with_children([member.write()])
            }
            Self::TableUpdate { action, room, table } => {
                update("table", action, *room).with_children([table.write()])
            }
            Self::RoomClosed(id) => {
                update("room", "close", None).with_children([Element::new("ROOM").with("ID", id)])
            }
            Self::Ping => Element::new("PING"),
            Self::Pong { id } => Element::new("PONG").with_some("ID", id.as_ref()),
            Self::Info => Element::new("INFO"),
            Self::Other(name) => Element::new(name),
        }
    }
}

impl List {
    fn read(list: &Element) -> Option<Self> {
        let room = list.number("ROOM");
        Some(match list.word("TYPE").as_str() {
            "game" => Self::Games(list.all("GAME").filter_map(GameType::read).collect()),
            "room" => Self::Rooms(list.all("ROOM").filter_map(Room::read).collect()),
            "player" => Self::Members {
                room,
                members: list.all("PLAYER").filter_map(Member::read).collect(),
            },
            "table" => {
                Self::Tables { room, tables: list.all("TABLE").map(TableInfo::read).collect() }
            }
            _ => return None,
        })
    }

    fn write(&self) -> Element {
        let list =
            |kind: &str, room| Element::new("LIST").with("TYPE", kind).with_some("ROOM", room);
        match self {
            Self::Games(games) => {
                list("game", None).with_children(games.iter().map(GameType::write))
            }
            Self::Rooms(rooms) => list("room", None).with_children(rooms.iter().map(Room::write)),
            Self::Members { room, members } => {
                list("player", *room).with_children(members.iter().map(Member::write))
            }
            Self::Tables { room, tables } => {
                list("table", *room).with_children(tables.iter().map(TableInfo::write))
            }
        }
    }
}
