//! A bot's control connection: logging in, finding its room, and asking the server for things.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout};

use super::agent::Agent;
use super::chat::Manners;
use super::config::Bot;
use super::connection::{Connection, Purpose};
use super::error::BotError;
use super::event::News;
use super::post::Post;
use super::recorder::Recorder;
use crate::game::text::suggest;
use crate::ggz::control::{
    self, CLIENT_CLOSING, Greeting, Lobby, LoginKind, OPENING, Reply, Request, Room,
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
        let login = Request::Login { kind: Some(kind), name: bot.name.clone(), password };
        session.request("login", &login).await?;
        Ok(session)
    }

    fn greeted(&mut self, greeting: &Greeting) -> Result<(), BotError> {
        let Bot { name, game, strategy, .. } = &*self.agent.bot;
        if let Some(recorder) = &self.recorder {
            let how = match self.agent.bot.is_person() {
                true => "in person".to_owned(),
                false => format!("with the strategy {strategy}"),
            };
            recorder.begin(&greeting.id, format!("{name} plays {game} {how}."));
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
        let (room, company) = (self.room_name().to_owned(), Vec::new());
        Post { server, game, room, table: None, seat, description, company }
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

    /// Keeps the connection served for a while.
    pub(super) async fn idle(&mut self, time: Duration) -> Result<(), BotError> {
        let serving = async {
            loop {
                self.next_reply().await?;
            }
        };
        timeout(time, serving).await.unwrap_or(Ok(()))
    }

    /// The next message, once the lobby has learnt from it. Can be cancelled without loss.
    pub(super) async fn next_reply(&mut self) -> Result<Reply, BotError> {
        loop {
            match self.inbox.pop_front() {
                Some(Reply::Ping) => self.send(&Request::Pong),
                Some(Reply::Chat { kind, from, text }) => self.hear(kind, from, text),
                Some(Reply::Greeting(Greeting { is_full: true, .. })) => {
                    return Err(BotError::Full);
                }
                Some(reply) => {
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
        tokio::select! {
            biased;
            bytes = self.connection.receive() => {
                self.inbox = self.lobby.receive(&bytes?, Instant::now().into_std())?.into();
                self.is_pinged = false;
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

    fn hear(&mut self, kind: String, from: String, text: String) {
        if self.hearing.spend(1) {
            let answer = self.manners.answer(&self.agent, &self.lobby, [&kind, &from, &text]);
            answer.iter().for_each(|answer| self.send(answer));
            self.agent.report(News::Chat { kind, from, text });
        }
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
            for (&seat, vacancy) in &table.vacated {
                let is_new = update.seats.iter().any(|&(number, _)| number == seat);
                if let Some(player) = vacancy.player.clone().filter(|it| is_new && is_other(it)) {
                    self.agent.report(News::Vacated { seat, player });
                }
            }
        }
        if let Some(mut post) = is_about_it.then(|| self.agent.post()).flatten() {
            post.update(id, table, &self.agent.bot.name);
            self.agent.hold_post(post);
            self.manners.greet(&self.agent, &self.lobby).iter().for_each(|it| self.send(it));
        }
    }

    pub(super) async fn leave_table(&mut self) -> Result<(), BotError> {
        self.send(&Request::Leave);
        let outcome = |reply: &Reply| match (reply, reply.code_of("leave")) {
            (Reply::Unseated { .. }, _) => Some(Ok(())),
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

/// Ids differ from server to server, so a room is found by its game.
fn find_room<'a>(lobby: &'a Lobby, bot: &Bot) -> Result<&'a Room, String> {
    let rank = |room: &Room| {
        let game = lobby.game_of(room.id)?;
        bot.wire.listings.iter().position(|it| it.is(game) && it.version == game.engine_version)
    };
    let fitting = || lobby.rooms.iter().filter(|room| rank(room).is_some());
    let is_called = |room: &Room, name: &str| {
        room.reference_name.iter().chain([&room.name]).any(|own| own.eq_ignore_ascii_case(name))
    };
    let game = bot.game;
    match &bot.room {
        Some(name) => fitting().find(|room| is_called(room, name)).ok_or_else(|| {
            let advice = suggest(name, fitting().map(|room| room.name.as_str()));
            format!("the server has no room `{name}` for {game}; {advice}")
        }),
        None => {
            let is_stock = |room| bot.wire.listings.iter().any(|it| is_called(room, it.room));
            fitting().min_by_key(|room| (rank(room), !is_stock(room))).ok_or_else(|| {
                let needs =
                    bot.wire.listings.iter().map(|it| format!("{} {}", it.name, it.version));
                let needs = needs.collect::<Vec<_>>().join(" or ");
                let cure = match bot.wire.listing().is_stock {
                    true => "",
                    false => ", which a ggzd gets from `ggzbot module --install` and a restart",
                };
                format!("the server has no room for {game}; it needs the game {needs}{cure}")
            })
        }
    }
}
