//! Opening a table, once the room can take it.

use ggzbot_core::BotRng;
use ggzbot_ggz::control::{Occupant, Request, TableInfo};

use super::{RECHECK, ServerSession};
use crate::daemon::control_session::ControlSession;
use crate::daemon::description;
use crate::daemon::error::{BotError, Result};
use crate::daemon::seating::seat_for;

impl ServerSession {
    pub(super) async fn launch(&mut self, seats: &[Occupant]) -> Result {
        let agent = self.session.agent.clone();
        let is_bot = !agent.bot.is_person();
        let tag = BotRng::new(agent.shared.draw_seed()).bits();
        let description = description::of_new_table(&agent.bot.name, agent.bot.is_person(), tag);
        let launch = Request::Launch(TableInfo {
            game: self.session.lobby.game().map(|game| game.id),
            seat_count: Some(seats.len() as u32),
            description: Some(description.clone()),
            seats: (0..).zip(seats.iter().cloned()).collect(),
            ..TableInfo::default()
        });
        let claim =
            self.session.seat_claim(seat_for((0..).zip(seats), &agent.bot.name), description);
        loop {
            self.await_room().await?;
            self.open_channel().await?;
            let turn = match self.session.lobby.is_embedded() {
                true => None,
                false => {
                    Some(self.session.serving(agent.shared.settings.locks.launch.lock()).await?)
                }
            };
            if turn.is_some() {
                self.session.list(["table"]).await?;
            }
            if !self.has_room() {
                continue;
            }
            let tables = self.session.lobby.tables.len();
            agent.hold_seat_claim(claim.clone());
            let launched = self.sit_down("launch", &launch).await;
            let is_full = launched.as_ref().is_err_and(|error| error.is_refusal("room full"));
            if is_full {
                agent.shared.room_limits().note_refusal(self.session.room_name(), tables);
            }
            drop(turn);
            match launched {
                Err(error @ BotError::Refused { .. }) if is_bot && !error.is_lasting() => {
                    agent.drop_seat_claim();
                    let pause = self.backoff.next();
                    agent.report_retry(&error, pause);
                    self.session.idle(pause).await?;
                }
                other => return other,
            }
        }
    }

    fn has_room(&self) -> bool {
        let ControlSession { agent, lobby, .. } = &self.session;
        let tables = lobby.tables.len();
        (lobby.is_embedded() || tables < agent.room_tables)
            && agent.shared.room_limits().allows(self.session.room_name(), tables)
    }

    async fn await_room(&mut self) -> Result {
        if !self.has_room() {
            self.channel = None;
            let crowded = BotError::Crowded(self.session.lobby.tables.len());
            if self.session.agent.bot.keeps_to_one_table {
                return Err(crowded);
            }
            self.session.agent.report_retry(&crowded, RECHECK);
        }
        while !self.has_room() {
            self.look_again().await?;
        }
        Ok(())
    }
}
