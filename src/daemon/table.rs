//! A bot at a table: it listens on both connections while its strategy thinks.

use std::time::Duration;

use ggzbot_ggz::control::{Channel, KnownTable, Reply};
use tokio::time::{Instant, timeout};

use super::board::Demand;
use super::chat::{filling_hint, is_of_bot};
use super::company::Company;
use super::config::Plan;
use super::connection::Connection;
use super::departure::Departure;
use super::description::Description;
use super::error::BotError;
use super::hosting::{Hosting, is_owner, is_unsettled};
use super::patience::{Decision, Patience};
use super::people::is_person;
use super::post::Post;
use super::session::{QUIET_TIME, Session};
use super::sitting::Sitting;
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
    session: &'a mut Session,
    sitting: Sitting,
    patience: Patience,
    company: Company,
    /// Whether the bot was in a game when the seats were last looked at.
    was_in_game: bool,
}

/// Plays until the table ends or `games_left` is down to 0.
pub(super) async fn play(
    session: &mut Session,
    line: &mut GameChannel,
    games_left: &mut u64,
) -> Result<Departure, BotError> {
    session.hosting = Hosting::default();
    let (sitting, patience) = (Sitting::new(session.agent.clone()), Patience::new());
    let mut table =
        Table { session, sitting, patience, company: Company::default(), was_in_game: false };
    table.look_at_seats();
    table.play(line, games_left).await
}

impl Table<'_> {
    async fn play(
        &mut self,
        line: &mut GameChannel,
        games_left: &mut u64,
    ) -> Result<Departure, BotError> {
        let mut fed = self.sitting.player.receive(&std::mem::take(&mut line.early));
        // Every protocol's host speaks first.
        let (mut quiet_since, mut owes_answer) = (Instant::now(), !line.channel.has_game_bytes());
        loop {
            self.follow_game(games_left);
            if std::mem::take(&mut self.sitting.has_progressed) {
                self.patience.note_sign();
            }
            if self.was_in_game && !std::mem::replace(&mut line.has_had_game, true) {
                self.warn_of_leaving();
            }
            if *games_left == 0 {
                self.sitting.finish_jobs(&self.company).await;
                return Ok(Departure::Done);
            } else if let Err(error) = fed {
                return Ok(Departure::Garbled(error));
            } else if self.sitting.is_stuck {
                return Ok(Departure::Stuck);
            }
            self.sitting.accept_invitation(&self.session.lobby);
            line.connection.send(&self.sitting.player.take_output());
            let stop_check =
                match self.patience.judge(&self.session.agent.bot, &self.company, self.was_in_game)
                {
                    Decision::Wait(stop_check) => stop_check,
                    Decision::Ask => {
                        self.ask_who_is_there();
                        continue;
                    }
                    Decision::Deserted if self.company.is_given_up => {
                        return Ok(Departure::GivenUp);
                    }
                    Decision::Deserted => return Ok(Departure::Deserted),
                    Decision::Idle => return Ok(Departure::Idle),
                    Decision::Unanswered => return Ok(Departure::Unanswered),
                };
            let is_changing = |table: &KnownTable| {
                is_unsettled(table) || table.seats.values().any(|seat| !seat.is_filled())
            };
            let changing = self.session.lobby.own_table().filter(|it| is_changing(it));
            let recheck = changing.map(|_| Instant::now() + RECHECK);
            let stop_check =
                [stop_check, recheck, Some(quiet_since + QUIET_TIME)].into_iter().flatten();
            tokio::select! {
                // The end of a game must be read before the leave that may follow it.
                biased;
                answer = or_never(&mut self.sitting.running) => self.sitting.conclude(answer),
                received = line.connection.receive() => {
                    let Ok(bytes) = received else {
                        return self.await_reason(line.channel.has_game_bytes()).await;
                    };
                    (quiet_since, owes_answer) = (Instant::now(), false);
                    fed = line.channel.receive(&bytes).and_then(|it| self.sitting.player.receive(&it));
                }
                reply = self.session.next_reply() => match reply? {
                    Reply::Unseated { reason, by } => {
                        return Ok(Departure::unseated(reason, by, line.channel.has_game_bytes()));
                    }
                    reply => self.hear(&reply),
                },
                () = until(stop_check.min()) => {
                    self.look_at_seats();
                    if quiet_since.elapsed() >= QUIET_TIME {
                        if owes_answer {
                            return Ok(Departure::ChannelSilent);
                        }
                        (quiet_since, owes_answer) = (Instant::now(), self.sitting.player.probe());
                    }
                }
            }
        }
    }

    fn follow_game(&mut self, games_left: &mut u64) {
        let Self { session, sitting, company, .. } = self;
        sitting.player.meet(&session.lobby);
        if !company.people.is_empty() || session.agent.level().is_some() {
            let bot = &session.agent.bot;
            let wish = session.agent.shared.guests().wish(bot.game, &company.people);
            let seat = session.agent.post().map(|post| post.seat).filter(|_| bot.has_levels);
            let wish =
                wish.zip(seat).filter(|(wish, seat)| !bot.wire.are_partners(*seat, wish.seat));
            sitting.set_level(wish.map(|(wish, _)| wish.level));
        }
        while *games_left > 0
            && !sitting.is_stuck
            && let Some(happening) = sitting.player.next()
        {
            sitting.handle(happening, games_left);
        }
        sitting.start_job(company);
        if std::mem::take(&mut sitting.has_restarted) {
            session.announce(
                "The server has reset the board, so that game is lost. This is a new one.",
            );
        }
        if session.agent.is_in_game() != self.was_in_game && *games_left > 0 {
            self.look_at_seats();
        }
    }

    fn hear(&mut self, reply: &Reply) {
        match reply {
            Reply::TableUpdate { action, table, .. } if table.id == self.session.lobby.table => {
                self.look_at_seats();
                if !table.seats.is_empty() {
                    self.patience.note_sign();
                }
                let leavers = table.seats.iter().filter_map(|(_, seat)| seat.player());
                leavers.filter(|_| action == "leave").for_each(|name| self.tell_of_absence(name));
            }
            Reply::Chat { from, text, .. } if self.company.has_person(from) && !is_of_bot(text) => {
                self.patience.note_sign();
                self.look_at_seats();
            }
            _ => self.note_demand(),
        }
    }

    /// Does what follows from the seats and the state of the game.
    fn look_at_seats(&mut self) {
        let Session { agent, lobby, hosting, .. } = self.session;
        (self.company, self.was_in_game) = (Company::of(agent, lobby), agent.is_in_game());
        let (bot, company) = (&agent.bot, &self.company);
        // Among our own bots the next game follows at once, and the state file need not hear of it.
        let has_only_bots = company.people.is_empty() && !company.has_vacancy && !bot.is_person();
        if let Some(post) = agent.post().filter(|_| self.was_in_game || !has_only_bots) {
            agent.hold_post(Post { in_game: self.was_in_game, ..post });
        }
        if self.was_in_game && !company.people.is_empty() && stock::takes_stand_ins(bot, lobby) {
            hosting.stand_in_for(&company.lost_bots);
        }
        let wish = agent.shared.guests().wish(bot.game, &company.people).filter(|_| bot.has_levels);
        for request in hosting.requests(bot, lobby, self.was_in_game, wish) {
            self.session.send(&request);
        }
        self.note_demand();
    }

    fn note_demand(&self) {
        let Session { agent, people, .. } = &*self.session;
        if matches!(agent.bot.plan, Plan::Host(_)) {
            let demand = Demand {
                is_full: self.was_in_game || !self.company.has_open_seat,
                is_in_use: self.was_in_game || !self.company.people.is_empty(),
                has_waiting_person: people.has_one_without_table(),
            };
            agent.shared.board.set_demand(&agent.bot.name, demand);
        }
    }

    fn tell_of_absence(&mut self, name: &str) {
        let Session { agent, lobby, .. } = &*self.session;
        let own = lobby.own_table().filter(|table| is_owner(&agent.bot, table));
        let is_player =
            own.and_then(|it| Description::read(&it.description)?.seat_of(name)).is_some();
        let news = match self.was_in_game {
            true if is_player => " has left, and the game waits.",
            true => return,
            false => " has left.",
        };
        if let Some(hint) = filling_hint(agent, lobby).filter(|_| is_person(agent, lobby, name)) {
            self.session.tell(&[name, news, &hint].concat());
        }
    }

    fn warn_of_leaving(&self) {
        let Session { agent, lobby, .. } = &*self.session;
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

    async fn await_reason(&mut self, has_heard_table: bool) -> Result<Departure, BotError> {
        let unseating = self.session.wait_for("leave", |reply| match reply {
            Reply::Unseated { reason, by } => {
                Some(Departure::unseated(reason.clone(), by.clone(), has_heard_table))
            }
            _ => None,
        });
        timeout(REASON_TIME, unseating).await.unwrap_or(Ok(Departure::ChannelClosed))
    }
}
