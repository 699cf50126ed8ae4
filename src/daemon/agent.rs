//! One bot: its settings, what it has been told to do, and what it reports.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use ggzbot_core::Verdict;
use tokio::sync::watch;

use super::config::{Address, Bot};
use super::error::BotError;
use super::event::{Event, EventKind};
use super::seat_claim::{SERVER_BOT, SeatClaim};
use super::shared::Shared;
use super::status_board::Activity;
use crate::adapters::Level;
use crate::results::Played;

/// What a bot has been told to do. It is never taken back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum StopLevel {
    #[default]
    Play,
    /// Its running game, if it has one.
    Finish,
    Leave,
}

#[derive(Default)]
pub(super) struct RunState {
    pub stop_level: StopLevel,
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
    pub run_state: watch::Sender<RunState>,
}

impl Agent {
    pub(super) fn new(bot: Bot, address: Address, room_tables: usize, shared: Arc<Shared>) -> Self {
        let state = RunState { chosen_table: bot.first_table, ..RunState::default() };
        Self {
            bot: Arc::new(bot),
            address,
            room_tables,
            shared,
            run_state: watch::Sender::new(state),
        }
    }

    /// Another bot on the same server.
    pub(super) fn beside(&self, bot: Bot) -> Self {
        Self::new(bot, self.address.clone(), self.room_tables, self.shared.clone())
    }

    pub(super) fn report(&self, kind: EventKind) {
        let event = Event { kind, bot: self.bot.name.clone(), game: self.bot.game };
        self.shared.board.note(&event);
        (self.shared.settings.report)(event);
    }

    /// Only a person is told.
    pub(super) fn notify(&self, text: impl Into<String>) {
        if self.bot.is_person() {
            self.report(EventKind::Notice { text: text.into() });
        }
    }

    /// Keeps the result of its game. One that is abandoned has no verdict.
    pub(super) fn record(&self, verdict: Option<Verdict>, points: i32) {
        let Some(results) = &self.shared.settings.results else { return };
        let Some(claim) = self.seat_claim() else { return };
        let is_program =
            |name: &String| name.starts_with(SERVER_BOT) || self.shared.board.has_bot(name);
        let is_partner = |seat| self.bot.wire.are_partners(seat, claim.seat);
        let opponents = claim.others.iter().filter(|(seat, _)| !is_partner(**seat));
        results.send(Played {
            bot: self.bot.configured_name().to_owned(),
            game: self.bot.game,
            strategy: match self.level() {
                Some(level) => format!("level {level}"),
                None => self.bot.public_strategy().to_owned(),
            },
            opponents: opponents.map(|(_, name)| name.clone()).collect(),
            has_people: !claim.others.values().all(is_program),
            verdict,
            points,
        });
    }

    /// Says that its game will not be finished, if it is in one.
    pub(super) fn abandon_game(&self, reason: impl ToString) {
        if let Some(claim) = self.seat_claim().filter(|_| self.is_in_game()) {
            self.record(None, 0);
            self.report(EventKind::GameAbandoned { seat: claim.seat, reason: reason.to_string() });
        }
        self.set_in_game(false);
    }

    pub(super) fn report_retry(&self, error: &BotError, pause: Duration) {
        let (reason, seconds) = (error.to_string(), pause.as_secs_f64());
        self.report(EventKind::Retrying { reason, seconds });
    }

    pub(super) fn seat_claim(&self) -> Option<SeatClaim> {
        self.shared.board.seat_claim(&self.bot.name)
    }

    pub(super) fn hold_seat_claim(&self, claim: SeatClaim) {
        self.shared.board.set_seat_claim(&self.bot.name, Some(claim));
    }

    pub(super) fn drop_seat_claim(&self) {
        self.shared.board.set_seat_claim(&self.bot.name, None);
        self.set_in_game(false);
    }

    pub(super) fn set_activity(&self, activity: Activity) {
        self.shared.board.set_activity(&self.bot.name, activity);
    }

    pub(super) fn raise_stop_level(&self, level: StopLevel) {
        self.run_state.send_modify(|state| state.stop_level = state.stop_level.max(level));
    }

    pub(super) fn is_to_stop(&self) -> bool {
        self.run_state.borrow().stop_level > StopLevel::Play
    }

    pub(super) fn is_in_game(&self) -> bool {
        self.run_state.borrow().is_in_game
    }

    pub(super) fn set_in_game(&self, is_in_game: bool) {
        self.run_state.send_modify(|state| state.is_in_game = is_in_game);
    }

    pub(super) fn level(&self) -> Option<Level> {
        self.run_state.borrow().level
    }

    pub(super) fn set_level(&self, level: Option<Level>) {
        self.run_state.send_modify(|state| state.level = level);
    }

    /// Whether it has been at the one table that it keeps to.
    pub(super) fn has_had_its_table(&self) -> bool {
        self.bot.keeps_to_one_table && self.shared.has_had_table.load(Ordering::Relaxed)
    }

    pub(super) fn chosen_table(&self) -> Option<u32> {
        self.run_state.borrow().chosen_table
    }

    pub(super) fn forget_chosen_table(&self) {
        self.run_state.send_modify(|state| state.chosen_table = None);
    }

    /// A room goes only once it is empty, so a running game can be finished.
    pub(super) fn note_room_closed(&self) {
        self.run_state.send_modify(|state| state.is_room_closed = true);
        self.raise_stop_level(StopLevel::Finish);
    }
}
