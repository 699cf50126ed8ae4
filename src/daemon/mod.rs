//! Runs many bots in one process, each a task with its own connections.

mod agent;
mod backoff;
mod chat;
mod chat_command;
pub(crate) mod config;
mod connection;
mod control_session;
mod description;
pub(crate) mod dial;
mod error;
pub(crate) mod event;
mod further_tables;
mod game_session;
mod hosting;
mod idle_timer;
mod kicks;
mod leave_reason;
mod lifecycle;
pub(crate) mod listing;
mod occupancy;
mod people;
mod person_client;
mod preferences;
mod recorder;
mod room;
mod room_limits;
pub(crate) mod room_watch;
mod seat_claim;
mod seating;
mod server_session;
mod settings;
mod shared;
mod state;
pub(crate) mod status;
mod status_board;
mod stock;
mod supervisor;
mod table;
mod user;

use std::sync::Arc;

use agent::Agent;
use config::{Address, Bot};
pub(crate) use error::BotError;
use event::EventKind;
pub(crate) use person_client::PersonClient;
pub(crate) use recorder::RecordFolder;
pub(crate) use settings::{RematchPrompt, Report, Roster, ServerLocks, Settings};
use shared::Shared;
pub(crate) use state::StateFile;
pub(crate) use status_board::StatusBoard;
pub(crate) use supervisor::{Command, run};

#[cfg(any(test, fuzzing))]
pub(crate) fn is_state(bytes: &[u8]) -> bool {
    state::parse(bytes).is_ok()
}

/// Lets each bot log in and enter its room, and no more. Returns how many bots failed.
pub(crate) async fn try_logins(settings: Settings, roster: Roster) -> usize {
    let (shared, mut failures) = (Arc::new(Shared::new(settings)), 0);
    for bot in roster.bots {
        let agent = Agent::new(bot, roster.address.clone(), roster.room_tables, shared.clone());
        match agent.connect().await {
            Ok(mut session) => session.log_out().await,
            Err(error) => {
                failures += 1;
                agent.report(EventKind::Failed { reason: error.to_string() });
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
    let mut session = agent.connect().await?;
    let lines = listing::table_list(&session.lobby.tables);
    session.log_out().await;
    Ok(lines)
}
