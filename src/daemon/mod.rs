//! Runs many bots in one process, each a task with its own connections.

mod agent;
mod backoff;
mod board;
mod chat;
pub(crate) mod config;
mod connection;
mod error;
pub(crate) mod event;
mod post;
mod recorder;
mod seating;
mod session;
mod sitting;
mod state;
pub(crate) mod status;
mod supervisor;
mod table;
mod visit;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use board::StatusBoard;
pub(crate) use connection::Dial;
pub(crate) use recorder::RecordFolder;
pub(crate) use supervisor::{Command, run};

use crate::game::Seed;
use crate::think::Pool;
use agent::{Agent, Shared};
use config::{Address, Bot};
use error::BotError;
use event::{Event, News};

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
}

/// What holds for as long as the daemon runs.
pub(crate) struct Settings {
    /// After how many games each bot leaves.
    pub games: Option<u64>,
    pub record_folder: Option<RecordFolder>,
    pub state_file: Option<PathBuf>,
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
        Self { games: None, record_folder: None, state_file: None, board, pool, dial, seed, report }
    }
}

/// Lets each bot log in and enter its room, and no more. Returns how many bots failed.
pub(crate) async fn try_logins(settings: Settings, roster: Roster) -> usize {
    let (shared, mut failures) = (Arc::new(Shared::new(settings)), 0);
    for bot in roster.bots {
        let agent = Agent::new(bot, roster.address.clone(), shared.clone());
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
