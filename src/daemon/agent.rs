//! One bot: its settings, what it has been told to do, and what it reports.

use std::sync::Arc;
use std::time::Duration;

use ggzbot_core::{Seed, Verdict};
use tokio::sync::watch;

use super::board::Activity;
use super::config::{Address, Bot};
use super::error::BotError;
use super::event::{Event, News};
use super::post::{Post, SERVER_BOT};
use super::shared::Shared;
use crate::adapters::Level;
use crate::results::Played;

/// What a bot has been told to do. An order is never taken back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    #[default]
    Play,
    /// Its running game, if it has one.
    Finish,
    Leave,
}

#[derive(Default)]
pub(super) struct Duty {
    pub order: Order,
    /// It stays set while the bot is on its way back to that game.
    pub is_in_game: bool,
    /// Whether it is to finish because the server is closing its room.
    pub is_room_closed: bool,
    /// The level at which it plays, where a person has asked for one.
    level: Option<Level>,
    /// The table that a person has chosen, until they sit there.
    chosen_table: Option<u32>,
}

/// One bot and its surroundings.
#[derive(Clone)]
pub(super) struct Agent {
    pub bot: Arc<Bot>,
    pub address: Address,
    /// In a ggzd's room with this many tables, it opens no other.
    pub room_tables: usize,
    pub shared: Arc<Shared>,
    pub duty: watch::Sender<Duty>,
}

impl Agent {
    pub(super) fn new(bot: Bot, address: Address, room_tables: usize, shared: Arc<Shared>) -> Self {
        let duty = Duty { chosen_table: bot.first_table, ..Duty::default() };
        Self { bot: Arc::new(bot), address, room_tables, shared, duty: watch::Sender::new(duty) }
    }

    /// Another bot on the same server.
    pub(super) fn beside(&self, bot: Bot) -> Self {
        Self::new(bot, self.address.clone(), self.room_tables, self.shared.clone())
    }

    pub(super) fn report(&self, news: News) {
        let event = Event { news, bot: self.bot.name.clone(), game: self.bot.game };
        self.shared.board.note(&event);
        (self.shared.report)(event);
    }

    /// Only a person is told.
    pub(super) fn notify(&self, text: impl Into<String>) {
        if self.bot.is_person() {
            self.report(News::Notice { text: text.into() });
        }
    }

    /// Keeps the result of its game. One that is abandoned has no verdict.
    pub(super) fn record(&self, verdict: Option<Verdict>, points: i32) {
        let (Some(results), Some(post)) = (&self.shared.results, self.post()) else { return };
        let is_program = |it: &String| it.starts_with(SERVER_BOT) || self.shared.board.has_bot(it);
        let opponents =
            post.others.iter().filter(|(it, _)| !self.bot.wire.are_partners(**it, post.seat));
        results.send(Played {
            bot: self.bot.configured_name().to_owned(),
            game: self.bot.game,
            strategy: match self.level() {
                Some(level) => format!("level {level}"),
                None => self.bot.public_strategy().to_owned(),
            },
            opponents: opponents.map(|(_, name)| name.clone()).collect(),
            has_people: !post.others.values().all(is_program),
            verdict,
            points,
        });
    }

    /// Says that its game will not be finished, if it is in one.
    pub(super) fn abandon_game(&self, reason: impl ToString) {
        if let Some(post) = self.post().filter(|_| self.is_in_game()) {
            self.record(None, 0);
            self.report(News::GameAbandoned { seat: post.seat, reason: reason.to_string() });
        }
        self.set_in_game(false);
    }

    pub(super) fn report_retry(&self, error: &BotError, pause: Duration) {
        self.report(News::Retrying { reason: error.to_string(), seconds: pause.as_secs_f64() });
    }

    pub(super) fn draw_seed(&self) -> Seed {
        self.shared.draw_seed()
    }

    pub(super) fn post(&self) -> Option<Post> {
        self.shared.board.post(&self.bot.name)
    }

    pub(super) fn hold_post(&self, post: Post) {
        self.shared.board.set_post(&self.bot.name, Some(post));
    }

    pub(super) fn give_up_post(&self) {
        self.shared.board.set_post(&self.bot.name, None);
        self.set_in_game(false);
    }

    pub(super) fn set_activity(&self, activity: Activity) {
        self.shared.board.set_activity(&self.bot.name, activity);
    }

    pub(super) fn order(&self, order: Order) {
        self.duty.send_modify(|duty| duty.order = duty.order.max(order));
    }

    pub(super) fn is_to_stop(&self) -> bool {
        self.duty.borrow().order > Order::Play
    }

    pub(super) fn is_in_game(&self) -> bool {
        self.duty.borrow().is_in_game
    }

    pub(super) fn set_in_game(&self, is_in_game: bool) {
        self.duty.send_modify(|duty| duty.is_in_game = is_in_game);
    }

    pub(super) fn level(&self) -> Option<Level> {
        self.duty.borrow().level
    }

    pub(super) fn set_level(&self, level: Option<Level>) {
        self.duty.send_modify(|duty| duty.level = level);
    }

    pub(super) fn chosen_table(&self) -> Option<u32> {
        self.duty.borrow().chosen_table
    }

    pub(super) fn forget_chosen_table(&self) {
        self.duty.send_modify(|duty| duty.chosen_table = None);
    }

    /// A room goes only once it is empty, so a running game can be finished.
    pub(super) fn note_room_closed(&self) {
        self.duty.send_modify(|duty| duty.is_room_closed = true);
        self.order(Order::Finish);
    }
}
