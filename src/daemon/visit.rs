//! One stay on a server: from table to table, until enough games are played.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use tokio::time::timeout;

use super::backoff::Backoff;
use super::config::{JoinPolicy, Plan};
use super::connection::{Connection, Purpose};
use super::error::BotError;
use super::event::News;
use super::seating::claim;
use super::session::{ANSWER_TIME, Session};
use super::table::{self, Departure, GameChannel};
use crate::ggz::control::{Channel, Occupant, Reply, Request, TableInfo};

/// How often the tables are looked at when nothing changes, since claims ripen with time.
const RECHECK: Duration = Duration::from_secs(1);
/// How long a table is passed over after it has turned us away, and after it has gone wrong.
const AFTER_REFUSAL: Duration = Duration::from_secs(5);
const AFTER_TROUBLE: Duration = Duration::from_secs(3600);

pub(super) struct Visit {
    session: Session,
    /// Outlives a stopped game, since a stock module spins on a channel closed before the leave.
    channel: Option<GameChannel>,
    /// Until when each table, by its serial, is passed over.
    shunned: BTreeMap<u64, Instant>,
}

impl Visit {
    pub(super) fn new(session: Session) -> Self {
        Self { session, channel: None, shunned: BTreeMap::new() }
    }

    /// Returns when `games_left` is down to 0.
    pub(super) async fn play(&mut self, games_left: &mut u64) -> Result<(), BotError> {
        let mut backoff = Backoff::default();
        while *games_left > 0 {
            let serial = match self.session.agent.bot.plan.clone() {
                Plan::Host(seats) => self.launch(seats, &mut backoff).await.map(|()| None)?,
                Plan::Join(policy) => Some(self.join(policy).await?),
            };
            let Some(channel) = &mut self.channel else { continue };
            let before = *games_left;
            let departure = table::play(&mut self.session, channel, games_left).await?;
            if !matches!(departure, Departure::Unseated { .. }) {
                self.session.leave_table().await?;
            }
            self.channel = None;
            self.session.agent.report(News::Left { reason: departure.to_string() });
            if let Some(serial) = serial.filter(|_| departure.is_trouble()) {
                self.shunned.insert(serial, Instant::now() + AFTER_TROUBLE);
            }
            if *games_left == before {
                self.session.idle(backoff.next()).await?;
            } else {
                backoff = Backoff::default();
            }
        }
        Ok(())
    }

    pub(super) async fn end(mut self) {
        self.session.part().await;
    }

    async fn launch(
        &mut self,
        seats: Vec<Occupant>,
        backoff: &mut Backoff,
    ) -> Result<(), BotError> {
        let (lobby, bot) = (&self.session.lobby, &self.session.agent.bot);
        let launch = Request::Launch(TableInfo {
            game: lobby.game().map(|game| game.id),
            seat_count: Some(seats.len() as u32),
            description: Some(format!("{} is a bot (ggzbot)", bot.name)),
            seats: (0..).zip(seats).collect(),
            ..TableInfo::default()
        });
        loop {
            self.open_channel().await?;
            match self.sit_down("launch", &launch).await {
                Err(error @ BotError::Refused { .. }) if !error.is_lasting() => {
                    let pause = backoff.next();
                    self.session.agent.report_retry(&error, pause);
                    self.session.idle(pause).await?;
                }
                other => return other,
            }
        }
    }

    /// Returns the table's serial.
    async fn join(&mut self, policy: JoinPolicy) -> Result<u64, BotError> {
        loop {
            // The choice is made again after the hand-over, since seats change meanwhile.
            match (self.choose_table(policy), &self.channel) {
                (None, _) => {
                    if let Ok(reply) = timeout(RECHECK, self.session.next_reply()).await {
                        reply?;
                    }
                }
                (Some(_), None) => self.open_channel().await?,
                (Some((id, serial)), Some(_)) => {
                    let join = Request::Join { table: Some(id), seat: None, spectator: false };
                    match self.sit_down("join", &join).await {
                        Err(BotError::Refused { code, .. }) if code != "no permission" => {
                            self.shunned.insert(serial, Instant::now() + AFTER_REFUSAL);
                        }
                        other => return other.map(|()| serial),
                    }
                }
            }
        }
    }

    fn choose_table(&mut self, policy: JoinPolicy) -> Option<(u32, u64)> {
        let (now, name) = (Instant::now(), &self.session.agent.bot.name);
        self.shunned.retain(|_, until| now < *until);
        let tables = self.session.lobby.tables.iter();
        let tables = tables.filter(|(_, table)| !self.shunned.contains_key(&table.serial));
        let claims =
            tables.filter_map(|(id, t)| Some((claim(t, name, policy, now)?, t.serial, *id)));
        claims.min().map(|(_, serial, id)| (id, serial))
    }

    /// The server must have acknowledged the channel before it gets a launch or join.
    async fn open_channel(&mut self) -> Result<(), BotError> {
        let (agent, recorder) = (self.session.agent.clone(), self.session.recorder.clone());
        self.channel = None;
        let opening = async {
            let mut connection =
                Connection::open(&agent.shared.address, Purpose::Game, recorder).await?;
            let (mut channel, mut early) = (Channel::new(), Vec::new());
            while !channel.is_greeted() {
                channel.receive(&connection.receive().await?)?;
            }
            connection.send(Channel::claim(&agent.bot.name).as_bytes());
            while !channel.is_ready() {
                early = channel.receive(&connection.receive().await?)?;
            }
            Ok(GameChannel { connection, channel, early })
        };
        self.channel = Some(tokio::select! {
            opened = opening => opened,
            idled = self.session.idle(ANSWER_TIME) => idled.and(Err(BotError::Silent("channel"))),
        }?);
        Ok(())
    }

    async fn sit_down(&mut self, action: &'static str, request: &Request) -> Result<(), BotError> {
        self.session.send(request);
        let outcome = |reply: &Reply| match (reply, reply.code_of(action).or(reply.code_of("join")))
        {
            (Reply::Seated { table, .. }, _) => Some(Ok(*table)),
            (_, None | Some("ok")) => None,
            (_, Some(code)) => Some(Err(BotError::Refused { action, code: code.to_owned() })),
        };
        let seated = self.session.wait_for(action, outcome).await?;
        // A refusal can use the channel up.
        let table = seated.inspect_err(|_| self.channel = None)?;
        self.session.agent.report(News::Seated { table });
        Ok(())
    }
}
