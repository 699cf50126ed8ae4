//! One stay on a server: from table to table, until enough games are played.

mod joining;
mod launching;
mod returning;

use std::collections::BTreeMap;
use std::time::Duration;

use ggzbot_ggz::control::{Channel, KnownTable, Reply, Request};
use tokio::time::{Instant, timeout};

use super::backoff::Backoff;
use super::board::Demand;
use super::config::Plan;
use super::connection::{Connection, Purpose};
use super::departure::Departure;
use super::error::BotError;
use super::event::News;
use super::seating::RETURN_TIME;
use super::session::{ANSWER_TIME, Session};
use super::table::GameChannel;
use super::{hosting, stock, table};

/// How often the tables are looked at when nothing changes, since claims ripen with time.
const RECHECK: Duration = Duration::from_secs(1);
/// How long a table is passed over after it has gone wrong.
const AFTER_TROUBLE: Duration = Duration::from_secs(3600);

pub(super) struct Visit {
    session: Session,
    /// Outlives a stopped game, since a stock module spins on a channel closed before the leave.
    channel: Option<GameChannel>,
    /// Until when each table, by its serial, is passed over.
    shunned: BTreeMap<u64, Instant>,
    backoff: Backoff,
    /// Whether it has yet to look for its first table.
    is_new: bool,
}

impl Visit {
    pub(super) fn new(session: Session) -> Self {
        let backoff = Backoff::new(session.agent.draw_seed());
        Self { session, channel: None, shunned: BTreeMap::new(), backoff, is_new: true }
    }

    /// Returns when `games_left` is down to 0.
    pub(super) async fn play(&mut self, games_left: &mut u64) -> Result<(), BotError> {
        let agent = self.session.agent.clone();
        while *games_left > 0 {
            if !self.go_back().await? {
                agent.abandon_game("the table has ended, or has played on meanwhile");
                agent.give_up_post();
                if agent.is_to_stop() {
                    return Ok(());
                }
                match &agent.bot.plan {
                    Plan::Host(seats) => self.launch(seats).await?,
                    Plan::Join(policy) => self.join(*policy).await?,
                    Plan::Watch => self.watch().await?,
                }
            }
            agent.forget_chosen_table();
            let table = self.session.lobby.table.zip(self.session.lobby.own_table().cloned());
            let Some(channel) = &mut self.channel else { continue };
            let (before, arrival) = (*games_left, Instant::now());
            let departure = table::play(&mut self.session, channel, games_left).await?;
            let has_ended_play =
                channel.has_had_game && !departure.is_accident() && *games_left > 0;
            self.depart(departure, table).await?;
            // A person who has walked away must not be seated at one new game after another.
            if let Some(consent) = agent.shared.consent.as_ref().filter(|_| has_ended_play) {
                self.session.serving(consent()).await?;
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

    /// `table` is the one at which it sat, as that was when it came.
    async fn depart(
        &mut self,
        mut departure: Departure,
        table: Option<(u32, KnownTable)>,
    ) -> Result<(), BotError> {
        let agent = self.session.agent.clone();
        if matches!(departure, Departure::Done) {
            self.session.tell("That was my last game for now. Thank you for playing.");
            agent.shared.board.set_post(&agent.bot.name, None);
        } else if !departure.is_accident() {
            self.give_up_table(&departure);
        }
        if self.session.lobby.table.is_some()
            && let by @ Some(_) = self.session.leave_table().await?
        {
            departure = Departure::Unseated { reason: "boot".to_owned(), by };
            departure.kicker().inspect(|_| self.give_up_table(&departure));
        }
        self.channel = None;
        agent.shared.board.set_demand(&agent.bot.name, Demand::default());
        agent.report(News::Left { reason: departure.to_string() });
        let Some((id, table)) = table else { return Ok(()) };
        match (departure.kicker(), &agent.bot.plan) {
            (Some(by), Plan::Host(_)) => {
                return Err(BotError::Kicked { place: "its table", by: by.into() });
            }
            (Some(_), _) => {
                let now = self.session.lobby.tables.get(&id).filter(|it| it.serial == table.serial);
                let room = self.session.room_name();
                now.inspect(|it| agent.shared.kicks().bar_table(room, id, &it.description));
            }
            _ if departure.is_trouble() => self.shun(table.serial, AFTER_TROUBLE),
            _ if matches!(departure, Departure::TurnedAway) => self.shun(table.serial, RETURN_TIME),
            _ => {}
        }
        Ok(())
    }

    /// Tells the people who are there, and keeps in mind those who are not.
    fn give_up_table(&mut self, departure: &Departure) {
        let agent = self.session.agent.clone();
        let lost = if agent.is_in_game() { ", and this game is abandoned" } else { "" };
        self.session.tell(&format!("I am leaving{lost}: {departure}."));
        if let Some(post) = agent.post().filter(|_| agent.is_in_game()) {
            let lobby = &self.session.lobby;
            let is_absent =
                |name: &&String| lobby.own_table().is_some_and(|it| !it.has_player(name));
            for name in post.others.values().filter(is_absent) {
                agent.shared.guests().lost_games.set(name, agent.bot.game, ());
            }
            hosting::give_up(&agent.bot, lobby).iter().for_each(|it| self.session.send(it));
        }
        agent.abandon_game(departure);
        agent.give_up_post();
    }

    fn shun(&mut self, serial: u64, time: Duration) {
        self.shunned.insert(serial, Instant::now() + time);
    }

    /// Logs out. `stay` is how playing has ended, if that was not by an order.
    pub(super) async fn end(mut self, stay: Option<Result<(), BotError>>) -> Result<(), BotError> {
        let agent = self.session.agent.clone();
        if stay.is_none() {
            let can_go_on = stock::outlasts_leaving(&agent.bot, &self.session.lobby);
            self.session.tell(match (agent.is_in_game(), can_go_on) {
                (true, true) => {
                    "I am being stopped. If I am started again soon, this game goes on."
                }
                (true, false) => "I am being stopped, so this game is lost.",
                (false, _) => "I have to leave now. Thank you for playing.",
            });
            if agent.is_in_game() && !can_go_on && agent.bot.is_person() {
                agent.give_up_post();
            }
        }
        self.session.part().await;
        let Some(Err(error)) = stay else { return Ok(()) };
        let kicker = self.session.kicker(&error).await;
        Err(kicker.map_or(error, |by| BotError::Kicked { place: "the server", by }))
    }

    /// Waits for news, but not for long.
    async fn look_again(&mut self) -> Result<(), BotError> {
        timeout(RECHECK, self.session.next_reply()).await.map_or(Ok(()), |reply| reply.map(drop))
    }

    /// The server must have acknowledged the channel before it gets a launch or join.
    async fn open_channel(&mut self) -> Result<(), BotError> {
        let (agent, recorder) = (self.session.agent.clone(), self.session.recorder.clone());
        let key = self.session.key.clone();
        self.channel = None;
        let opening = async {
            let mut connection = Connection::open(&agent, Purpose::Game, recorder).await?;
            let (mut channel, mut early) = (Channel::new(), Vec::new());
            while !channel.is_greeted() {
                channel.receive(&connection.receive().await?)?;
            }
            connection.send(Channel::claim(&agent.bot.name, key).as_bytes());
            while !channel.is_ready() {
                early = channel.receive(&connection.receive().await?)?;
            }
            Ok(GameChannel { connection, channel, early, has_had_game: false })
        };
        let opened = self.session.serving(timeout(ANSWER_TIME, opening)).await?;
        self.channel = Some(opened.unwrap_or(Err(BotError::Silent("channel")))?);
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
