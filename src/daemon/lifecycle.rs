//! One bot's life: it comes to the server, plays, and comes back when it has lost it.

use std::time::Duration;

use tokio::time::Instant;

use super::agent::{Agent, Duty, Order};
use super::backoff::Backoff;
use super::board::{Activity, Demand};
use super::error::BotError;
use super::kicks::KICK_TIME;
use super::session::Session;
use super::visit::Visit;
use crate::runtime::pacing::until;

/// How long one slow login may hold up the next.
const TURN_AT_DOOR: Duration = Duration::from_secs(1);
/// After a stay this long, the pauses between tries start short again.
const GOOD_STAY: Duration = Duration::from_secs(30);
/// How long a bot that is to stop waits for a server that is down, to finish its game.
const LAST_OUTAGE: Duration = Duration::from_secs(15);

impl Agent {
    async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut duty = self.duty.subscribe();
        let stops =
            |it: &Duty| it.order >= if it.is_in_game { Order::Leave } else { Order::Finish };
        tokio::select! {
            biased;
            _ = duty.wait_for(stops) => None,
            done = work => Some(done),
        }
    }

    /// False if the bot is to stop, and its server has been down too long to wait for.
    async fn pause(&self, time: Duration, down_since: Option<Instant>) -> bool {
        let mut duty = self.duty.subscribe();
        let giving_up = async {
            until(down_since.map(|since| since + LAST_OUTAGE)).await;
            drop(duty.wait_for(|duty| duty.order > Order::Play).await);
        };
        tokio::select! {
            biased;
            _ = self.unless_stopped(tokio::time::sleep(time)) => true,
            () = giving_up => false,
        }
    }

    /// Bots come one at a time, since ggzd 0.99 can crash when logins overlap.
    pub(super) async fn arrive(&self) -> Result<Session, BotError> {
        let mut arriving = std::pin::pin!(async {
            let mut session = Session::log_in(self).await?;
            session.enter_room().await?;
            Ok(session)
        });
        let turn = self.shared.door.lock().await;
        if let Ok(arrived) = tokio::time::timeout(TURN_AT_DOOR, &mut arriving).await {
            return arrived;
        }
        drop(turn);
        arriving.await
    }

    /// Ends only by an order, with its last game, or at an error that will not pass. A game that
    /// it has not finished keeps its post, for the next start.
    pub(super) async fn live(&self) -> Result<(), BotError> {
        self.set_in_game(self.post().is_some_and(|post| post.in_game));
        self.come_and_play().await?;
        if self.duty.borrow().is_room_closed { Err(BotError::RoomClosed) } else { Ok(()) }
    }

    async fn come_and_play(&self) -> Result<(), BotError> {
        let mut games_left = self.shared.games.unwrap_or(u64::MAX);
        let (mut backoff, mut down_since) = (Backoff::new(self.draw_seed()), None);
        let (mut has_arrived, mut kick_time) = (false, KICK_TIME);
        loop {
            let error = match self.unless_stopped(self.arrive()).await {
                None => return Ok(()),
                Some(Err(error)) => error,
                Some(Ok(session)) => {
                    let arrival = Instant::now();
                    let stay = self.stay(Visit::new(session), &mut games_left).await;
                    has_arrived = true;
                    if arrival.elapsed() >= GOOD_STAY {
                        backoff.reset();
                    }
                    match stay {
                        Err(error) if games_left > 0 => error,
                        _ => return Ok(()),
                    }
                }
            };
            if self.gives_up_at(&error, has_arrived) {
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

    async fn stay(&self, mut visit: Visit, games_left: &mut u64) -> Result<(), BotError> {
        let stay = self.unless_stopped(visit.play(games_left)).await;
        if stay.is_none() && !self.is_in_game() || *games_left == 0 {
            self.give_up_post();
        }
        self.set_activity(Activity::Connecting);
        let stay = visit.end(stay).await;
        if let Err(kick @ BotError::Kicked { .. }) = &stay {
            self.shared.kicks().bar_hosts();
            self.abandon_game(kick);
            self.give_up_post();
        }
        let is_in_game = self.is_in_game();
        let demand =
            Demand { is_full: is_in_game, is_in_use: is_in_game, has_waiting_person: false };
        self.shared.board.set_demand(&self.bot.name, demand);
        stay
    }

    fn gives_up_at(&self, error: &BotError, has_arrived: bool) -> bool {
        let is_further_host = self.bot.further_table_of.is_some();
        match error {
            BotError::Kicked { .. } => {
                self.bot.is_person() || is_further_host || self.shared.games.is_some()
            }
            // A certificate that has been good may have run out, and will be renewed.
            _ if error.is_bad_certificate() => !has_arrived,
            // Another name can serve for a further table.
            _ if error.is_refusal("already logged in") => is_further_host && self.post().is_none(),
            _ if error.is_refusal("room full") => self.bot.is_person(),
            _ => error.is_lasting(),
        }
    }
}
