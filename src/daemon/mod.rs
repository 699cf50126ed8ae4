//! Runs many bots in one process, each a task with its own connections.

mod agent;
mod backoff;
mod board;
mod chat;
mod company;
pub(crate) mod config;
mod connection;
mod departure;
mod description;
mod error;
pub(crate) mod event;
mod further_tables;
mod guests;
mod hosting;
mod kicks;
mod patience;
mod people;
mod post;
mod recorder;
mod room;
mod room_limits;
mod seating;
mod session;
mod shared;
mod sitting;
mod state;
pub(crate) mod status;
mod stock;
mod supervisor;
mod table;
mod topic;
mod user;
mod visit;

use std::sync::Arc;
use std::time::Duration;

use agent::Agent;
pub(crate) use board::StatusBoard;
use config::{Address, Bot};
pub(crate) use connection::Dial;
use error::BotError;
use event::{Event, News};
use ggzbot_core::Seed;
pub(crate) use recorder::RecordFolder;
use shared::Shared;
pub(crate) use state::StateFile;
pub(crate) use supervisor::{Command, run};
use tokio::sync::mpsc;

use crate::human::guest::LobbyCommand;
use crate::results;
use crate::think::{Pool, Running};

/// Asks a person whose table has ended for another game, and waits for a yes.
pub(crate) type Consent = Box<dyn Fn() -> Running<()> + Send + Sync>;
pub(crate) type Report = Box<dyn Fn(Event) + Send + Sync>;

#[cfg(any(test, fuzzing))]
pub(crate) fn is_state(bytes: &[u8]) -> bool {
    state::parse(bytes).is_ok()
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
    pub record_folder: Option<RecordFolder>,
    pub state_file: Option<StateFile>,
    pub results: Option<results::Sender>,
    /// What a person types for the lobby.
    pub commands: Option<mpsc::UnboundedReceiver<LobbyCommand>>,
    pub consent: Option<Consent>,
    pub board: Arc<StatusBoard>,
    pub pool: Pool,
    pub dial: Dial,
    pub seed: Seed,
    pub report: Report,
}

impl Settings {
    /// To play for ever, over TCP, and keep nothing.
    pub(crate) fn new(pool: Pool, report: Report) -> Self {
        let (board, dial, seed) = (StatusBoard::new(), connection::dial_tcp(), Seed::fresh());
        let (games, record_folder, state_file, results, commands, consent) = Default::default();
        Self {
            games,
            record_folder,
            state_file,
            results,
            commands,
            consent,
            board,
            pool,
            dial,
            seed,
            report,
        }
    }
}

/// Lets each bot log in and enter its room, and no more. Returns how many bots failed.
pub(crate) async fn try_logins(settings: Settings, roster: Roster) -> usize {
    let (shared, mut failures) = (Arc::new(Shared::new(settings)), 0);
    for bot in roster.bots {
        let agent = Agent::new(bot, roster.address.clone(), roster.room_tables, shared.clone());
        match agent.arrive().await {
            Ok(mut session) => session.part().await,
            Err(error) => {
                failures += 1;
                agent.report(News::Failed { reason: error.to_string() });
                if matches!(error, BotError::Unreachable { .. } | BotError::NotGgz(_)) {
                    break;
                }
            }
        }
    }
    failures
}

/// A line for each table in a person's room.
pub(crate) async fn list_tables(
    settings: Settings,
    address: Address,
    person: Bot,
) -> Result<Vec<String>, BotError> {
    let agent = Agent::new(person, address, 0, Arc::new(Shared::new(settings)));
    let mut session = agent.arrive().await?;
    let lines = user::table_list(session.lobby.tables.iter().map(|(&id, table)| (id, table)));
    session.part().await;
    Ok(lines)
}
