//! What all bots share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, MutexGuard, PoisonError};

use ggzbot_core::Seed;
use tokio::sync::{Mutex, Notify, mpsc};

use super::dial::Dial;
use super::kicks::Kicks;
use super::preferences::Preferences;
use super::recorder::RecordFolder;
use super::room_limits::RoomLimits;
use super::status_board::StatusBoard;
use super::{RematchPrompt, Report, Settings};
use crate::human::seat::LobbyCommand;
use crate::results;
use crate::runtime::pool::Pool;

pub(super) struct Shared {
    pub record_folder: Option<Arc<RecordFolder>>,
    pub pool: Pool,
    pub dial: Dial,
    pub board: Arc<StatusBoard>,
    /// After how many games each bot leaves.
    pub games: Option<u64>,
    /// What a person types for the lobby.
    pub commands: Option<Mutex<mpsc::UnboundedReceiver<LobbyCommand>>>,
    pub rematch_prompt: Option<RematchPrompt>,
    /// Held during a launch on a ggzd, so that the next one knows how full the room is.
    pub launching: Mutex<()>,
    pub reloaded: Notify,
    preferences: std::sync::Mutex<Preferences>,
    kicks: std::sync::Mutex<Kicks>,
    room_limits: std::sync::Mutex<RoomLimits>,
    pub results: Option<results::Sender>,
    pub report: Report,
    /// Held during a login.
    pub login_lock: Mutex<()>,
    seed: Seed,
    seeds_drawn: AtomicU64,
}

fn lock<T>(mutex: &std::sync::Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    pub(super) fn new(settings: Settings) -> Self {
        Self {
            record_folder: settings.record_folder.map(Arc::new),
            pool: settings.pool,
            dial: settings.dial,
            board: settings.board,
            games: settings.games,
            commands: settings.commands.map(Mutex::new),
            rematch_prompt: settings.rematch_prompt,
            launching: Mutex::default(),
            reloaded: Notify::new(),
            preferences: Default::default(),
            kicks: Default::default(),
            room_limits: Default::default(),
            results: settings.results,
            report: settings.report,
            login_lock: Mutex::default(),
            seed: settings.seed,
            seeds_drawn: AtomicU64::new(0),
        }
    }

    pub(super) fn draw_seed(&self) -> Seed {
        self.seed.derive("draw", self.seeds_drawn.fetch_add(1, Ordering::Relaxed))
    }

    pub(super) fn preferences(&self) -> MutexGuard<'_, Preferences> {
        lock(&self.preferences)
    }

    pub(super) fn kicks(&self) -> MutexGuard<'_, Kicks> {
        lock(&self.kicks)
    }

    pub(super) fn room_limits(&self) -> MutexGuard<'_, RoomLimits> {
        lock(&self.room_limits)
    }
}
