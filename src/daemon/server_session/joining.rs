//! Finding somebody else's table, to play or to watch.

use std::time::Duration;

use ggzbot_ggz::control::{KnownTable, Occupant, Request};
use tokio::time::Instant;

use super::ServerSession;
use crate::daemon::config::JoinPolicy;
use crate::daemon::control_session::ControlSession;
use crate::daemon::error::{BotError, Result};
use crate::daemon::listing;
use crate::daemon::seating::{JoinReason, SeatFinder, is_in_play, seat_for};

/// How long a table is passed over after it has refused us.
const AFTER_REFUSAL: Duration = Duration::from_secs(5);
/// After how long a person who finds no seat is told why. A further table opens within this time.
const EXPLAINING_TIME: Duration = Duration::from_secs(4);

impl ServerSession {
    pub(super) async fn join(&mut self, policy: JoinPolicy) -> Result {
        let agent = self.session.agent.clone();
        let mut explanation = Some(Instant::now() + EXPLAINING_TIME);
        loop {
            let is_kept = |seat: &Occupant| seat.is_reserved_for(&agent.bot.name);
            self.check_chosen_table(|table| {
                let is_closed =
                    agent.bot.keeps_to_one_table && is_in_play(table, Instant::now().into_std());
                !is_closed && (table.has_open_seat() || table.seats.values().any(is_kept))
            })?;
            // The choice is made again after the hand-over, since seats change meanwhile.
            let chosen = self.choose_table(policy);
            let chosen = chosen.and_then(|id| self.session.lobby.tables.get_key_value(&id));
            match (chosen, &self.channel) {
                (None, _) => {
                    if explanation.take_if(|time| *time <= Instant::now()).is_some() {
                        self.explain_wait();
                    }
                    self.look_again().await?;
                }
                (Some(_), None) => self.open_channel().await?,
                (Some((&id, table)), Some(_)) => {
                    let seats = table.seats.iter().map(|(&number, seat)| (number, seat));
                    let mut claim =
                        self.session.seat_claim(seat_for(seats, &agent.bot.name), String::new());
                    claim.update(id, table, &agent.bot.name);
                    agent.hold_seat_claim(claim);
                    let serial = table.serial;
                    let join = Request::Join { table: Some(id), seat: None, spectator: false };
                    match self.sit_down("join", &join).await {
                        Err(BotError::Refused { code, .. }) if code != "no permission" => {
                            agent.drop_seat_claim();
                            self.avoid(serial, AFTER_REFUSAL);
                        }
                        other => return other,
                    }
                }
            }
        }
    }

    fn check_chosen_table(&self, has_place: impl Fn(&KnownTable) -> bool) -> Result {
        let Some(id) = self.session.agent.chosen_table() else { return Ok(()) };
        let problem = match self.session.lobby.tables.get(&id) {
            None => format!("the room has no table {id}"),
            Some(table) if !has_place(table) => format!("table {id} has no free seat"),
            Some(_) => return Ok(()),
        };
        Err(BotError::NoTable(problem))
    }

    fn explain_wait(&self) {
        let ControlSession { agent, lobby, .. } = &self.session;
        if !agent.bot.is_person() {
            return;
        }
        let lines = listing::table_list(&lobby.tables);
        let lines = lines.into_iter().filter(|_| !agent.bot.keeps_to_one_table);
        lines.for_each(|line| agent.notify(line));
        agent.notify(match agent.chosen_table() {
            Some(_) => "A seat that its player may come back to is left alone for two minutes.",
            None => {
                "You take the first seat that is sure to be free. \
                     `--table N` chooses a table, and `--host` opens one."
            }
        });
    }

    /// The table of a player who has asked the bot to come goes first.
    fn choose_table(&mut self, policy: JoinPolicy) -> Option<u32> {
        let now = Instant::now();
        let ControlSession { agent, lobby, chat_policy, .. } = &self.session;
        self.avoided.retain(|_, until| now < *until);
        let (chosen, room) = (agent.chosen_table(), self.session.room_name());
        let finder = SeatFinder {
            name: &agent.bot.name,
            policy,
            doubts_status: agent.bot.wire.hides_interruptions && !lobby.is_embedded(),
            is_sent: false,
            is_counted: agent.shared.settings.games.is_some(),
            is_ours: &|name| !agent.bot.is_person() && agent.shared.board.has_had_bot(name),
        };
        let claims = lobby.tables.iter().filter_map(|(&id, table)| {
            let is_sent = chosen == Some(id)
                || chat_policy.inviter().is_some_and(|inviter| table.has_player(inviter));
            let policy = if is_sent { JoinPolicy::Any } else { policy };
            let claim = SeatFinder { policy, is_sent, ..finder }.claim(table, now.into_std())?;
            let is_invited = is_sent || claim == JoinReason::Reserved;
            let is_barred = !is_invited && agent.shared.kicks().is_table_barred(room, id, table);
            let is_allowed = !is_barred && !self.avoided.contains_key(&table.serial);
            let is_meant = chosen.is_none_or(|chosen| chosen == id);
            (is_allowed && is_meant).then_some((!is_sent, claim, table.serial, id))
        });
        claims.min().map(|(.., id)| id)
    }

    /// Without a choice, the first table that has a game under way.
    pub(super) async fn watch(&mut self) -> Result {
        let agent = self.session.agent.clone();
        if !self.session.lobby.game().is_some_and(|game| game.spectators) {
            return Err(BotError::NoTable("the tables of this room take no spectators".to_owned()));
        }
        loop {
            self.check_chosen_table(|_| true)?;
            let (now, ControlSession { lobby, .. }) = (Instant::now().into_std(), &self.session);
            let first = lobby.tables.iter().find(|(id, table)| {
                is_in_play(table, now)
                    && table.players().next().is_some()
                    && !agent.shared.kicks().is_table_barred(self.session.room_name(), **id, table)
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
}
