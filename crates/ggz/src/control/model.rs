//! The things that control messages describe: games, rooms, players and tables.

use super::{Element, LONGEST_NAME};

/// A kind of game that a server offers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameType {
    /// It differs from server to server.
    pub id: u32,
    /// Such as `GGZCards-Spades`.
    pub name: String,
    /// The name of its protocol.
    pub engine: String,
    /// The version of its protocol.
    pub engine_version: String,
    /// Counts as the server writes them, such as `4` or `1..3`.
    pub players: String,
    /// How many bots a table may have, in the same form.
    pub bots: String,
    /// Whether its tables take spectators.
    pub spectators: bool,
    /// Each with its class.
    pub named_bots: Vec<(String, String)>,
}

impl GameType {
    pub(super) fn read(element: &Element) -> Option<Self> {
        let of = |child, key| element.child(child).map(|c| c.string(key)).unwrap_or_default();
        Some(Self {
            id: element.number("ID")?,
            name: element.string("NAME"),
            engine: of("PROTOCOL", "ENGINE"),
            engine_version: of("PROTOCOL", "VERSION"),
            players: of("ALLOW", "PLAYERS"),
            bots: of("ALLOW", "BOTS"),
            spectators: element.child("ALLOW").is_some_and(|allow| allow.flag("SPECTATORS")),
            named_bots: element.all("BOT").map(|b| (b.string("NAME"), b.string("CLASS"))).collect(),
        })
    }

    pub(super) fn write(&self) -> Element {
        let protocol = Element::new("PROTOCOL")
            .with("ENGINE", &self.engine)
            .with("VERSION", &self.engine_version);
        let allow = Element::new("ALLOW")
            .with("PLAYERS", &self.players)
            .with("BOTS", &self.bots)
            .with("SPECTATORS", self.spectators)
            .with("PEERS", false);
        let bot = |(name, class): &(String, String)| {
            Element::new("BOT").with("NAME", name).with("CLASS", class)
        };
        Element::new("GAME")
            .with("ID", self.id)
            .with("NAME", &self.name)
            .with("VERSION", env!("CARGO_PKG_VERSION"))
            .with_children([protocol, allow])
            .with_children(self.named_bots.iter().map(bot))
    }
}

/// A room, whose tables all play one game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Room {
    /// It differs from server to server.
    pub id: u32,
    /// The name to show.
    pub name: String,
    /// The name before translation; 0.0.14 sends none.
    pub reference_name: Option<String>,
    /// The id of its game. The entry room has none.
    pub game: Option<u32>,
    /// How many are in it.
    pub players: u32,
}

impl Room {
    pub(super) fn read(element: &Element) -> Option<Self> {
        Some(Self {
            id: element.number("ID")?,
            name: element.string("NAME"),
            reference_name: element.get("REFNAME").map(str::to_owned),
            game: element.number("GAME"),
            players: element.number("PLAYERS").unwrap_or(0),
        })
    }

    pub(super) fn write(&self) -> Element {
        Element::new("ROOM")
            .with("ID", self.id)
            .with("NAME", &self.name)
            .with_some("REFNAME", self.reference_name.as_ref())
            .with("GAME", or_minus_one(self.game))
            .with("PLAYERS", self.players)
    }
}

/// Someone in a room. Statistics are left out, since servers send junk for them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member {
    /// The login name.
    pub name: String,
    /// `guest`, `normal`, `admin`, `host` or `bot`; empty in a partial update.
    pub kind: String,
    /// The table at which they are.
    pub table: Option<u32>,
}

impl Member {
    pub(super) fn read(element: &Element) -> Option<Self> {
        let name = element.get("ID")?.to_owned();
        Some(Self { name, kind: element.word("TYPE"), table: element.number("TABLE") })
    }

    pub(super) fn write(&self) -> Element {
        let player = Element::new("PLAYER").with("ID", &self.name);
        let permissions = match self.kind.as_str() {
            "" => return player,
            "guest" => "0x00000043",
            _ => "0x00000007",
        };
        player
            .with("TYPE", &self.kind)
            .with("TABLE", or_minus_one(self.table))
            .with("PERMS", permissions)
            .with("LAG", 1)
    }
}

/// Who has a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Occupant {
    /// Anyone may take it.
    #[default]
    Open,
    /// The server's own AI, with its name if it is one of the game's named bots.
    Bot(String),
    /// The client of this name.
    Player(String),
    /// Kept for the client of this name.
    Reserved(String),
    /// Left during play. Only a game shows this; the lobby calls such a seat open.
    Abandoned(String),
}

impl Occupant {
    /// Whether a client or a bot has it.
    pub fn is_filled(&self) -> bool {
        matches!(self, Self::Bot(_) | Self::Player(_))
    }

    /// Whether the server's own AI has it.
    pub fn is_bot(&self) -> bool {
        matches!(self, Self::Bot(_))
    }

    /// The name of the client that has it.
    pub fn player(&self) -> Option<&str> {
        if let Self::Player(name) = self { Some(name) } else { None }
    }

    /// Letter case does not count.
    pub fn is_reserved_for(&self, name: &str) -> bool {
        matches!(self, Self::Reserved(kept) if kept.eq_ignore_ascii_case(name))
    }

    fn read(element: &Element) -> Self {
        let name = element.text.trim().to_owned();
        match element.word("TYPE").as_str() {
            "open" => Self::Open,
            "bot" => Self::Bot(name),
            "reserved" => Self::Reserved(name),
            "abandoned" => Self::Abandoned(name),
            // A seat of a kind that we do not know is not ours to take.
            _ => Self::Player(name),
        }
    }

    fn write(&self, number: u32) -> Element {
        let (kind, name) = match self {
            Self::Open | Self::Abandoned(_) => ("open", ""),
            Self::Bot(name) => ("bot", name.as_str()),
            Self::Player(name) => ("player", name.as_str()),
            Self::Reserved(name) => ("reserved", name.as_str()),
        };
        Element::new("SEAT").with("NUM", number).with("TYPE", kind).with_text(name)
    }
}

/// The stage of a table's life. The numbers go on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is gone.
    Removed = -1,
    /// Its game is being started.
    Created = 0,
    /// It waits for players.
    Waiting = 1,
    /// Its game is under way.
    Playing = 2,
    /// Its game has ended.
    Done = 3,
}

/// A table, or in an update the part of it that changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableInfo {
    /// Unique in its room, and reused once the table has gone.
    pub id: Option<u32>,
    /// The id of its game.
    pub game: Option<u32>,
    /// Its stage.
    pub status: Option<Status>,
    /// How many seats it has.
    pub seat_count: Option<u32>,
    /// How many watch it.
    pub spectator_count: Option<u32>,
    /// The text that its owner gave it.
    pub description: Option<String>,
    /// Each with its number.
    pub seats: Vec<(u32, Occupant)>,
    /// Each with its number.
    pub spectators: Vec<(u32, String)>,
}

impl TableInfo {
    pub(super) fn read(element: &Element) -> Self {
        use Status::{Created, Done, Playing, Removed, Waiting};
        let status = [Removed, Created, Waiting, Playing, Done]
            .into_iter()
            .find(|&status| element.word("STATUS") == (status as i32).to_string());
        let seat = |seat: &Element| Some((seat.number("NUM")?, Occupant::read(seat)));
        let spectator = |who: &Element| Some((who.number("NUM")?, who.text.clone()));
        Self {
            id: element.number("ID"),
            game: element.number("GAME"),
            status,
            seat_count: element.number("SEATS"),
            spectator_count: element.number("SPECTATORS"),
            description: element.child_text("DESC"),
            seats: element.all("SEAT").filter_map(seat).collect(),
            spectators: element.all("SPECTATOR").filter_map(spectator).collect(),
        }
    }

    pub(super) fn write(&self) -> Element {
        let spectator = |(number, name): &(u32, String)| {
            Element::new("SPECTATOR").with("NUM", number).with_text(name)
        };
        Element::new("TABLE")
            .with_some("ID", self.id)
            .with_some("GAME", self.game)
            .with_some("STATUS", self.status.map(|status| status as i32))
            .with_some("SEATS", self.seat_count)
            .with_some("SPECTATORS", self.spectator_count)
            .with_children(self.description.iter().map(|text| Element::new("DESC").with_text(text)))
            .with_children(self.seats.iter().map(|(number, occupant)| occupant.write(*number)))
            .with_children(self.spectators.iter().map(spectator))
    }
}

pub(super) fn or_minus_one(id: Option<u32>) -> i64 {
    id.map_or(-1, i64::from)
}

/// Why a server would refuse a login name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    /// It passes [`LONGEST_NAME`].
    #[error("a name has at most 16 characters")]
    TooLong,
    /// It is empty, or has a character that is not allowed.
    #[error("a name is ASCII letters, digits and signs, without spaces, `%`, `&` and `\\`")]
    Characters,
}

/// Checks a login name by ggzd's rules.
pub fn check_name(name: &str) -> Result<(), BadName> {
    let allowed = |c: char| c.is_ascii_graphic() && !"%&\\".contains(c);
    match name.len() {
        length if length > LONGEST_NAME => Err(BadName::TooLong),
        1.. if name.chars().all(allowed) => Ok(()),
        _ => Err(BadName::Characters),
    }
}
