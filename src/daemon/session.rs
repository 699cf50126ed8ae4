//! A bot's control connection: logging in, finding its room, and asking the server for things.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout};

use super::agent::Agent;
use super::chat::{Chat, Manners};
use super::connection::{Connection, Purpose};
use super::error::BotError;
use super::event::News;
use super::hosting::Hosting;
use super::kicks::PrivateLine;
use super::people::People;
use super::post::Post;
use super::recorder::Recorder;
use super::room::find_room;
use super::user;
use crate::game::guest::{Audience, LobbyCommand};
use crate::ggz::control::{
    self, CLIENT_CLOSING, Greeting, KnownTable, List, Lobby, LoginKind, OPENING, Password, Reply,
    Request,
};
use crate::pacing::{Allowance, Rate};

pub(super) const ANSWER_TIME: Duration = Duration::from_secs(30);
const GREETING_TIME: Duration = Duration::from_secs(10);
const PARTING_TIME: Duration = Duration::from_secs(2);
/// A connection that has been quiet this long is probed, and after as long again it is dead.
pub(super) const QUIET_TIME: Duration = Duration::from_secs(15);
/// Chat beyond this is neither reported nor answered.
const HEARING_RATE: Rate = Rate::per_second(10, 100);

pub(super) struct Session {
    pub agent: Agent,
    pub lobby: Lobby,
    pub recorder: Option<Recorder>,
    pub manners: Manners,
    pub people: People,
    pub hosting: Hosting,
    /// Proves to our own server that a game channel is ours.
    pub key: Option<Password>,
    /// The last one from somebody who may be able to kick us.
    private_line: Option<PrivateLine>,
    last_heard: Instant,
    /// Whether a person waits for a list of the tables.
    wants_tables: bool,
    /// Whether it has entered its room, and knows who and what is there.
    is_settled: bool,
    connection: Connection,
    inbox: VecDeque<Reply>,
    /// When the server was last heard, or last pinged if that is unanswered.
    quiet_since: Instant,
    is_pinged: bool,
    hearing: Allowance,
}

impl Session {
    /// Connects and logs in, making the account if it is missing and that was asked for.
    pub(super) async fn log_in(agent: &Agent) -> Result<Self, BotError> {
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

    async fn log_in_as(agent: &Agent, kind: LoginKind) -> Result<Self, BotError> {
        let (bot, address) = (&agent.bot, &agent.address);
        let recorder = agent
            .shared
            .record_folder
            .clone()
            .map(|record_folder| Recorder::new(record_folder, &bot.name));
        let connection = Connection::open(agent, Purpose::Control, recorder.clone()).await?;
        let mut session = Self {
            agent: agent.clone(),
            lobby: Lobby::new(),
            recorder,
            manners: Manners::new(),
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
            hearing: Allowance::new(HEARING_RATE),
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

    fn greeted(&mut self, greeting: &Greeting) -> Result<(), BotError> {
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

    pub(super) async fn enter_room(&mut self) -> Result<(), BotError> {
        self.list(["game", "room"]).await?;
        let room = find_room(&self.lobby, &self.agent.bot).map_err(BotError::NoRoom)?.clone();
        self.request("enter", &Request::Enter { room: Some(room.id) }).await?;
        self.list(["player", "table"]).await?;
        let server = self.lobby.greeting.as_ref().map(|it| it.id.clone()).unwrap_or_default();
        self.agent.report(News::Connected { server, room: room.name });
        self.is_settled = true;
        Ok(())
    }

    /// Before any translation.
    pub(super) fn room_name(&self) -> &str {
        let room = self.lobby.rooms.iter().find(|room| Some(room.id) == self.lobby.room);
        room.map_or("", |it| it.reference_name.as_ref().unwrap_or(&it.name))
    }

    /// A post in our room.
    pub(super) fn post(&self, seat: u32, description: String) -> Post {
        let (server, game) = (self.agent.address.to_string(), self.agent.bot.game.to_owned());
        let (room, (table, company, others, in_game)) =
            (self.room_name().into(), Default::default());
        Post { server, game, room, table, seat, description, company, others, in_game }
    }

    pub(super) async fn list<const N: usize>(&mut self, kinds: [&str; N]) -> Result<(), BotError> {
        for kind in kinds {
            self.request("list", &Request::List { kind: kind.to_owned() }).await?;
        }
        Ok(())
    }

    pub(super) fn send(&mut self, request: &Request) {
        self.lobby.sent(request);
        self.connection.send(request.write().to_xml().as_bytes());
    }

    /// Says something to the people at our table, unless another of our bots there does.
    pub(super) fn announce(&mut self, text: &str) {
        self.manners.announce(&self.agent, &self.lobby, text).iter().for_each(|it| self.send(it));
    }

    /// Says something to them in any case.
    pub(super) fn tell(&mut self, text: &str) {
        self.manners.tell(&self.agent, &self.lobby, text).iter().for_each(|it| self.send(it));
    }

    async fn request(&mut self, action: &'static str, request: &Request) -> Result<(), BotError> {
        self.send(request);
        match self.wait_for(action, |reply| reply.code_of(action).map(str::to_owned)).await? {
            code if code == "ok" => Ok(()),
            code => Err(BotError::Refused { action, code }),
        }
    }

    /// Reads on until `pick` finds the answer to a request.
    pub(super) async fn wait_for<T>(
        &mut self,
        request: &'static str,
        pick: impl Fn(&Reply) -> Option<T>,
    ) -> Result<T, BotError> {
        let waiting = async {
            loop {
                if let Some(answer) = pick(&self.next_reply().await?) {
                    return Ok(answer);
                }
            }
        };
        timeout(ANSWER_TIME, waiting).await.map_err(|_| BotError::Silent(request))?
    }

    /// Keeps the connection served until `work` is done.
    pub(super) async fn serving<T>(
        &mut self,
        work: impl Future<Output = T>,
    ) -> Result<T, BotError> {
        let mut work = std::pin::pin!(work);
        loop {
            tokio::select! {
                biased;
                done = &mut work => return Ok(done),
                reply = self.next_reply() => drop(reply?),
            }
        }
    }

    pub(super) async fn idle(&mut self, time: Duration) -> Result<(), BotError> {
        self.serving(tokio::time::sleep(time)).await
    }

    /// The next message, once the lobby has learnt from it. Can be cancelled without loss.
    pub(super) async fn next_reply(&mut self) -> Result<Reply, BotError> {
        loop {
            match self.inbox.pop_front() {
                Some(Reply::Ping) => self.send(&Request::Pong),
                Some(Reply::Greeting(Greeting { is_full: true, .. })) => {
                    return Err(BotError::Full);
                }
                Some(reply) => {
                    self.people.learn(&self.agent, &reply);
                    self.note(&reply);
                    self.mind_own_table(&reply);
                    return Ok(reply);
                }
                None if self.lobby.has_ended => {
                    return Err(io::Error::other("the server ended the session").into());
                }
                None => self.read().await?,
            }
        }
    }

    async fn read(&mut self) -> Result<(), BotError> {
        // A thousand idle bots should not each keep the room for their largest burst.
        self.inbox = VecDeque::new();
        let shared = self.agent.shared.clone();
        let commands = shared.commands.as_ref().filter(|_| self.is_settled);
        tokio::select! {
            biased;
            bytes = self.connection.receive() => {
                self.inbox = self.lobby.receive(&bytes?, Instant::now().into_std())?.into();
                (self.is_pinged, self.last_heard) = (false, Instant::now());
            }
            Some(command) = async { commands?.lock().await.recv().await } => {
                self.obey(command);
                return Ok(());
            }
            () = sleep_until(self.quiet_since + QUIET_TIME) => {
                if std::mem::replace(&mut self.is_pinged, true) {
                    return Err(BotError::Silent("ping"));
                }
                self.send(&Request::Ping { id: Some("ggzbot".to_owned()) });
            }
        }
        self.quiet_since = Instant::now();
        Ok(())
    }

    fn obey(&mut self, command: LobbyCommand) {
        match (command, self.lobby.own_table().filter(|_| !self.lobby.is_spectator)) {
            (LobbyCommand::Say(audience, text), _) => {
                user::chat(&self.lobby, &audience, &text).iter().for_each(|it| self.send(it));
                // All other chat comes back from the server.
                if let Audience::Player(name) = audience {
                    self.agent.notify(format!("<to {name}> {text}"));
                }
            }
            (LobbyCommand::Tables, _) => {
                self.wants_tables = true;
                self.send(&Request::List { kind: "table".to_owned() });
            }
            (LobbyCommand::StandIn, Some(table)) => self.agent.notify(self.hosting.fill(table)),
            (LobbyCommand::StandIn, None) => self.agent.notify("You sit at no table."),
        }
    }

    fn note(&mut self, reply: &Reply) {
        match reply {
            Reply::Chat { kind, from, text } => self.hear(Chat { kind, from, text }),
            Reply::RoomClosed(room) if self.lobby.room == Some(*room) => {
                self.announce("The server is closing this room, so this game is my last.");
                self.agent.notify("The server is closing this room.");
                self.agent.note_room_closed();
            }
            Reply::TableUpdate { action, table, .. } if action == "delete" => {
                let (room, shared) = (self.room_name(), &self.agent.shared);
                table.id.into_iter().for_each(|id| shared.barred_tables().remove(room, id));
            }
            Reply::Result { action, code } => {
                user::refusal(action, code).into_iter().for_each(|it| self.agent.notify(it));
            }
            Reply::List(List::Tables { tables, .. }) if std::mem::take(&mut self.wants_tables) => {
                // In a large room the lobby has forgotten the others' tables already.
                let now = Instant::now().into_std();
                let tables =
                    tables.iter().filter_map(|it| Some((it.id?, KnownTable::new(it, now))));
                let tables: Vec<_> = tables.collect();
                let lines = user::table_list(tables.iter().map(|(id, table)| (*id, table)));
                lines.into_iter().for_each(|line| self.agent.notify(line));
            }
            _ => {}
        }
    }

    fn hear(&mut self, chat @ Chat { kind, from, text }: Chat<'_>) {
        if kind == "private" && self.people.may_be_staff(from) {
            self.private_line = Some(PrivateLine { from: from.to_owned(), time: Instant::now() });
        }
        if !self.hearing.spend(1) {
            return;
        }
        let answer = self.manners.answer(&self.agent, &self.lobby, &mut self.hosting, chat);
        answer.iter().for_each(|answer| self.send(answer));
        if !["private", "beep"].contains(&kind) || self.agent.bot.logs_private_chat {
            self.agent.report(News::Chat {
                kind: kind.into(),
                from: from.into(),
                text: text.into(),
            });
        }
    }

    /// Who has kicked us, if that is how the connection has ended. A server that has gone down
    /// ends it in the same way, so this one must still greet.
    pub(super) async fn kicker(&mut self, error: &BotError) -> Option<String> {
        let line = self.private_line.take().filter(|it| it.may_explain(error, self.last_heard))?;
        let greeting = async {
            let mut connection =
                Connection::open(&self.agent, Purpose::Control, None).await.ok()?;
            connection.receive().await.ok()
        };
        timeout(GREETING_TIME, greeting).await.ok().flatten().map(|_| line.from)
    }

    /// Keeps the post up, tells who has left, and greets newcomers.
    fn mind_own_table(&mut self, reply: &Reply) {
        let Some((id, table)) = self.lobby.table.zip(self.lobby.own_table()) else { return };
        let is_about_it = match reply {
            Reply::TableUpdate { table, .. } => table.id == Some(id),
            _ => matches!(reply, Reply::Seated { .. }),
        };
        if let Reply::TableUpdate { action, table: update, .. } = reply
            && is_about_it
            && action == "leave"
        {
            let is_other = |name: &String| !name.eq_ignore_ascii_case(&self.agent.bot.name);
            for (seat, occupant) in &update.seats {
                if let Some(player) = occupant.player().map(str::to_owned).filter(is_other) {
                    self.agent.report(News::Vacated { seat: *seat, player });
                }
            }
        }
        if let Some(mut post) = is_about_it.then(|| self.agent.post()).flatten() {
            post.update(id, table, &self.agent.bot.name);
            self.agent.hold_post(post);
            self.manners.greet(&self.agent, &self.lobby).iter().for_each(|it| self.send(it));
        }
    }

    /// Returns who has removed us, if somebody was quicker.
    pub(super) async fn leave_table(&mut self) -> Result<Option<String>, BotError> {
        self.send(&Request::Leave);
        let outcome = |reply: &Reply| match (reply, reply.code_of("leave")) {
            (Reply::Unseated { by, .. }, _) => Some(Ok(by.clone())),
            (_, None | Some("ok")) => None,
            (_, Some(code)) => {
                Some(Err(io::Error::other(format!("leaving failed: {code}")).into()))
            }
        };
        self.wait_for("leave", outcome).await?
    }

    /// Leaves any table and logs out, without waiting long for a server that has gone.
    pub(super) async fn part(&mut self) {
        let parting = async {
            if self.lobby.table.is_some() && self.leave_table().await.is_err() {
                return;
            }
            self.connection.send(CLIENT_CLOSING.as_bytes());
            while self.next_reply().await.is_ok() {}
        };
        let _ = timeout(PARTING_TIME, parting).await;
    }
}
