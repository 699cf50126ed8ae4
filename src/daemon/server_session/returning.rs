//! Going back to a seat that was lost.

use std::time::Duration;

use ggzbot_ggz::control::{Occupant, Request, Status};
use tokio::time::Instant;

use super::ServerSession;
use crate::daemon::config::Plan;
use crate::daemon::description::Description;
use crate::daemon::error::{BotError, Result};
use crate::daemon::event::EventKind;
use crate::daemon::seat_claim::{ClaimStatus, SeatClaim};
use crate::daemon::stock;

/// How long a server may take to free the seat that we have lost.
const FREEING_TIME: Duration = Duration::from_secs(10);

impl ServerSession {
    /// Only a person takes a seat back from a stand-in. A bot's is the owner's to give away.
    fn claim_status(&self, claim: &SeatClaim) -> ClaimStatus {
        let (bot, lobby) = (&self.session.agent.bot, &self.session.lobby);
        claim.status(lobby, &bot.name, bot.is_person() && stock::takes_stand_ins(bot, lobby))
    }

    /// The seat that a table's description keeps for a person, who may have come from elsewhere.
    fn described_seat_claim(&self) -> Option<SeatClaim> {
        let bot = &self.session.agent.bot;
        self.session.lobby.tables.iter().find_map(|(&id, table)| {
            let seat = Description::read(&table.description)?.seat_of(&bot.name)?;
            let mut claim =
                SeatClaim { in_game: true, ..self.session.seat_claim(seat, String::new()) };
            claim.update(id, table, &bot.name);
            let is_meant = self.session.agent.chosen_table().is_none_or(|chosen| chosen == id);
            let is_free = self.claim_status(&claim) != ClaimStatus::Gone;
            (is_meant && is_free).then_some(claim)
        })
    }

    /// Takes the seat that the bot has lost, if that still waits for it.
    pub(super) async fn go_back(&mut self) -> Result<bool> {
        let (agent, is_first) = (self.session.agent.clone(), std::mem::take(&mut self.is_new));
        let (bot, here) = (&agent.bot, self.session.room_name());
        let may_look = is_first && bot.is_person() && bot.resumes && bot.plan != Plan::Watch;
        let is_meant = |claim: &SeatClaim| {
            agent.chosen_table().is_none_or(|chosen| claim.table == Some(chosen))
        };
        let claim = agent.seat_claim().filter(|claim| claim.room == here && is_meant(claim));
        let Some(claim) = claim.or_else(|| self.described_seat_claim().filter(|_| may_look)) else {
            return Ok(false);
        };
        let deadline = Instant::now() + FREEING_TIME;
        let id = loop {
            match (self.claim_status(&claim), &self.channel) {
                (ClaimStatus::StillOurs, _) if Instant::now() < deadline => {
                    self.look_again().await?
                }
                (ClaimStatus::StillOurs | ClaimStatus::Gone, _) => return Ok(false),
                (ClaimStatus::Waiting(_), None) => self.open_channel().await?,
                (ClaimStatus::Waiting(id), Some(_)) => break id,
            }
        };
        let Some(table) = self.session.lobby.tables.get(&id) else { return Ok(false) };
        let had_stand_in = table.seats.get(&claim.seat).is_some_and(Occupant::is_bot);
        if table.status == Some(Status::Waiting) && !bot.wire.hides_interruptions {
            agent.abandon_game("it ended while the connection was down");
        }
        self.session.chat_policy.remember(&claim.past_players);
        let (table, seat) = (Some(id), claim.seat);
        agent.hold_seat_claim(claim);
        let join = Request::Join { table, seat: Some(seat), spectator: false };
        match self.sit_down("join", &join).await {
            Err(BotError::Refused { .. }) => return Ok(false),
            seated => seated?,
        }
        agent.report(EventKind::Returned { table, seat });
        if had_stand_in {
            agent.notify("A bot has played for you while you were away.");
        }
        Ok(true)
    }
}
