//! A bot at a table: it listens on both connections while its strategy thinks.

use std::time::Duration;

use ggzbot_ggz::control::{Channel, KnownTable, Reply};
use tokio::time::{Instant, timeout};

use super::agent::Agent;
use super::chat::{filling_hint, is_of_bot};
use super::config::Plan;
use super::connection::Connection;
use super::control_session::{ControlSession, QUIET_TIME};
use super::description::Description;
use super::error::Result;
use super::game_session::GameSession;
use super::hosting::{Hosting, is_owner, is_unsettled};
use super::idle_timer::{Decision, IdleTimer};
use super::leave_reason::LeaveReason;
use super::occupancy::Occupancy;
use super::people::is_person;
use super::preferences::LevelRequest;
use super::seat_claim::SeatClaim;
use super::status_board::Demand;
use super::stock;
use crate::runtime::pacing::until;
use crate::runtime::pool::or_never;

/// How often a table with an empty seat is looked at, since a bot may cease to be expected and a
/// stand-in may become due.
const RECHECK: Duration = Duration::from_millis(500);
/// A game's module closes the channel of a player who is removed before the lobby says why.
const REASON_TIME: Duration = Duration::from_secs(2);

/// A connection that has been handed over.
pub(super) struct GameChannel {
    pub connection: Connection,
    pub channel: Channel,
    /// Game bytes that came with the acknowledgement.
    pub early: Vec<u8>,
    /// Whether a game has been played over it.
    pub has_had_game: bool,
}

struct Table<'a> {
    session: &'a mut ControlSession,
    game: GameSession,
    idle_timer: IdleTimer,
    occupancy: Occupancy,
    /// Whether the bot was in a game when the seats were last looked at.
    was_in_game: bool,
}

/// Plays until the table ends or `games_left` is down to 0.
pub(super) async fn play(
    session: &mut ControlSession,
    link: &mut GameChannel,
    games_left: &mut u64,
) -> Result<LeaveReason> {
    session.hosting = Hosting::default();
    let (game, idle_timer) = (GameSession::new(session.agent.clone()), IdleTimer::new());
    let mut table =
        Table { session, game, idle_timer, occupancy: Occupancy::default(), was_in_game: false };
    table.look_at_seats();
    table.play(link, games_left).await
}

fn level_request(Agent { bot, shared, .. }: &Agent, seats: &Occupancy) -> Option<LevelRequest> {
    shared.preferences().level_request(bot.game, &seats.people).filter(|_| bot.has_levels)
}

impl Table<'_> {
    async fn play(&mut self, link: &mut GameChannel, games_left: &mut u64) -> Result<LeaveReason> {
        let mut fed = self.game.player.stream().receive(&std::mem::take(&mut link.early));
        // Every protocol's host speaks first.
        let (mut quiet_since, mut owes_answer) = (Instant::now(), !link.channel.has_game_bytes());
        loop {
            self.follow_game(games_left);
            if std::mem::take(&mut self.game.has_progressed) {
                self.idle_timer.note_activity();
            }
            if self.was_in_game && !std::mem::replace(&mut link.has_had_game, true) {
                self.warn_of_leaving();
            }
            if *games_left == 0 {
                self.game.finish_jobs(&self.occupancy).await;
                return Ok(LeaveReason::Done);
            } else if let Err(error) = fed {
                return Ok(LeaveReason::Garbled(error));
            } else if self.game.is_stuck {
                return Ok(LeaveReason::Stuck);
            }
            self.game.accept_invitation(&self.session.lobby);
            link.connection.send(&self.game.player.take_output());
            let bot = &self.session.agent.bot;
            let idle_check = match self.idle_timer.decide(bot, &self.occupancy, self.was_in_game) {
                Decision::Wait(time) => time,
                Decision::Ask => {
                    self.ask_who_is_there();
                    continue;
                }
                Decision::Leave(reason) => return Ok(reason),
            };
            let is_changing = |table: &KnownTable| {
                is_unsettled(table) || table.seats.values().any(|seat| !seat.is_filled())
            };
            let changing = self.session.lobby.own_table().filter(|table| is_changing(table));
            let recheck = changing.map(|_| Instant::now() + RECHECK);
            let checks = [idle_check, recheck, Some(quiet_since + QUIET_TIME)];
            tokio::select! {
                // The end of a game must be read before the leave that may follow it.
                biased;
                answer = or_never(&mut self.game.running) => self.game.conclude(answer),
                received = link.connection.receive() => {
                    let Ok(bytes) = received else {
                        return self.await_reason(link.channel.has_game_bytes()).await;
                    };
                    (quiet_since, owes_answer) = (Instant::now(), false);
                    let stream = self.game.player.stream();
                    fed = link.channel.receive(&bytes).and_then(|bytes| stream.receive(&bytes));
                }
                reply = self.session.next_reply() => match reply? {
                    Reply::Unseated { reason, by } => {
                        return Ok(LeaveReason::unseated(reason, by, link.channel.has_game_bytes()));
                    }
                    reply => self.handle_incoming(&reply),
                },
                () = until(checks.into_iter().flatten().min()) => {
                    self.look_at_seats();
                    if quiet_since.elapsed() >= QUIET_TIME {
                        if owes_answer {
                            return Ok(LeaveReason::ChannelSilent);
                        }
                        quiet_since = Instant::now();
                        owes_answer = self.game.player.stream().probe();
                    }
                }
            }
        }
    }

    fn follow_game(&mut self, games_left: &mut u64) {
        let Self { session, game, occupancy, .. } = self;
        game.player.update_seats(&session.lobby);
        if !occupancy.people.is_empty() || session.agent.level().is_some() {
            let agent @ Agent { bot, .. } = &session.agent;
            let seat = agent.seat_claim().map(|claim| claim.seat);
            let is_opponent = |other| seat.is_some_and(|own| !bot.wire.are_partners(own, other));
            let request = level_request(agent, occupancy);
            game.set_level(
                request.filter(|asked| is_opponent(asked.seat)).map(|asked| asked.level),
            );
        }
        while *games_left > 0
            && !game.is_stuck
            && let Some(event) = game.player.next()
        {
            game.handle(event, games_left);
        }
        game.start_job(occupancy);
        if std::mem::take(&mut game.has_restarted) {
            let news = "The server has reset the board, so that game is lost. This is a new one.";
            session.announce(news);
        }
        if session.agent.is_in_game() != self.was_in_game && *games_left > 0 {
            self.look_at_seats();
        }
    }

    fn handle_incoming(&mut self, reply: &Reply) {
        match reply {
            Reply::TableUpdate { action, table, .. } if table.id == self.session.lobby.table => {
                self.look_at_seats();
                if !table.seats.is_empty() {
                    self.idle_timer.note_activity();
                }
                let leavers = table.seats.iter().filter_map(|(_, seat)| seat.player());
                leavers.filter(|_| action == "leave").for_each(|name| self.tell_of_absence(name));
            }
            Reply::Chat { from, text, .. }
                if self.occupancy.has_person(from) && !is_of_bot(text) =>
            {
                self.idle_timer.note_activity();
                self.look_at_seats();
            }
            _ => self.note_demand(),
        }
    }

    /// Does what follows from the seats and the state of the game.
    fn look_at_seats(&mut self) {
        let ControlSession { agent, lobby, hosting, .. } = self.session;
        (self.occupancy, self.was_in_game) = (Occupancy::of(agent, lobby), agent.is_in_game());
        let (bot, occupancy) = (&agent.bot, &self.occupancy);
        // Among our own bots the next game follows at once, and the state file need not hear of it.
        let has_only_bots =
            occupancy.people.is_empty() && !occupancy.has_vacancy && !bot.is_person();
        if let Some(claim) = agent.seat_claim().filter(|_| self.was_in_game || !has_only_bots) {
            agent.hold_seat_claim(SeatClaim { in_game: self.was_in_game, ..claim });
        }
        if self.was_in_game && !occupancy.people.is_empty() && stock::takes_stand_ins(bot, lobby) {
            hosting.stand_in_for(&occupancy.lost_bots);
        }
        let requests =
            hosting.requests(bot, lobby, self.was_in_game, level_request(agent, occupancy));
        self.session.send_all(requests);
        self.note_demand();
    }

    fn note_demand(&self) {
        let ControlSession { agent, people, .. } = &*self.session;
        if matches!(agent.bot.plan, Plan::Host(_)) {
            let demand = Demand {
                is_full: self.was_in_game || !self.occupancy.has_open_seat,
                is_in_use: self.was_in_game || !self.occupancy.people.is_empty(),
                has_waiting_person: people.has_one_without_table(),
            };
            agent.shared.board.set_demand(&agent.bot.name, demand);
        }
    }

    fn tell_of_absence(&mut self, name: &str) {
        let ControlSession { agent, lobby, .. } = &*self.session;
        let own = lobby.own_table().filter(|table| is_owner(&agent.bot, table));
        let is_player =
            own.and_then(|table| Description::read(&table.description)?.seat_of(name)).is_some();
        let text = match self.was_in_game {
            true if is_player => " has left, and the game waits.",
            true => return,
            false => " has left.",
        };
        if let Some(hint) = filling_hint(agent, lobby).filter(|_| is_person(agent, lobby, name)) {
            self.session.tell(&[name, text, &hint].concat());
        }
    }

    fn warn_of_leaving(&self) {
        let ControlSession { agent, lobby, .. } = &*self.session;
        if !lobby.is_spectator && !stock::outlasts_leaving(&agent.bot, lobby) {
            agent.notify("This server cannot keep the game for you if you leave it.");
        }
    }

    fn ask_who_is_there(&mut self) {
        let text = match self.session.agent.bot.break_time.map(humantime::format_duration) {
            Some(time) => {
                format!("Are you still there? Move or say anything, or I leave in {time}.")
            }
            None => "Are you still there? I am waiting for you.".to_owned(),
        };
        self.session.announce(&text);
    }

    async fn await_reason(&mut self, has_heard_table: bool) -> Result<LeaveReason> {
        let unseating = self.session.wait_for("leave", |reply| match reply {
            Reply::Unseated { reason, by } => {
                Some(LeaveReason::unseated(reason.clone(), by.clone(), has_heard_table))
            }
            _ => None,
        });
        timeout(REASON_TIME, unseating).await.unwrap_or(Ok(LeaveReason::ChannelClosed))
    }
}
