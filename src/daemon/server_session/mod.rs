//! One session on a server: from table to table, until enough games are played.

mod joining;
mod launching;
mod returning;

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::Duration;

use ggzbot_ggz::control::{Channel, KnownTable, Reply, Request};
use tokio::time::{Instant, timeout};

use super::backoff::Backoff;
use super::config::Plan;
use super::connection::{Connection, Purpose};
use super::control_session::{ANSWER_TIME, ControlSession};
use super::error::{BotError, Result};
use super::event::EventKind;
use super::leave_reason::LeaveReason;
use super::seating::RETURN_TIME;
use super::status_board::Demand;
use super::table::GameChannel;
use super::{hosting, stock, table};

/// How often the tables are looked at when nothing changes, since claims ripen with time.
const RECHECK: Duration = Duration::from_secs(1);
/// How long a table is passed over after it has gone wrong.
const AFTER_FAULT: Duration = Duration::from_secs(3600);

pub(super) struct ServerSession {
    session: ControlSession,
    /// Outlives a stopped game, since a stock module spins on a channel closed before the leave.
    channel: Option<GameChannel>,
    /// Until when each table, by its serial, is passed over.
    avoided: BTreeMap<u64, Instant>,
    backoff: Backoff,
    /// Whether it has yet to look for its first table.
    is_new: bool,
}

impl ServerSession {
    pub(super) fn new(session: ControlSession) -> Self {
        let backoff = Backoff::new(session.agent.shared.draw_seed());
        Self { session, channel: None, avoided: BTreeMap::new(), backoff, is_new: true }
    }

    /// Returns when `games_left` is down to 0.
    pub(super) async fn play(&mut self, games_left: &mut u64) -> Result {
        let agent = self.session.agent.clone();
        while *games_left > 0 {
            if !self.go_back().await? {
                agent.abandon_game("the table has ended, or has played on meanwhile");
                agent.drop_seat_claim();
                if agent.is_to_stop() {
                    return Ok(());
                }
                match &agent.bot.plan {
                    _ if agent.has_had_its_table() => {
                        return Err(BotError::NoTable(
                            "your place at the table is gone".to_owned(),
                        ));
                    }
                    Plan::Host(seats) => self.launch(seats).await?,
                    Plan::Join(policy) => self.join(*policy).await?,
                    Plan::Watch => self.watch().await?,
                }
            }
            agent.forget_chosen_table();
            let table = self.session.lobby.table.zip(self.session.lobby.own_table().cloned());
            let Some(channel) = &mut self.channel else { continue };
            let (before, arrival) = (*games_left, Instant::now());
            let reason = table::play(&mut self.session, channel, games_left).await?;
            let has_ended_play =
                channel.has_had_game && !reason.is_connection_failure() && *games_left > 0;
            self.leave(reason, table).await?;
            // A person who has walked away must not be seated at one new game after another.
            if has_ended_play && let Some(rematch_prompt) = &agent.shared.settings.rematch_prompt {
                self.session.serving(rematch_prompt()).await?;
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
    async fn leave(&mut self, mut reason: LeaveReason, table: Option<(u32, KnownTable)>) -> Result {
        let agent = self.session.agent.clone();
        if matches!(reason, LeaveReason::Done) {
            self.session.tell("That was my last game for now. Thank you for playing.");
            agent.shared.board.set_seat_claim(&agent.bot.name, None);
        } else if !reason.is_connection_failure() {
            self.give_up_table(&reason);
        }
        if self.session.lobby.table.is_some()
            && let by @ Some(_) = self.session.leave_table().await?
        {
            reason = LeaveReason::Unseated { reason: "boot".to_owned(), by };
            reason.kicker().inspect(|_| self.give_up_table(&reason));
        }
        self.channel = None;
        agent.shared.board.set_demand(&agent.bot.name, Demand::default());
        agent.report(EventKind::Left { reason: reason.to_string() });
        let Some((id, table)) = table else { return Ok(()) };
        match (reason.kicker(), &agent.bot.plan) {
            (Some(by), Plan::Host(_)) => {
                return Err(BotError::Kicked { place: "its table", by: by.into() });
            }
            (Some(_), _) => {
                let room = self.session.room_name();
                let current = self.session.lobby.tables.get(&id);
                if let Some(current) = current.filter(|current| current.serial == table.serial) {
                    agent.shared.kicks().bar_table(room, id, &current.description);
                }
            }
            _ if reason.is_table_faulty() => self.avoid(table.serial, AFTER_FAULT),
            _ if matches!(reason, LeaveReason::TurnedAway) => self.avoid(table.serial, RETURN_TIME),
            _ => {}
        }
        Ok(())
    }

    /// Tells the people who are there, and remembers those who are not.
    fn give_up_table(&mut self, reason: &LeaveReason) {
        let agent = self.session.agent.clone();
        let lost = if agent.is_in_game() { ", and this game is abandoned" } else { "" };
        self.session.tell(&format!("I am leaving{lost}: {reason}."));
        if let Some(claim) = agent.seat_claim().filter(|_| agent.is_in_game()) {
            let lobby = &self.session.lobby;
            let is_absent =
                |name: &&String| lobby.own_table().is_some_and(|table| !table.has_player(name));
            for name in claim.others.values().filter(is_absent) {
                agent.shared.preferences().lost_games.set(name, agent.bot.game, ());
            }
            self.session.send_all(hosting::give_up(&agent.bot, lobby));
        }
        agent.abandon_game(reason);
        agent.drop_seat_claim();
    }

    fn avoid(&mut self, serial: u64, time: Duration) {
        self.avoided.insert(serial, Instant::now() + time);
    }

    /// Logs out. `ending` is how playing has ended, if that was not by a stop.
    pub(super) async fn end(mut self, ending: Option<Result>) -> Result {
        let agent = self.session.agent.clone();
        if ending.is_none() {
            let can_go_on = stock::outlasts_leaving(&agent.bot, &self.session.lobby);
            self.session.tell(match (agent.is_in_game(), can_go_on) {
                (true, true) => {
                    "I am being stopped. If I am started again soon, this game goes on."
                }
                (true, false) => "I am being stopped, so this game is lost.",
                (false, _) => "I have to leave now. Thank you for playing.",
            });
            if agent.is_in_game() && !can_go_on && agent.bot.is_person() {
                agent.drop_seat_claim();
            }
        }
        self.session.log_out().await;
        let Some(Err(error)) = ending else { return Ok(()) };
        let kicker = self.session.kicker(&error).await;
        Err(kicker.map_or(error, |by| BotError::Kicked { place: "the server", by }))
    }

    /// Waits for news, but not for long.
    async fn look_again(&mut self) -> Result {
        timeout(RECHECK, self.session.next_reply()).await.map_or(Ok(()), |reply| reply.map(drop))
    }

    /// The server must have acknowledged the channel before it gets a launch or join.
    async fn open_channel(&mut self) -> Result {
        let (agent, recorder) = (self.session.agent.clone(), self.session.recorder.clone());
        let key = self.session.key.clone();
        self.channel = None;
        let opening = async {
            let mut connection = Connection::open(&agent, Purpose::Game, recorder).await?;
            let (mut channel, mut early) = (Channel::default(), Vec::new());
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

    async fn sit_down(&mut self, action: &'static str, request: &Request) -> Result {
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
        self.session.agent.shared.has_had_table.store(true, Ordering::Relaxed);
        self.session.agent.report(EventKind::Seated { table });
        Ok(())
    }
}
