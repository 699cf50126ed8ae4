//! What all bots share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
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
    pub reloaded: Notify,
    preferences: std::sync::Mutex<Preferences>,
    kicks: std::sync::Mutex<Kicks>,
    room_limits: std::sync::Mutex<RoomLimits>,
    /// Whether any client has been at a table.
    pub has_had_table: AtomicBool,
    seeds_drawn: AtomicU64,
}

impl Shared {
    pub(super) fn new(mut settings: Settings) -> Self {
        Self {
            board: settings.board.clone(),
            commands: settings.commands.take().map(Mutex::new),
            settings,
            reloaded: Notify::new(),
            preferences: Default::default(),
            kicks: Default::default(),
            room_limits: Default::default(),
            has_had_table: AtomicBool::new(false),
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
