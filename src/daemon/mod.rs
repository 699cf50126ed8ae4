//! Runs many bots in one process, each a task with its own connections.

mod backoff;
pub(crate) mod config;
mod connection;
mod error;
pub(crate) mod event;
mod recorder;
mod seating;
mod session;
mod table;
mod visit;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, watch};
use tokio::task::JoinSet;

use crate::think::Pool;
use backoff::Backoff;
use config::{Address, Bot, Plan};
use error::BotError;
use event::{Event, News};
use session::Session;
use visit::Visit;

/// How long one slow login may hold up the next.
const TURN_AT_DOOR: Duration = Duration::from_secs(1);

/// What the daemon is to do.
pub(crate) struct Settings {
    pub address: Address,
    pub bots: Vec<Bot>,
    /// After how many games each bot leaves.
    pub games: Option<u64>,
    /// The folder for captures.
    pub record: Option<PathBuf>,
    pub pool: Pool,
    pub report: Box<dyn Fn(Event) + Send + Sync>,
}

/// What all bots share.
struct Shared {
    address: Address,
    record: Option<PathBuf>,
    pool: Pool,
    report: Box<dyn Fn(Event) + Send + Sync>,
    /// By name in lower case.
    plans: BTreeMap<String, Plan>,
    door: Mutex<()>,
}

impl Shared {
    /// `None` for a player that is not one of our bots.
    fn plan_of(&self, name: &str) -> Option<&Plan> {
        self.plans.get(&name.to_ascii_lowercase())
    }
}

/// One bot and its surroundings.
#[derive(Clone)]
struct Agent {
    bot: Arc<Bot>,
    shared: Arc<Shared>,
}

fn agents(Settings { address, bots, record, pool, report, .. }: Settings) -> Vec<Agent> {
    let plans = bots.iter().map(|bot| (bot.name.to_ascii_lowercase(), bot.plan.clone())).collect();
    let shared = Arc::new(Shared { address, record, pool, report, plans, door: Mutex::new(()) });
    bots.into_iter().map(|bot| Agent { bot: Arc::new(bot), shared: shared.clone() }).collect()
}

/// Plays until every bot is done or `stop` comes. Returns how many bots failed.
pub(crate) async fn run(settings: Settings, stop: impl Future<Output = ()>) -> usize {
    let games = settings.games;
    let agents = agents(settings);
    let stops: Vec<_> = agents.iter().map(|_| watch::Sender::new(false)).collect();
    let mut tasks = JoinSet::new();
    for (index, (agent, stop)) in agents.iter().cloned().zip(&stops).enumerate() {
        let stop = stop.subscribe();
        tasks.spawn(async move {
            agent.live(games.unwrap_or(u64::MAX), stop).await.map_err(|e| (index, e))
        });
    }
    let (mut stop, mut is_stopping, mut failures) = (std::pin::pin!(stop), false, 0);
    loop {
        let ended = tokio::select! {
            ended = tasks.join_next() => ended,
            () = &mut stop, if !is_stopping => {
                is_stopping = true;
                stops.iter().for_each(|stop| _ = stop.send(true));
                continue;
            }
        };
        match ended {
            None => return failures,
            Some(Ok(Ok(()))) => continue,
            Some(Err(error)) => tracing::error!("a bot's task ended abruptly: {error}"),
            Some(Ok(Err((index, error)))) => {
                agents[index].report(News::Failed { reason: error.to_string() });
                // Its table cannot fill, so a counted run would never end.
                for mate in table_mates(&agents, &agents[index].bot).filter(|_| games.is_some()) {
                    let _ = stops[mate].send(true);
                }
            }
        }
        failures += 1;
    }
}

/// The places in `agents` of the bots that are meant to sit at one table with `bot`.
fn table_mates<'a>(agents: &'a [Agent], bot: &'a Bot) -> impl Iterator<Item = usize> {
    let bots = || agents.iter().map(|agent| &*agent.bot);
    let hosts: Vec<&Bot> = bots().filter(|host| host.invites(bot)).chain([bot]).collect();
    let is_mate = move |other: &Bot| hosts.iter().any(|h| h.name == other.name || h.invites(other));
    bots().enumerate().filter(move |(_, other)| is_mate(other)).map(|(index, _)| index)
}

/// Lets each bot log in and enter its room, and no more. Returns how many bots failed.
pub(crate) async fn try_logins(settings: Settings) -> usize {
    let mut failures = 0;
    for agent in agents(settings) {
        match agent.arrive().await {
            Ok(mut session) => session.part().await,
            Err(error) => {
                failures += 1;
                agent.report(News::Failed { reason: error.to_string() });
                if matches!(error, BotError::Unreachable { .. } | BotError::NotGgz(_)) {
                    break;
                }
            }
        }
    }
    failures
}

impl Agent {
    fn report(&self, news: News) {
        (self.shared.report)(Event { news, bot: self.bot.name.clone(), game: self.bot.game });
    }

    fn report_retry(&self, error: &BotError, pause: Duration) {
        self.report(News::Retrying { reason: error.to_string(), seconds: pause.as_secs_f64() });
    }

    /// Bots come one at a time, since ggzd 0.99 can crash when logins overlap.
    async fn arrive(&self) -> Result<Session, BotError> {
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

    /// A bot that has once been in its room comes back after any passing error. Before that,
    /// an error is more likely the configuration's, and is reported at once.
    async fn live(
        &self,
        mut games_left: u64,
        mut stop: watch::Receiver<bool>,
    ) -> Result<(), BotError> {
        let (mut backoff, mut has_arrived) = (Backoff::default(), false);
        loop {
            let before = games_left;
            let stay = match unless_stopped(&mut stop, self.arrive()).await {
                None => return Ok(()),
                Some(Err(error)) => Err(error),
                Some(Ok(session)) => {
                    has_arrived = true;
                    let mut visit = Visit::new(session);
                    let stay = unless_stopped(&mut stop, visit.play(&mut games_left)).await;
                    visit.end().await;
                    stay.unwrap_or(Ok(()))
                }
            };
            match stay {
                Err(_) if games_left == 0 => return Ok(()),
                Err(error) if has_arrived && !error.is_lasting() => {
                    if games_left < before {
                        backoff = Backoff::default();
                    }
                    let pause = backoff.next();
                    self.report_retry(&error, pause);
                    unless_stopped(&mut stop, tokio::time::sleep(pause)).await;
                }
                other => return other,
            }
        }
    }
}

async fn unless_stopped<T>(
    stop: &mut watch::Receiver<bool>,
    work: impl Future<Output = T>,
) -> Option<T> {
    tokio::select! {
        biased;
        _ = stop.wait_for(|&stop| stop) => None,
        done = work => Some(done),
    }
}
