//! Going back to a seat that was lost.

use std::time::Duration;

use ggzbot_ggz::control::{Occupant, Request, Status};
use tokio::time::Instant;

use super::Visit;
use crate::daemon::config::Plan;
use crate::daemon::description::Description;
use crate::daemon::error::BotError;
use crate::daemon::event::News;
use crate::daemon::post::{Fate, Post};
use crate::daemon::stock;

/// How long a server may take to free the seat that we have lost.
const FREEING_TIME: Duration = Duration::from_secs(10);

impl Visit {
    /// Only a person takes a seat back from a stand-in. A bot's is the owner's to give away.
    fn fate(&self, post: &Post) -> Fate {
        let (bot, lobby) = (&self.session.agent.bot, &self.session.lobby);
        post.fate(lobby, &bot.name, bot.is_person() && stock::takes_stand_ins(bot, lobby))
    }

    /// The seat that a table's description keeps for a person, who may have come from elsewhere.
    fn described_post(&self) -> Option<Post> {
        let bot = &self.session.agent.bot;
        self.session.lobby.tables.iter().find_map(|(&id, table)| {
            let seat = Description::read(&table.description)?.seat_of(&bot.name)?;
            let mut post = Post { in_game: true, ..self.session.post(seat, String::new()) };
            post.update(id, table, &bot.name);
            let is_meant = self.session.agent.chosen_table().is_none_or(|chosen| chosen == id);
            let is_free = self.fate(&post) != Fate::Gone;
            (is_meant && is_free).then_some(post)
        })
    }

    /// Takes the seat that the bot has lost, if that still waits for it.
    pub(super) async fn go_back(&mut self) -> Result<bool, BotError> {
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
            match (self.fate(&post), &self.channel) {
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
        let join = Request::Join { table, seat: Some(seat), spectator: false };
        match self.sit_down("join", &join).await {
            Err(BotError::Refused { .. }) => return Ok(false),
            seated => seated?,
        }
        agent.report(News::Returned { table, seat });
        if had_stand_in {
            agent.notify("A bot has played for you while you were away.");
        }
        Ok(true)
    }
}
