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
mod dial;
mod error;
pub(crate) mod event;
mod further_tables;
mod guests;
mod hosting;
mod kicks;
mod lifecycle;
mod patience;
mod people;
mod post;
mod recorder;
mod room;
mod room_limits;
mod seating;
mod session;
mod settings;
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

use agent::Agent;
pub(crate) use board::StatusBoard;
use config::{Address, Bot};
use error::BotError;
use event::News;
pub(crate) use recorder::RecordFolder;
pub(crate) use settings::{Consent, Report, Roster, Settings};
use shared::Shared;
pub(crate) use state::StateFile;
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
