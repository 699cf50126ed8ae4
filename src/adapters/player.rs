//! A client side joined to a strategy, with the game's types hidden.

use std::sync::Arc;

use ggzbot_core::runner::{Job, Notification, Question, StrategyRunner};
use ggzbot_core::{Game, Seat, Seed, Verdict};
use ggzbot_ggz::control::Lobby;

use super::client::{ClientSide, GameStream, Notice};
use super::{BotSeats, Level};
use crate::human::seat::Replies;

/// What a seated bot must deal with.
pub(crate) enum PlayerEvent {
    /// [`GameStream::accept`] agrees to a game.
    Invited,
    Began,
    /// The server has dropped the running game, and starts it again.
    Restarted,
    /// Something has happened in the game.
    Progress,
    /// [`Player::answer`] takes the answer. It replaces any earlier question.
    Asked(Question),
    /// The same for a person, whose answer comes through here.
    AskedPerson(Replies),
    Withdrawn,
    Refused(String),
    Stuck,
    Disagreement(String),
    /// `end_job` tells the strategy of the end.
    Over {
        seat: Seat,
        verdict: Verdict,
        points: i32,
        end_job: Job<()>,
    },
}

/// A bot or a person at one table.
pub(crate) trait Player: Send {
    /// Shows who sits at the table.
    fn update_seats(&mut self, _lobby: &Lobby) {}
    /// From the next question on. `None` is the configured strategy.
    fn set_level(&mut self, _level: Option<Level>) {}
    fn stream(&mut self) -> &mut dyn GameStream;
    fn next(&mut self) -> Option<PlayerEvent>;
    /// Answers the latest question.
    fn answer(&mut self, choice: usize);
    /// The bytes to send.
    fn take_output(&mut self) -> Vec<u8>;
}

pub(crate) struct BotPlayer<G: Game> {
    client: Box<dyn ClientSide<G>>,
    strategies: Arc<BotSeats<G>>,
    seed: Seed,
    runner: StrategyRunner<G>,
    /// The view after the last notice that was passed on.
    view: Option<G::View>,
    legal: Vec<G::Action>,
    /// The table's seat that is the game's seat 0.
    first: Seat,
}

impl<G: Game> BotPlayer<G> {
    pub(crate) fn new(
        client: Box<dyn ClientSide<G>>,
        strategies: Arc<BotSeats<G>>,
        seed: Seed,
    ) -> Self {
        let runner = strategies.runner(None, seed);
        Self { client, strategies, seed, runner, view: None, legal: Vec::new(), first: Seat::FIRST }
    }
}

impl<G: Game> Player for BotPlayer<G> {
    fn set_level(&mut self, level: Option<Level>) {
        self.seed = self.seed.derive("level", 0);
        self.runner = self.strategies.runner(level, self.seed);
        self.view.iter().for_each(|view| self.runner.notify(Notification::Begin(view.clone())));
    }

    fn stream(&mut self) -> &mut dyn GameStream {
        &mut *self.client
    }

    fn next(&mut self) -> Option<PlayerEvent> {
        loop {
            return Some(match self.client.state().notices.pop_front()? {
                Notice::Answered(_) => continue,
                Notice::CountedFrom(first) => {
                    self.first = first;
                    continue;
                }
                Notice::Observed(event, view) => {
                    self.view = Some(view);
                    self.runner.notify(Notification::Event(event));
                    PlayerEvent::Progress
                }
                Notice::Began(view) => {
                    self.runner.notify(Notification::Begin(self.view.insert(view).clone()));
                    PlayerEvent::Began
                }
                Notice::Turn { view, legal } => {
                    self.legal.clone_from(&legal);
                    PlayerEvent::Asked(self.runner.ask(view, legal))
                }
                Notice::Over(seat, outcome) => {
                    self.view = None;
                    self.runner.notify(Notification::End(outcome));
                    let (verdict, points) = (outcome.verdict(seat), outcome.points(seat));
                    let seat = self.first.after(seat.index(), G::SEATS);
                    PlayerEvent::Over { seat, verdict, points, end_job: self.runner.catch_up() }
                }
                Notice::Restarted => PlayerEvent::Restarted,
                Notice::Stuck => PlayerEvent::Stuck,
                Notice::Invited => PlayerEvent::Invited,
                Notice::Withdrawn => PlayerEvent::Withdrawn,
                Notice::Refused(reason) => PlayerEvent::Refused(reason),
                Notice::Disagreement(problem) => PlayerEvent::Disagreement(problem),
            });
        }
    }

    fn answer(&mut self, choice: usize) {
        if let Some(action) = std::mem::take(&mut self.legal).get(choice) {
            self.client.act(action);
        }
    }

    fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.client.state().output)
    }
}
