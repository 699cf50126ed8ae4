//! One bot's life: it comes to the server, plays, and comes back when it has lost it.

use std::time::Duration;

use tokio::time::Instant;

use super::agent::{Agent, RunState, StopLevel};
use super::backoff::Backoff;
use super::control_session::ControlSession;
use super::error::{BotError, Result};
use super::kicks::KICK_TIME;
use super::server_session::ServerSession;
use super::status_board::{Activity, Demand};
use crate::runtime::pacing::until;

/// How long one slow login may hold up the next.
const LOGIN_LOCK_TIME: Duration = Duration::from_secs(1);
/// After a stay this long, the pauses between tries start short again.
const STABLE_SESSION: Duration = Duration::from_secs(30);
/// How long a bot that is to stop waits for a server that is down, to finish its game.
const LAST_OUTAGE: Duration = Duration::from_secs(15);

impl Agent {
    async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut run_state = self.run_state.subscribe();
        let stops = |state: &RunState| {
            state.stop_level >= if state.is_in_game { StopLevel::Leave } else { StopLevel::Finish }
        };
        tokio::select! {
            biased;
            _ = run_state.wait_for(stops) => None,
            done = work => Some(done),
        }
    }

    /// False if the bot is to stop, and its server has been down too long to wait for.
    async fn pause(&self, time: Duration, down_since: Option<Instant>) -> bool {
        let mut run_state = self.run_state.subscribe();
        let giving_up = async {
            until(down_since.map(|since| since + LAST_OUTAGE)).await;
            drop(run_state.wait_for(|run_state| run_state.stop_level > StopLevel::Play).await);
        };
        tokio::select! {
            biased;
            _ = self.unless_stopped(tokio::time::sleep(time)) => true,
            () = giving_up => false,
        }
    }

    /// Bots come one at a time, since ggzd 0.99 can crash when logins overlap.
    pub(super) async fn connect(&self) -> Result<ControlSession> {
        let mut connecting = std::pin::pin!(async {
            let mut session = ControlSession::log_in(self).await?;
            session.enter_room().await?;
            Ok(session)
        });
        let turn = self.shared.settings.locks.login.lock().await;
        if let Ok(arrived) = tokio::time::timeout(LOGIN_LOCK_TIME, &mut connecting).await {
            return arrived;
        }
        drop(turn);
        connecting.await
    }

    /// Ends only by a stop, with its last game, or at an error that will not pass. A game that
    /// it has not finished keeps its seat claim, for the next start.
    pub(super) async fn run(&self) -> Result {
        self.set_in_game(self.seat_claim().is_some_and(|claim| claim.in_game));
        self.reconnect_until_done().await?;
        if self.run_state.borrow().is_room_closed { Err(BotError::RoomClosed) } else { Ok(()) }
    }

    async fn reconnect_until_done(&self) -> Result {
        let mut games_left = self.shared.settings.games.unwrap_or(u64::MAX);
        let (mut backoff, mut down_since) = (Backoff::new(self.shared.draw_seed()), None);
        let (mut has_connected, mut kick_time) = (false, KICK_TIME);
        loop {
            let error = match self.unless_stopped(self.connect()).await {
                None => return Ok(()),
                Some(Err(error)) => error,
                Some(Ok(session)) => {
                    let arrival = Instant::now();
                    let outcome = self.play(session, &mut games_left).await;
                    has_connected = true;
                    if arrival.elapsed() >= STABLE_SESSION {
                        backoff.reset();
                    }
                    match outcome {
                        Err(error) if games_left > 0 => error,
                        _ => return Ok(()),
                    }
                }
            };
            if self.gives_up_at(&error, has_connected) {
                return Err(error);
            }
            if matches!(error, BotError::Kicked { .. }) {
                self.report_retry(&error, kick_time);
                let reloaded = tokio::time::timeout(kick_time, self.shared.reloaded.notified());
                self.unless_stopped(reloaded).await;
                kick_time *= 2;
                continue;
            }
            let pause = backoff.next();
            self.report_retry(&error, pause);
            let is_down = matches!(error, BotError::Unreachable { .. });
            down_since = is_down.then(|| down_since.unwrap_or_else(Instant::now));
            if !self.pause(pause, down_since).await {
                tracing::warn!("{}: its server stays down, so it stops in mid-game", self.bot.name);
                return Ok(());
            }
        }
    }

    async fn play(&self, session: ControlSession, games_left: &mut u64) -> Result {
        let mut server_session = ServerSession::new(session);
        let outcome = self.unless_stopped(server_session.play(games_left)).await;
        if outcome.is_none() && !self.is_in_game() || *games_left == 0 {
            self.drop_seat_claim();
        }
        self.set_activity(Activity::Connecting);
        let outcome = server_session.end(outcome).await;
        if let Err(kick @ BotError::Kicked { .. }) = &outcome {
            self.shared.kicks().bar_hosts();
            self.abandon_game(kick);
            self.drop_seat_claim();
        }
        let is_in_game = self.is_in_game();
        let demand =
            Demand { is_full: is_in_game, is_in_use: is_in_game, has_waiting_person: false };
        self.shared.board.set_demand(&self.bot.name, demand);
        outcome
    }

    fn gives_up_at(&self, error: &BotError, has_connected: bool) -> bool {
        let is_further_host = self.bot.further_table_of.is_some();
        match error {
            _ if self.bot.keeps_to_one_table && !self.has_had_its_table() => true,
            BotError::Kicked { .. } => {
                self.bot.is_person() || is_further_host || self.shared.settings.games.is_some()
            }
            // A certificate that has been good may have run out, and will be renewed.
            _ if error.is_bad_certificate() => !has_connected,
            // Another name can serve for a further table.
            _ if error.is_refusal("already logged in") => {
                is_further_host && self.seat_claim().is_none()
            }
            _ if error.is_refusal("room full") => self.bot.is_person(),
            _ => error.is_lasting(),
        }
    }
}
