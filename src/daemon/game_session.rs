//! A bot's game at one table: what its strategy is asked, and what it answers.

use std::collections::VecDeque;
use std::time::Duration;

use ggzbot_core::runner::{Job, Question};
use ggzbot_ggz::control::{Lobby, Occupant};
use tokio::time::{Instant, sleep_until};

use super::agent::Agent;
use super::event::EventKind;
use super::occupancy::Occupancy;
use super::status_board::Activity;
use crate::adapters::Level;
use crate::adapters::player::{Player, PlayerEvent};
use crate::human::seat::Replies;
use crate::runtime::pool::{Answer, Running};

/// The least time that a move takes when a person is at the table.
const PACE_WITH_PEOPLE: Duration = Duration::from_millis(700);

/// Work for the strategy, which does one thing at a time.
enum Work {
    Decide(Question),
    /// A person takes as long as they like, and needs no thread for it.
    Await(Replies),
    Learn(Job<()>),
}

pub(super) struct GameSession {
    agent: Agent,
    pub player: Box<dyn Player>,
    jobs: VecDeque<Work>,
    pub running: Option<Running<Option<Answer>>>,
    /// Whether the running job answers a question that still stands.
    is_wanted: bool,
    is_invited: bool,
    /// Whether the game has moved on since this was last cleared.
    pub has_progressed: bool,
    /// Whether the server has started the game again since this was last cleared.
    pub has_restarted: bool,
    pub is_stuck: bool,
    refused: u32,
    fallbacks: u32,
}

impl GameSession {
    pub(super) fn new(agent: Agent) -> Self {
        agent.set_level(None);
        Self {
            player: (agent.bot.player_factory)(agent.shared.draw_seed()),
            agent,
            jobs: VecDeque::new(),
            running: None,
            is_wanted: false,
            is_invited: false,
            has_progressed: false,
            has_restarted: false,
            is_stuck: false,
            refused: 0,
            fallbacks: 0,
        }
    }

    pub(super) fn handle(&mut self, event: PlayerEvent, games_left: &mut u64) {
        match event {
            PlayerEvent::Stuck => self.is_stuck = true,
            PlayerEvent::Invited => {
                self.is_invited = true;
                self.agent.abandon_game("it ended while the connection was down");
            }
            PlayerEvent::Progress => self.has_progressed = true,
            PlayerEvent::Restarted => {
                self.has_restarted = true;
                self.agent.abandon_game("the server has reset the board, as a player came back");
                self.agent.set_in_game(true);
            }
            PlayerEvent::Began => {
                (self.refused, self.fallbacks) = (0, 0);
                self.agent.set_in_game(true);
                self.agent.set_activity(Activity::Playing);
            }
            PlayerEvent::Withdrawn => self.drop_question(),
            PlayerEvent::Asked(question) => {
                self.drop_question();
                self.jobs.push_back(Work::Decide(question));
            }
            PlayerEvent::AskedPerson(replies) => {
                self.drop_question();
                self.jobs.push_back(Work::Await(replies));
            }
            PlayerEvent::Refused(reason) => {
                self.refused = self.refused.saturating_add(1);
                self.agent.report(EventKind::Refused { reason });
            }
            PlayerEvent::Disagreement(reason) => {
                self.agent.report(EventKind::Disagreement { reason })
            }
            PlayerEvent::Over { seat, verdict: result, points, end_job } => {
                *games_left = if self.agent.is_to_stop() { 0 } else { *games_left - 1 };
                // A last game lasts until the bot has left, so that no stop cuts off its end job.
                self.agent.set_in_game(*games_left == 0);
                // One end job delivers all that is waiting.
                self.drop_question();
                self.jobs = [Work::Learn(end_job)].into();
                let Self { refused, fallbacks, .. } = *self;
                self.agent.record(Some(result), points);
                self.agent.report(EventKind::GameOver { seat, result, points, refused, fallbacks });
            }
        }
    }

    pub(super) fn set_level(&mut self, level: Option<Level>) {
        if level != self.agent.level() {
            self.agent.set_level(level);
            self.player.set_level(level);
        }
    }

    /// GGZ's card module crashes if its game is chosen while a seat is still reserved.
    pub(super) fn accept_invitation(&mut self, lobby: &Lobby) {
        let awaits_guest = lobby.seats().any(|seat| matches!(seat, Occupant::Reserved(_)));
        if self.is_invited && !awaits_guest && !self.agent.is_to_stop() {
            self.is_invited = false;
            self.player.stream().accept();
        }
    }

    fn drop_question(&mut self) {
        self.is_wanted = false;
        self.jobs.retain(|job| matches!(job, Work::Learn(_)));
    }

    pub(super) fn start_job(&mut self, occupancy: &Occupancy) {
        if self.running.is_some() {
            return;
        }
        let (pool, limit) = (self.agent.shared.settings.pool.clone(), self.agent.bot.move_time);
        self.running = match self.jobs.pop_front() {
            None => None,
            Some(Work::Learn(job)) => Some(Box::pin(async move {
                if let Err(fault) = pool.run(job, limit).await {
                    tracing::warn!("at the end of a game, {fault}");
                }
                None
            })),
            Some(Work::Await(mut replies)) => {
                self.is_wanted = true;
                Some(Box::pin(async move {
                    replies.recv().await.flatten().map(|choice| Answer { choice, fault: None })
                }))
            }
            Some(Work::Decide(question)) => {
                self.is_wanted = true;
                let (asked, board) = (Instant::now(), self.agent.shared.board.clone());
                let pace = self.pace(occupancy);
                let earliest = asked + pace;
                Some(Box::pin(async move {
                    let answer = pool.answer(question, limit, pace).await;
                    board.decisions.observe(asked.elapsed().as_secs_f64());
                    // Even a sleep that is over waits for the timer's next millisecond.
                    if Instant::now() < earliest {
                        sleep_until(earliest).await;
                    }
                    Some(answer)
                }))
            }
        };
    }

    pub(super) async fn finish_jobs(&mut self, occupancy: &Occupancy) {
        while let Some(job) = self.running.take() {
            job.await;
            self.start_job(occupancy);
        }
    }

    pub(super) fn conclude(&mut self, answer: Option<Answer>) {
        self.running = None;
        if let Some(Answer { choice, fault }) = answer.filter(|_| self.is_wanted) {
            if let Some(fault) = fault {
                self.fallbacks = self.fallbacks.saturating_add(1);
                self.agent.report(EventKind::Fallback { reason: fault.to_string() });
            }
            self.player.answer(choice);
        }
    }

    fn pace(&self, occupancy: &Occupancy) -> Duration {
        let usual = if occupancy.people.is_empty() { Duration::ZERO } else { PACE_WITH_PEOPLE };
        self.agent.bot.pace.unwrap_or(usual)
    }
}
