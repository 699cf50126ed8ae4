//! One stay on a server: from table to table, until enough games are played.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::backoff::Backoff;
use super::board::Demand;
use super::config::{JoinPolicy, Plan};
use super::connection::{Connection, Purpose};
use super::departure::Departure;
use super::description::{self, Description};
use super::error::BotError;
use super::event::News;
use super::hosting;
use super::people::is_person;
use super::post::{Fate, Post};
use super::seating::{Claim, RETURN_TIME, Seeker, is_in_play, seat_for};
use super::session::{ANSWER_TIME, Session};
use super::table::{self, GameChannel};
use super::user;
use crate::game::BotRng;
use crate::ggz::control::{Channel, KnownTable, Occupant, Reply, Request, Status, TableInfo};

/// How often the tables are looked at when nothing changes, since claims ripen with time.
const RECHECK: Duration = Duration::from_secs(1);
/// How long a table is passed over after it has turned us away, and after it has gone wrong.
const AFTER_REFUSAL: Duration = Duration::from_secs(5);
const AFTER_TROUBLE: Duration = Duration::from_secs(3600);
/// How long a server may take to free the seat that we have lost.
const FREEING_TIME: Duration = Duration::from_secs(10);
/// After how long a person who finds no seat is told why. A further table opens within this time.
const EXPLAINING_TIME: Duration = Duration::from_secs(4);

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
                agent.abandon_game("its table has ended, or has gone on without it");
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
            self.depart(departure, table).await?;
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
                now.inspect(|it| agent.shared.barred_tables().add(room, id, &it.description));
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
        if agent.is_in_game() {
            hosting::give_up(&agent.bot, &self.session.lobby)
                .iter()
                .for_each(|it| self.session.send(it));
        }
        let lobby = &self.session.lobby;
        let vacancies = lobby.own_table().into_iter().flat_map(|table| table.vacated.values());
        let absent = vacancies.filter_map(|it| it.player.as_deref());
        for name in absent.filter(|it| agent.is_in_game() && is_person(&agent, lobby, it)) {
            agent.shared.guests().lost_games.set(name, agent.bot.game, ());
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
            self.session.tell(match agent.is_in_game() {
                true => "I am being stopped. If I am started again soon, this game goes on.",
                false => "I have to leave now. Thank you for playing.",
            });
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

    /// The seat that a table's description keeps for a person, who may have come from elsewhere.
    fn described_post(&self) -> Option<Post> {
        let bot = &self.session.agent.bot;
        self.session.lobby.tables.iter().find_map(|(&id, table)| {
            let seat = Description::read(&table.description)?.seat_of(&bot.name)?;
            let mut post = Post { in_game: true, ..self.session.post(seat, String::new()) };
            post.update(id, table, &bot.name);
            let is_meant = self.session.agent.chosen_table().is_none_or(|chosen| chosen == id);
            let is_free = post.fate(&self.session.lobby, &bot.name, true) != Fate::Gone;
            (is_meant && is_free).then_some(post)
        })
    }

    /// Takes the seat that the bot has lost, if that still waits for it.
    async fn go_back(&mut self) -> Result<bool, BotError> {
        let (agent, is_first) = (self.session.agent.clone(), std::mem::take(&mut self.is_new));
        let (bot, here) = (&agent.bot, self.session.room_name());
        let may_look = is_first && bot.is_person() && bot.resumes && bot.plan != Plan::Watch;
        let is_meant = |post: &Post| agent.chosen_table().is_none_or(|it| post.table == Some(it));
        let post = agent.post().filter(|post| post.room == here && is_meant(post));
        let Some(post) = post.or_else(|| self.described_post().filter(|_| may_look)) else {
            return Ok(false);
        };
        let patience = Instant::now() + FREEING_TIME;
        let id = loop {
            match (post.fate(&self.session.lobby, &bot.name, bot.is_person()), &self.channel) {
                (Fate::StillOurs, _) if Instant::now() < patience => self.look_again().await?,
                (Fate::StillOurs | Fate::Gone, _) => return Ok(false),
                (Fate::Waiting(_), None) => self.open_channel().await?,
                (Fate::Waiting(id), Some(_)) => break id,
            }
        };
        let Some(table) = self.session.lobby.tables.get(&id) else { return Ok(false) };
        let had_stand_in = table.seats.get(&post.seat).is_some_and(Occupant::is_bot);
        if table.status == Some(Status::Waiting) && !bot.wire.hides_interruptions {
            agent.abandon_game("it ended while the connection was down");
        }
        self.session.manners.remember(&post.company);
        let (table, seat) = (Some(id), post.seat);
        agent.hold_post(post);
        match self
            .sit_down("join", &Request::Join { table, seat: Some(seat), spectator: false })
            .await
        {
            Err(BotError::Refused { .. }) => return Ok(false),
            seated => seated?,
        }
        agent.report(News::Returned { table, seat });
        if had_stand_in {
            agent.notify("A bot has played for you while you were away.");
        }
        Ok(true)
    }

    async fn launch(&mut self, seats: &[Occupant]) -> Result<(), BotError> {
        let agent = self.session.agent.clone();
        let tag = BotRng::new(agent.draw_seed()).bits();
        let description = description::of_new_table(&agent.bot.name, agent.bot.is_person(), tag);
        let launch = Request::Launch(TableInfo {
            game: self.session.lobby.game().map(|game| game.id),
            seat_count: Some(seats.len() as u32),
            description: Some(description.clone()),
            seats: (0..).zip(seats.iter().cloned()).collect(),
            ..TableInfo::default()
        });
        let post = self.session.post(seat_for((0..).zip(seats), &agent.bot.name), description);
        loop {
            self.await_room().await?;
            self.open_channel().await?;
            let turn = match self.session.lobby.is_embedded() {
                true => None,
                false => Some(self.session.serving(agent.shared.launching.lock()).await?),
            };
            if turn.is_some() {
                self.session.list(["table"]).await?;
            }
            if !self.has_room() {
                continue;
            }
            let tables = self.session.lobby.tables.len();
            agent.hold_post(post.clone());
            let launched = self.sit_down("launch", &launch).await;
            let is_full = launched.as_ref().is_err_and(|error| error.is_refusal("room full"));
            if is_full {
                agent.shared.room_limits().note_refusal(self.session.room_name(), tables);
            }
            drop(turn);
            match launched {
                Err(error @ BotError::Refused { .. })
                    if !error.is_lasting() && !agent.bot.is_person() =>
                {
                    agent.give_up_post();
                    let pause = self.backoff.next();
                    agent.report_retry(&error, pause);
                    self.session.idle(pause).await?;
                }
                other => return other,
            }
        }
    }

    fn has_room(&self) -> bool {
        let Session { agent, lobby, .. } = &self.session;
        let tables = lobby.tables.len();
        (lobby.is_embedded() || tables < agent.room_tables)
            && agent.shared.room_limits().allows(self.session.room_name(), tables)
    }

    async fn await_room(&mut self) -> Result<(), BotError> {
        if !self.has_room() {
            self.channel = None;
            let crowded = BotError::Crowded(self.session.lobby.tables.len());
            self.session.agent.report_retry(&crowded, RECHECK);
        }
        while !self.has_room() {
            self.look_again().await?;
        }
        Ok(())
    }

    async fn join(&mut self, policy: JoinPolicy) -> Result<(), BotError> {
        let agent = self.session.agent.clone();
        let mut explanation = Some(Instant::now() + EXPLAINING_TIME);
        loop {
            self.check_chosen_table(|table| {
                let is_kept = table.seats.values().any(|it| it.is_reserved_for(&agent.bot.name));
                table.has_open_seat() || is_kept
            })?;
            // The choice is made again after the hand-over, since seats change meanwhile.
            let chosen = self.choose_table(policy);
            match (
                chosen.and_then(|id| self.session.lobby.tables.get_key_value(&id)),
                &self.channel,
            ) {
                (None, _) => {
                    explanation
                        .take_if(|time| *time <= Instant::now())
                        .inspect(|_| self.explain_wait());
                    self.look_again().await?;
                }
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
                            agent.give_up_post();
                            self.shun(serial, AFTER_REFUSAL);
                        }
                        other => return other,
                    }
                }
            }
        }
    }

    fn check_chosen_table(&self, has_place: impl Fn(&KnownTable) -> bool) -> Result<(), BotError> {
        let Some(id) = self.session.agent.chosen_table() else { return Ok(()) };
        let problem = match self.session.lobby.tables.get(&id) {
            None => format!("the room has no table {id}"),
            Some(table) if !has_place(table) => format!("table {id} has no free seat"),
            Some(_) => return Ok(()),
        };
        Err(BotError::NoTable(problem))
    }

    fn explain_wait(&self) {
        let Session { agent, lobby, .. } = &self.session;
        if !agent.bot.is_person() {
            return;
        }
        let lines = user::table_list(lobby.tables.iter().map(|(&id, table)| (id, table)));
        lines.into_iter().for_each(|line| agent.notify(line));
        agent.notify(match agent.chosen_table() {
            Some(_) => "A seat that its player may come back to is left alone for two minutes.",
            None => "You take the first seat that is sure to be free. `--table N` chooses a table, and `--host` opens one.",
        });
    }

    /// The table of a player who has asked the bot to come goes first.
    fn choose_table(&mut self, policy: JoinPolicy) -> Option<u32> {
        let (now, Session { agent, lobby, manners, .. }) = (Instant::now(), &self.session);
        self.shunned.retain(|_, until| now < *until);
        let (chosen, room) = (agent.chosen_table(), self.session.room_name());
        let seeker = Seeker {
            name: &agent.bot.name,
            policy,
            doubts_status: agent.bot.wire.hides_interruptions && !lobby.is_embedded(),
            is_sent: false,
            is_counted: agent.shared.games.is_some(),
            is_ours: &|name| !agent.bot.is_person() && agent.shared.board.has_bot(name),
        };
        let claims = lobby.tables.iter().filter_map(|(&id, table)| {
            let is_sent =
                chosen == Some(id) || manners.inviter().is_some_and(|it| table.has_player(it));
            let policy = if is_sent { JoinPolicy::Any } else { policy };
            let claim = Seeker { policy, is_sent, ..seeker }.claim(table, now.into_std())?;
            let is_invited = is_sent || claim == Claim::Reserved;
            let is_barred = !is_invited && agent.shared.barred_tables().has(room, id, table);
            let is_allowed = !is_barred && !self.shunned.contains_key(&table.serial);
            (is_allowed && chosen.is_none_or(|it| it == id)).then_some((
                !is_sent,
                claim,
                table.serial,
                id,
            ))
        });
        claims.min().map(|(.., id)| id)
    }

    /// Without a choice, the first table that has a game under way.
    async fn watch(&mut self) -> Result<(), BotError> {
        let agent = self.session.agent.clone();
        if !self.session.lobby.game().is_some_and(|game| game.spectators) {
            return Err(BotError::NoTable("the tables of this room take no spectators".to_owned()));
        }
        loop {
            self.check_chosen_table(|_| true)?;
            let (now, Session { lobby, .. }) = (Instant::now().into_std(), &self.session);
            let first = lobby.tables.iter().find(|(id, table)| {
                is_in_play(table, now)
                    && table.players().next().is_some()
                    && !agent.shared.barred_tables().has(self.session.room_name(), **id, table)
            });
            match (agent.chosen_table().or(first.map(|(&id, _)| id)), &self.channel) {
                (None, _) => self.look_again().await?,
                (Some(_), None) => self.open_channel().await?,
                (table, Some(_)) => {
                    let join = Request::Join { table, seat: None, spectator: true };
                    return self.sit_down("join", &join).await;
                }
            }
        }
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
            Ok(GameChannel { connection, channel, early })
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
