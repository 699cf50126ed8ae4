//! One person's client among many in a process. It can leave its seat, and later go back to it.

use std::sync::Arc;

use super::Settings;
use super::agent::{Agent, StopLevel};
use super::config::{Address, Bot, DEFAULT_ROOM_TABLES};
use super::error::Result;
use super::shared::Shared;
use crate::runtime::pool::Running;

pub(crate) struct PersonClient(Agent);

impl PersonClient {
    pub(crate) fn new(settings: Settings, address: Address, person: Bot) -> Self {
        let shared = Arc::new(Shared::new(settings));
        let agent = Agent::new(person, address, DEFAULT_ROOM_TABLES, shared);
        agent.shared.board.enter(agent.bot.clone(), None);
        Self(agent)
    }

    /// Logs in and plays, in the seat that it has left if there is one.
    pub(crate) fn connect(&mut self) -> Running<Result> {
        self.0 = self.0.beside(Bot::clone(&self.0.bot));
        let agent = self.0.clone();
        Box::pin(async move { agent.run().await })
    }

    /// Makes the running connection leave its table and log out.
    pub(crate) fn disconnect(&self) {
        self.0.raise_stop_level(StopLevel::Leave);
    }
}
