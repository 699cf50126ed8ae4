//! One stay on a server: from table to table, until enough games are played.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::backoff::Backoff;
use super::config::{JoinPolicy, Plan};
use super::connection::{Connection, Purpose};
use super::error::BotError;
use super::event::News;
use super::post::{Fate, OUR_MARK};
use super::seating::{claim, seat_for};
use super::session::{ANSWER_TIME, Session};
use super::table::{self, Departure, GameChannel};
use crate::ggz::control::{Channel, Occupant, Reply, Request, TableInfo};

/// How often the tables are looked at when nothing changes, since claims ripen with time.
const RECHECK: Duration = Duration::from_secs(1);
/// How long a table is passed over after it has turned us away, and after it has gone wrong.
const AFTER_REFUSAL: Duration = Duration::from_secs(5);
const AFTER_TROUBLE: Duration = Duration::from_secs(3600);
/// How long a server may take to free the seat that we have lost.
const FREEING_TIME: Duration = Duration::from_secs(10);

pub(super) struct Visit {
    session: Session,
    /// Outlives a stopped game, since a stock module spins on a channel closed before the leave.
    channel: Option<GameChannel>,
    /// Until when each table, by its serial, is passed over.
    shunned: BTreeMap<u64, Instant>,
    backoff: Backoff,
}

impl Visit {
    pub(super) fn new(session: Session) -> Self {
        let backoff = Backoff::new(session.agent.draw_seed());
        Self { session, channel: None, shunned: BTreeMap::new(), backoff }
    }

    /// Returns when `games_left` is down to 0.
    pub(super) async fn play(&mut self, games_left: &mut u64) -> Result<(), BotError> {
        let agent = self.session.agent.clone();
        while *games_left > 0 {
            if !self.go_back().await? {
                agent.give_up_post();
                if agent.is_to_stop() {
                    return Ok(());
                }
                match &agent.bot.plan {
                    Plan::Host(seats) => self.launch(seats).await?,
                    Plan::Join(policy) => self.join(*policy).await?,
                }
            }
            let serial = self.session.lobby.own_table().map(|table| table.serial);
            let Some(channel) = &mut self.channel else { continue };
            let (before, arrival) = (*games_left, Instant::now());
            let departure = table::play(&mut self.session, channel, games_left).await?;
            if !departure.is_accident() {
                agent.shared.board.set_post(&agent.bot.name, None);
            }
            if !matches!(departure, Departure::Unseated { .. }) {
                self.session.leave_table().await?;
            }
            self.channel = None;
            agent.report(News::Left { reason: departure.to_string() });
            if let Some(serial) = serial.filter(|_| departure.is_trouble()) {
                self.shunned.insert(serial, Instant::now() + AFTER_TROUBLE);
            }
            if *games_left < before || arrival.elapsed() > ANSWER_TIME {
                self.backoff.reset();
            } else {
                self.session.idle(self.backoff.next()).await?;
            }
            if self.session.lobby.has_forgotten_tables && *games_left > 0 {
                self.session.list(["table"]).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn end(mut self) {
        self.session.part().await;
    }

    /// Waits for news, but not for long.
    async fn look_again(&mut self) -> Result<(), BotError> {
        timeout(RECHECK, self.session.next_reply()).await.map_or(Ok(()), |reply| reply.map(drop))
    }

    /// Takes the seat that the bot has lost, if that still waits for it.
    async fn go_back(&mut self) -> Result<bool, BotError> {
        let agent = self.session.agent.clone();
        let here = self.session.room_name();
        let Some(post) = agent.post().filter(|post| post.room == here) else { return Ok(false) };
        let patience = Instant::now() + FREEING_TIME;
        loop {
            match (post.fate(&self.session.lobby, &agent.bot.name), &self.channel) {
                (Fate::StillOurs, _) if Instant::now() < patience => self.look_again().await?,
                (Fate::StillOurs | Fate::Gone, _) => return Ok(false),
                (Fate::Waiting(_), None) => self.open_channel().await?,
                (Fate::Waiting(id), Some(_)) => {
                    self.session.manners.remember(&post.company);
                    let (table, seat) = (Some(id), post.seat);
                    let join = Request::Join { table, seat: Some(seat), spectator: false };
                    return match self.sit_down("join", &join).await {
                        Err(BotError::Refused { .. }) => Ok(false),
                        seated => seated
                            .inspect(|()| agent.report(News::Returned { table, seat }))
                            .map(|()| true),
                    };
                }
            }
        }
    }

    async fn launch(&mut self, seats: &[Occupant]) -> Result<(), BotError> {
        let agent = self.session.agent.clone();
        let what = if agent.bot.is_person() { "plays in person" } else { "is a bot" };
        let description = format!("{} {what} {OUR_MARK}", agent.bot.name);
        let launch = Request::Launch(TableInfo {
            game: self.session.lobby.game().map(|game| game.id),
            seat_count: Some(seats.len() as u32),
            description: Some(description.clone()),
            seats: (0..).zip(seats.iter().cloned()).collect(),
            ..TableInfo::default()
        });
        let post = self.session.post(seat_for((0..).zip(seats), &agent.bot.name), description);
        loop {
            self.open_channel().await?;
            agent.hold_post(post.clone());
            match self.sit_down("launch", &launch).await {
                Err(error @ BotError::Refused { .. }) if !error.is_lasting() => {
                    let pause = self.backoff.next();
                    agent.report_retry(&error, pause);
                    self.session.idle(pause).await?;
                }
                other => return other,
            }
        }
    }

    async fn join(&mut self, policy: JoinPolicy) -> Result<(), BotError> {
        let agent = self.session.agent.clone();
        loop {
            // The choice is made again after the hand-over, since seats change meanwhile.
            let chosen = self.choose_table(policy);
            match (
                chosen.and_then(|id| self.session.lobby.tables.get_key_value(&id)),
                &self.channel,
            ) {
                (None, _) => self.look_again().await?,
                (Some(_), None) => self.open_channel().await?,
                (Some((&id, table)), Some(_)) => {
                    let seats = table.seats.iter().map(|(&number, seat)| (number, seat));
                    let mut post =
                        self.session.post(seat_for(seats, &agent.bot.name), String::new());
                    post.update(id, table, &agent.bot.name);
                    agent.hold_post(post);
                    let serial = table.serial;
                    let join = Request::Join { table: Some(id), seat: None, spectator: false };
                    match self.sit_down("join", &join).await {
                        Err(BotError::Refused { code, .. }) if code != "no permission" => {
                            self.shunned.insert(serial, Instant::now() + AFTER_REFUSAL);
                        }
                        other => return other,
                    }
                }
            }
        }
    }

    /// The table of a player who has asked the bot to come goes first.
    fn choose_table(&mut self, policy: JoinPolicy) -> Option<u32> {
        let (now, Session { agent, lobby, manners, .. }) = (Instant::now(), &self.session);
        self.shunned.retain(|_, until| now < *until);
        let inviter = manners.inviter();
        let claims = lobby.tables.iter().filter_map(|(&id, table)| {
            let is_asked =
                inviter.is_some() && table.seats.values().any(|it| it.player() == inviter);
            let policy = if is_asked { policy.max(JoinPolicy::Waiting) } else { policy };
            let is_shunned = self.shunned.contains_key(&table.serial);
            let claim =
                claim(table, &agent.bot.name, policy, now.into_std()).filter(|_| !is_shunned)?;
            Some((!is_asked, claim, table.serial, id))
        });
        claims.min().map(|(.., id)| id)
    }

    /// The server must have acknowledged the channel before it gets a launch or join.
    async fn open_channel(&mut self) -> Result<(), BotError> {
        let (agent, recorder) = (self.session.agent.clone(), self.session.recorder.clone());
        self.channel = None;
        let opening = async {
            let mut connection = Connection::open(&agent, Purpose::Game, recorder).await?;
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
            biased;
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
        let table = seated.inspect_err(|_| {
            self.channel = None;
            self.session.agent.give_up_post();
        })?;
        self.session.agent.report(News::Seated { table });
        Ok(())
    }
}
