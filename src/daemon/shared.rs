//! What all bots share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, MutexGuard};

use ggzbot_core::Seed;
use tokio::sync::{Mutex, Notify, mpsc};

use super::Settings;
use super::kicks::Kicks;
use super::preferences::Preferences;
use super::room_limits::RoomLimits;
use super::status_board::StatusBoard;
use crate::human::seat::LobbyCommand;
use crate::lock::lock;

pub(super) struct Shared {
    pub settings: Settings,
    pub board: Arc<StatusBoard>,
    /// What a person types for the lobby.
    pub commands: Option<Mutex<mpsc::UnboundedReceiver<LobbyCommand>>>,
    /// Held during a launch on a ggzd, so that the next one knows how full the room is.
    pub launching: Mutex<()>,
    pub reloaded: Notify,
    preferences: std::sync::Mutex<Preferences>,
    kicks: std::sync::Mutex<Kicks>,
    room_limits: std::sync::Mutex<RoomLimits>,
    /// Held during a login.
    pub login_lock: Mutex<()>,
    seeds_drawn: AtomicU64,
}

impl Shared {
    pub(super) fn new(mut settings: Settings) -> Self {
        Self {
            board: settings.board.clone(),
            commands: settings.commands.take().map(Mutex::new),
            settings,
            launching: Mutex::default(),
            reloaded: Notify::new(),
            preferences: Default::default(),
            kicks: Default::default(),
            room_limits: Default::default(),
            login_lock: Mutex::default(),
            seeds_drawn: AtomicU64::new(0),
        }
    }

    pub(super) fn draw_seed(&self) -> Seed {
        self.settings.seed.derive("draw", self.seeds_drawn.fetch_add(1, Ordering::Relaxed))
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
