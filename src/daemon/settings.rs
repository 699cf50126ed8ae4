//! What the daemon is started with.

use std::sync::Arc;
use std::time::Duration;

use ggzbot_core::Seed;
use tokio::sync::{Mutex, mpsc};

use super::config::{Address, Bot};
use super::dial::{Dial, dial_tcp};
use super::event::Event;
use super::listing::ListedTable;
use super::recorder::RecordFolder;
use super::state::StateFile;
use super::status_board::StatusBoard;
use crate::human::seat::LobbyCommand;
use crate::results;
use crate::runtime::pool::{Pool, Running};

/// Asks a person whose table has ended for another game, and waits for a yes.
pub(crate) type RematchPrompt = Box<dyn Fn() -> Running<()> + Send + Sync>;
pub(crate) type Report = Box<dyn Fn(Event) + Send + Sync>;

/// Clients of one server take turns at these.
#[derive(Default)]
pub(crate) struct ServerLocks {
    /// Held during a login.
    pub(super) login: Mutex<()>,
    /// Held during a launch on a ggzd, so that the next one knows how full the room is.
    pub(super) launch: Mutex<()>,
}

/// What a reload can change.
pub(crate) struct Roster {
    pub address: Address,
    pub bots: Vec<Bot>,
    pub shutdown_time: Duration,
    /// In a ggzd's room with this many tables, no bot opens another.
    pub room_tables: usize,
}

impl Roster {
    /// A person leaves at once when told to, and may open a table wherever the server allows one.
    pub(crate) fn of_person(address: Address, person: Bot) -> Self {
        Self { address, bots: vec![person], shutdown_time: Duration::ZERO, room_tables: usize::MAX }
    }
}

/// What holds for as long as the daemon runs.
pub(crate) struct Settings {
    /// After how many games each bot leaves.
    pub games: Option<u64>,
    pub record_folder: Option<Arc<RecordFolder>>,
    pub state_file: Option<StateFile>,
    pub results: Option<results::Sender>,
    /// What a person types for the lobby.
    pub commands: Option<mpsc::UnboundedReceiver<LobbyCommand>>,
    pub rematch_prompt: Option<RematchPrompt>,
    /// Is shown a person's table after each change.
    pub table_report: Option<Box<dyn Fn(ListedTable) + Send + Sync>>,
    pub locks: Arc<ServerLocks>,
    pub board: Arc<StatusBoard>,
    pub pool: Pool,
    pub dial: Dial,
    pub seed: Seed,
    pub report: Report,
}

impl Settings {
    /// To play for ever, over TCP, and keep nothing.
    pub(crate) fn new(pool: Pool, report: Report) -> Self {
        Self {
            games: None,
            record_folder: None,
            state_file: None,
            results: None,
            commands: None,
            rematch_prompt: None,
            table_report: None,
            locks: Arc::default(),
            board: StatusBoard::new(),
            pool,
            dial: dial_tcp(),
            seed: Seed::fresh(),
            report,
        }
    }
}
