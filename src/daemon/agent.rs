//! One bot's life: it comes to the server, plays, and comes back when it has lost it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::sync::{Mutex, watch};
use tokio::time::Instant;

use super::backoff::Backoff;
use super::board::{Activity, StatusBoard};
use super::config::{Address, Bot};
use super::connection::Dial;
use super::error::BotError;
use super::event::{Event, News};
use super::post::Post;
use super::recorder::RecordFolder;
use super::session::Session;
use super::visit::Visit;
use super::{Report, Settings};
use crate::game::Seed;
use crate::pacing::until;
use crate::think::Pool;

/// How long one slow login may hold up the next.
const TURN_AT_DOOR: Duration = Duration::from_secs(1);
/// After a stay this long, the pauses between tries start short again.
const GOOD_STAY: Duration = Duration::from_secs(30);
/// How long a bot that is to stop waits for a server that is down, to finish its game.
const LAST_OUTAGE: Duration = Duration::from_secs(15);

/// What all bots share.
pub(super) struct Shared {
    pub record_folder: Option<Arc<RecordFolder>>,
    pub pool: Pool,
    pub dial: Dial,
    pub board: Arc<StatusBoard>,
    report: Report,
    door: Mutex<()>,
    seed: Seed,
    seeds_drawn: AtomicU64,
}

impl Shared {
    pub(super) fn new(
        Settings { record_folder, pool, dial, board, report, seed, .. }: Settings,
    ) -> Self {
        let (record_folder, door, seeds_drawn) =
            (record_folder.map(Arc::new), Mutex::new(()), AtomicU64::new(0));
        Self { record_folder, pool, dial, board, report, door, seed, seeds_drawn }
    }
}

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
struct Duty {
    order: Order,
    /// It stays set while the bot is on its way back to that game.
    is_in_game: bool,
}

/// One bot and its surroundings.
#[derive(Clone)]
pub(super) struct Agent {
    pub bot: Arc<Bot>,
    pub address: Address,
    pub shared: Arc<Shared>,
    duty: watch::Sender<Duty>,
}

impl Agent {
    pub(super) fn new(bot: Bot, address: Address, shared: Arc<Shared>) -> Self {
        Self { bot: Arc::new(bot), address, shared, duty: watch::Sender::default() }
    }

    pub(super) fn report(&self, news: News) {
        let event = Event { news, bot: self.bot.name.clone(), game: self.bot.game };
        self.shared.board.note(&event);
        (self.shared.report)(event);
    }

    pub(super) fn report_retry(&self, error: &BotError, pause: Duration) {
        self.report(News::Retrying { reason: error.to_string(), seconds: pause.as_secs_f64() });
    }

    pub(super) fn draw_seed(&self) -> Seed {
        self.shared.seed.derive("draw", self.shared.seeds_drawn.fetch_add(1, Ordering::Relaxed))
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
    pub(super) async fn live(&self, mut games_left: u64) -> Result<(), BotError> {
        let (mut backoff, mut down_since) = (Backoff::new(self.draw_seed()), None);
        loop {
            let stay = match self.unless_stopped(self.arrive()).await {
                None => return Ok(()),
                Some(Err(error)) => Err(error),
                Some(Ok(session)) => {
                    let (mut visit, arrival) = (Visit::new(session), Instant::now());
                    let stay = self.unless_stopped(visit.play(&mut games_left)).await;
                    if stay.is_none() && !self.is_in_game() || games_left == 0 {
                        self.give_up_post();
                    }
                    self.set_activity(Activity::Connecting);
                    visit.end().await;
                    if arrival.elapsed() >= GOOD_STAY {
                        backoff.reset();
                    }
                    stay.unwrap_or(Ok(()))
                }
            };
            match stay {
                Err(_) if games_left == 0 => return Ok(()),
                Err(error) if !error.is_lasting() => {
                    let pause = backoff.next();
                    self.report_retry(&error, pause);
                    let is_down = matches!(error, BotError::Unreachable { .. });
                    down_since = is_down.then(|| down_since.unwrap_or_else(Instant::now));
                    if !self.pause(pause, down_since).await {
                        let name = &self.bot.name;
                        tracing::warn!("{name}: its server stays down, so it stops in mid-game");
                        return Ok(());
                    }
                }
                other => return other,
            }
        }
    }
}
