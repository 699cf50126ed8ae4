//! A bot at a table: it listens on both connections while its strategy thinks.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::Agent;
use super::connection::Connection;
use super::error::BotError;
use super::event::News;
use super::seating::time_to_give_up;
use super::session::Session;
use crate::game::Seed;
use crate::game::mind::{Question, Thought};
use crate::ggz::WireError;
use crate::ggz::control::{Channel, Lobby, Occupant, Reply};
use crate::ggz::player::{Happening, Player};
use crate::think::{Answer, Running, or_never};

/// The least time that a move takes when a person is at the table.
const PACE_WITH_PEOPLE: Duration = Duration::from_millis(700);

/// A connection that has been handed over.
pub(super) struct GameChannel {
    pub connection: Connection,
    pub channel: Channel,
    /// Game bytes that came with the acknowledgement.
    pub early: Vec<u8>,
}

/// Why a bot stops playing at a table.
pub(super) enum Departure {
    Done,
    /// The server has taken it from the table.
    Unseated {
        reason: String,
        by: Option<String>,
    },
    Deserted,
    Stuck,
    ChannelClosed,
    Garbled(WireError),
}

impl Departure {
    /// Whether the same table should not be joined again soon.
    pub(super) fn is_trouble(&self) -> bool {
        matches!(self, Self::Garbled(_) | Self::Stuck | Self::Unseated { by: Some(_), .. })
    }
}

impl fmt::Display for Departure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done => f.write_str("its games are played"),
            Self::Unseated { by: Some(owner), .. } => write!(f, "{owner} removed it"),
            Self::Unseated { reason, .. } => write!(f, "the server ended its stay ({reason})"),
            Self::Deserted => f.write_str("a player that it needs has gone"),
            Self::Stuck => f.write_str("the server accepts none of its actions"),
            Self::ChannelClosed => f.write_str("the game's connection was closed"),
            Self::Garbled(error) => error.fmt(f),
        }
    }
}

/// Work for the strategy, which does one thing at a time.
enum Job {
    Decide(Question),
    Learn(Thought<()>),
}

struct Sitting {
    agent: Agent,
    player: Box<dyn Player>,
    jobs: VecDeque<Job>,
    running: Option<Running<Option<Answer>>>,
    /// Whether the running job answers a question that still stands.
    is_wanted: bool,
    is_invited: bool,
    is_in_game: bool,
    refused: u32,
    fallbacks: u32,
}

/// Plays until the table ends or `games_left` is down to 0.
pub(super) async fn play(
    session: &mut Session,
    line: &mut GameChannel,
    games_left: &mut u64,
) -> Result<Departure, BotError> {
    let mut sitting = Sitting::new(session.agent.clone());
    let mut fed = sitting.player.receive(&std::mem::take(&mut line.early));
    loop {
        while *games_left > 0
            && let Some(happening) = sitting.player.next()
        {
            if let Some(departure) = sitting.handle(happening, games_left) {
                return Ok(departure);
            }
        }
        sitting.start_job(&session.lobby);
        if *games_left == 0 {
            sitting.finish_jobs(&session.lobby).await;
            return Ok(Departure::Done);
        }
        if let Err(error) = fed {
            return Ok(Departure::Garbled(error));
        }
        sitting.accept_invitation(&session.lobby);
        line.connection.send(&sitting.player.take_output());
        let give_up = sitting.time_to_give_up(&session.lobby);
        tokio::select! {
            // The end of a game must be read before the leave that may follow it.
            biased;
            answer = or_never(&mut sitting.running) => sitting.conclude(answer),
            received = line.connection.receive() => {
                let Ok(bytes) = received else { return Ok(Departure::ChannelClosed) };
                fed = line.channel.receive(&bytes).and_then(|game| sitting.player.receive(&game));
            }
            () = sleep_until(give_up.unwrap_or_else(Instant::now)), if give_up.is_some() => {
                return Ok(Departure::Deserted);
            }
            reply = session.next_reply() => {
                if let Reply::Unseated { reason, by } = reply? {
                    return Ok(Departure::Unseated { reason, by });
                }
            }
        }
    }
}

impl Sitting {
    fn new(agent: Agent) -> Self {
        let (player, jobs) = ((agent.bot.seater)(Seed::fresh()), VecDeque::new());
        Self {
            agent,
            player,
            jobs,
            running: None,
            is_wanted: false,
            is_invited: false,
            is_in_game: false,
            refused: 0,
            fallbacks: 0,
        }
    }

    fn handle(&mut self, happening: Happening, games_left: &mut u64) -> Option<Departure> {
        match happening {
            Happening::Stuck => return Some(Departure::Stuck),
            Happening::Invited => self.is_invited = true,
            Happening::Began => (self.is_in_game, self.refused, self.fallbacks) = (true, 0, 0),
            Happening::Withdrawn => self.drop_question(),
            Happening::Asked(question) => {
                self.drop_question();
                self.jobs.push_back(Job::Decide(question));
            }
            Happening::Refused(reason) => {
                self.refused = self.refused.saturating_add(1);
                self.agent.report(News::Refused { reason });
            }
            Happening::Disagreement(reason) => self.agent.report(News::Disagreement { reason }),
            Happening::Over { seat, verdict: result, points, farewell } => {
                *games_left -= 1;
                self.is_in_game = false;
                // One farewell delivers all that is waiting.
                self.drop_question();
                self.jobs = [Job::Learn(farewell)].into();
                let Self { refused, fallbacks, .. } = *self;
                self.agent.report(News::GameOver { seat, result, points, refused, fallbacks });
            }
        }
        None
    }

    fn time_to_give_up(&self, lobby: &Lobby) -> Option<Instant> {
        let Agent { bot, shared } = &self.agent;
        time_to_give_up(lobby.own_table()?, &bot.plan, self.is_in_game, |name| shared.plan_of(name))
            .map(Into::into)
    }

    /// GGZ's card module crashes if its game is chosen while a seat is still reserved.
    fn accept_invitation(&mut self, lobby: &Lobby) {
        if self.is_invited && !lobby.seats().any(|seat| matches!(seat, Occupant::Reserved(_))) {
            self.is_invited = false;
            self.player.accept();
        }
    }

    fn drop_question(&mut self) {
        self.is_wanted = false;
        self.jobs.retain(|job| matches!(job, Job::Learn(_)));
    }

    fn start_job(&mut self, lobby: &Lobby) {
        if self.running.is_some() {
            return;
        }
        let (pool, limit) = (self.agent.shared.pool.clone(), self.agent.bot.move_time);
        self.running = match self.jobs.pop_front() {
            None => None,
            Some(Job::Learn(thought)) => Some(Box::pin(async move {
                if let Err(fault) = pool.run(thought, limit).await {
                    tracing::warn!("at the end of a game, {fault}");
                }
                None
            })),
            Some(Job::Decide(question)) => {
                self.is_wanted = true;
                let earliest = Instant::now() + self.pace(lobby);
                Some(Box::pin(async move {
                    let answer = pool.answer(question, limit).await;
                    // Even a sleep that is over waits for the timer's next millisecond.
                    if Instant::now() < earliest {
                        sleep_until(earliest).await;
                    }
                    Some(answer)
                }))
            }
        };
    }

    async fn finish_jobs(&mut self, lobby: &Lobby) {
        while let Some(job) = self.running.take() {
            job.await;
            self.start_job(lobby);
        }
    }

    fn conclude(&mut self, answer: Option<Answer>) {
        self.running = None;
        if let Some(Answer { choice, fault }) = answer.filter(|_| self.is_wanted) {
            if let Some(fault) = fault {
                self.fallbacks = self.fallbacks.saturating_add(1);
                self.agent.report(News::Fallback { reason: fault.to_string() });
            }
            self.player.answer(choice);
        }
    }

    /// Any player is taken for a person, unless it is one of ours or has a bot's account.
    fn pace(&self, lobby: &Lobby) -> Duration {
        self.agent.bot.pace.unwrap_or_else(|| {
            let mut players = lobby.seats().filter_map(Occupant::player);
            let is_bot =
                |name: &str| lobby.is_bot(name) || self.agent.shared.plan_of(name).is_some();
            if players.all(is_bot) { Duration::ZERO } else { PACE_WITH_PEOPLE }
        })
    }
}
