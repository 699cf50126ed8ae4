//! A bot's control connection: asking the server for things, and keeping it served.

mod listening;
mod login;

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use ggzbot_ggz::control::{CLIENT_CLOSING, Lobby, Password, Reply, Request};
use tokio::time::{Instant, sleep_until, timeout};

use super::agent::Agent;
use super::chat::ChatPolicy;
use super::connection::Connection;
use super::error::{BotError, Result};
use super::hosting::Hosting;
use super::kicks::PrivateLine;
use super::people::People;
use super::recorder::Recorder;
use super::seat_claim::SeatClaim;
use crate::runtime::pacing::TokenBucket;

pub(super) const ANSWER_TIME: Duration = Duration::from_secs(30);
const GREETING_TIME: Duration = Duration::from_secs(10);
const LOGOUT_TIME: Duration = Duration::from_secs(2);
/// A connection that has been quiet this long is probed, and after as long again it is dead.
pub(super) const QUIET_TIME: Duration = Duration::from_secs(15);

pub(super) struct ControlSession {
    pub agent: Agent,
    pub lobby: Lobby,
    pub recorder: Option<Recorder>,
    pub chat_policy: ChatPolicy,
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
    incoming_chat: TokenBucket,
}

impl ControlSession {
    /// Before any translation.
    pub(super) fn room_name(&self) -> &str {
        self.lobby.own_room().map_or("", |room| room.reference_name.as_ref().unwrap_or(&room.name))
    }

    /// A seat claim in our room.
    pub(super) fn seat_claim(&self, seat: u32, description: String) -> SeatClaim {
        let (server, game) = (self.agent.address.to_string(), self.agent.bot.game.to_owned());
        let room = self.room_name().into();
        let (table, past_players, others, in_game) = Default::default();
        SeatClaim { server, game, room, table, seat, description, past_players, others, in_game }
    }

    pub(super) async fn list<const N: usize>(&mut self, kinds: [&str; N]) -> Result {
        for kind in kinds {
            self.request("list", &Request::List { kind: kind.to_owned() }).await?;
        }
        Ok(())
    }

    pub(super) fn send_all(&mut self, requests: impl IntoIterator<Item = Request>) {
        requests.into_iter().for_each(|request| self.send(&request));
    }

    pub(super) fn send(&mut self, request: &Request) {
        self.lobby.sent(request);
        self.connection.send(request.write().to_xml().as_bytes());
    }

    /// Says something to the people at our table, unless another of our bots there does.
    pub(super) fn announce(&mut self, text: &str) {
        let line = self.chat_policy.announce(&self.agent, &self.lobby, text);
        self.send_all(line);
    }

    /// Says something to them in any case.
    pub(super) fn tell(&mut self, text: &str) {
        let line = self.chat_policy.tell(&self.agent, &self.lobby, text);
        self.send_all(line);
    }

    async fn request(&mut self, action: &'static str, request: &Request) -> Result {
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
    ) -> Result<T> {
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
    pub(super) async fn serving<F: Future>(&mut self, work: F) -> Result<F::Output> {
        let mut work = std::pin::pin!(work);
        loop {
            tokio::select! {
                biased;
                done = &mut work => return Ok(done),
                reply = self.next_reply() => drop(reply?),
            }
        }
    }

    pub(super) async fn idle(&mut self, time: Duration) -> Result {
        self.serving(tokio::time::sleep(time)).await
    }

    /// The next message, once the lobby has learnt from it. Can be cancelled without loss.
    pub(super) async fn next_reply(&mut self) -> Result<Reply> {
        loop {
            match self.inbox.pop_front() {
                Some(Reply::Ping) => self.send(&Request::Pong),
                Some(Reply::Greeting(greeting)) if greeting.is_full => return Err(BotError::Full),
                Some(reply) => {
                    self.people.learn(&self.agent, &reply);
                    self.note(&reply);
                    self.track_own_table(&reply);
                    return Ok(reply);
                }
                None if self.lobby.has_ended => {
                    return Err(io::Error::other("the server ended the session").into());
                }
                None => self.read().await?,
            }
        }
    }

    async fn read(&mut self) -> Result {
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
                self.handle_command(command);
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

    /// Returns who has removed us, if somebody was quicker.
    pub(super) async fn leave_table(&mut self) -> Result<Option<String>> {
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
    pub(super) async fn log_out(&mut self) {
        let logout = async {
            if self.lobby.table.is_some() && self.leave_table().await.is_err() {
                return;
            }
            self.connection.send(CLIENT_CLOSING.as_bytes());
            while self.next_reply().await.is_ok() {}
        };
        let _ = timeout(LOGOUT_TIME, logout).await;
    }
}
