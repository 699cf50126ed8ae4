//! Logging in, and entering the room.

use std::collections::VecDeque;

use ggzbot_ggz::control::{self, Greeting, Lobby, LoginKind, OPENING, Password, Reply, Request};
use tokio::time::{Instant, timeout};

use super::{ControlSession, GREETING_TIME};
use crate::daemon::agent::Agent;
use crate::daemon::chat::ChatPolicy;
use crate::daemon::connection::{Connection, Purpose};
use crate::daemon::error::{BotError, Result};
use crate::daemon::event::EventKind;
use crate::daemon::hosting::Hosting;
use crate::daemon::people::People;
use crate::daemon::recorder::Recorder;
use crate::daemon::room::find_room;
use crate::runtime::pacing::{Rate, TokenBucket};

/// Chat beyond this is neither reported nor answered.
const INCOMING_CHAT_RATE: Rate = Rate::per_second(10, 100);

impl ControlSession {
    /// Connects and logs in, making the account if it is missing and that was asked for.
    pub(in crate::daemon) async fn log_in(agent: &Agent) -> Result<Self> {
        let Some(account) = &agent.bot.account else {
            return Self::log_in_as(agent, LoginKind::Guest).await;
        };
        match Self::log_in_as(agent, LoginKind::Normal).await {
            // A connection is of no use after a refused login.
            Err(BotError::Refused { code, .. }) if account.register && code == "user not found" => {
                Self::log_in_as(agent, LoginKind::First).await
            }
            other => other,
        }
    }

    async fn log_in_as(agent: &Agent, kind: LoginKind) -> Result<Self> {
        let (bot, address) = (&agent.bot, &agent.address);
        let folder = agent.shared.settings.record_folder.clone();
        let recorder = folder.map(|folder| Recorder::new(folder, &bot.name));
        let connection = Connection::open(agent, Purpose::Control, recorder.clone()).await?;
        let mut session = Self {
            agent: agent.clone(),
            lobby: Lobby::default(),
            recorder,
            chat_policy: ChatPolicy::new(),
            people: People::default(),
            hosting: Hosting::default(),
            key: None,
            private_line: None,
            last_heard: Instant::now(),
            wants_tables: false,
            is_settled: false,
            connection,
            inbox: VecDeque::new(),
            quiet_since: Instant::now(),
            is_pinged: false,
            incoming_chat: TokenBucket::new(INCOMING_CHAT_RATE),
        };
        let greeting = match timeout(GREETING_TIME, session.next_reply()).await {
            Ok(Ok(Reply::Greeting(greeting))) => greeting,
            Ok(Err(error @ (BotError::Full | BotError::Lost(_)))) => return Err(error),
            Ok(Err(error @ BotError::Wire(_))) if session.lobby.greeting.is_some() => {
                return Err(error);
            }
            _ => return Err(BotError::NotGgz(address.clone())),
        };
        session.greeted(&greeting)?;
        let password = bot.account.as_ref().map(|account| account.password.clone());
        session.key = greeting.is_embedded().then(Password::random);
        let (name, key) = (bot.name.clone(), session.key.clone());
        let login = Request::Login { kind: Some(kind), name, password, key };
        session.request("login", &login).await?;
        Ok(session)
    }

    fn greeted(&mut self, greeting: &Greeting) -> Result {
        let bot = &self.agent.bot;
        if let Some(recorder) = &self.recorder {
            let how = match bot.is_person() {
                true => "in person".to_owned(),
                false => format!("with the strategy {}", bot.public_strategy()),
            };
            recorder.begin(&greeting.id, format!("{} plays {} {how}.", bot.name, bot.game));
        }
        if let Some(version) = greeting.version.filter(|&version| version != control::VERSION) {
            return Err(BotError::Version(version));
        }
        self.connection.send(OPENING.as_bytes());
        Ok(())
    }

    pub(in crate::daemon) async fn enter_room(&mut self) -> Result {
        self.list(["game", "room"]).await?;
        let room = find_room(&self.lobby, &self.agent.bot).map_err(BotError::NoRoom)?.clone();
        self.request("enter", &Request::Enter { room: Some(room.id) }).await?;
        self.list(["player", "table"]).await?;
        let server = self.lobby.greeting.clone().unwrap_or_default().id;
        self.agent.report(EventKind::Connected { server, room: room.name });
        self.is_settled = true;
        Ok(())
    }
}
