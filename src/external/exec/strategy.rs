//! The strategy that asks such a bot.

use std::sync::Arc;
use std::time::Instant;

use ggzbot_core::presentation::Presentation;
use ggzbot_core::{Ask, BotRng, COMMAND, Explanation, Fault, Game, Outcome, Strategy, StrategyDef};
use ggzbot_formats::text::to_json;

use super::failure::{Failure, Violation};
use super::messages::{self, Answer, Question};
use super::process_pool::{Bot, DECISION_TIMEOUT, ProcessPool};
use crate::external::program::{CommandLine, GRACE};

/// After so many failures in a row, the bot is not started again in this game.
pub(super) const MOST_FAILURES: u32 = 3;

/// A game with no presentation sends its view in its serde form.
pub(crate) fn strategy<G: Game>(presentation: Option<&'static Presentation<G>>) -> StrategyDef<G> {
    let summary = "A program that speaks the bot protocol, such as `exec:python3 bot.py`";
    let def = StrategyDef::of_series(
        "exec",
        summary,
        Box::new(move |options| {
            let command = CommandLine::read(&options.get::<String>(COMMAND)?)?;
            Ok(Arc::new(move || {
                let processes = Arc::new(ProcessPool::new(command.clone(), G::NAME));
                Arc::new(move |deal| Box::new(Exec::new(processes.clone(), deal, presentation)))
            }))
        }),
    );
    def.takes_command()
}

pub(super) struct Exec<G: Game> {
    processes: Arc<ProcessPool>,
    deal: u64,
    presentation: Option<&'static Presentation<G>>,
    /// The `begin` message and all events, since a bot that is started again is told them again.
    opening: String,
    events: Vec<G::Event>,
    /// With the number of events that it has been told; `None` before it has had the opening.
    pub bot: Result<(Bot, Option<usize>), Failure>,
    /// Whether a decision has been lost to the failure in `bot`.
    is_counted: bool,
    failures_in_a_row: u32,
    is_faultless: bool,
    explanation: Option<Explanation>,
}

impl<G: Game> Exec<G> {
    pub(super) fn new(
        processes: Arc<ProcessPool>,
        deal: u64,
        presentation: Option<&'static Presentation<G>>,
    ) -> Self {
        Self {
            bot: Err(processes.failure(Violation::NotBegun, None)),
            processes,
            deal,
            presentation,
            opening: String::new(),
            events: Vec::new(),
            is_counted: true,
            failures_in_a_row: 0,
            is_faultless: true,
            explanation: None,
        }
    }

    /// Called outside decisions too, so that the time for starting is not taken from a move.
    fn keep_running(&mut self) {
        if self.bot.is_err() && self.is_counted && self.failures_in_a_row < MOST_FAILURES {
            (self.bot, self.is_counted) =
                (self.processes.acquire(self.deal).map(|bot| (bot, None)), false);
        }
    }

    pub(super) fn choose(
        &mut self,
        view: &G::View,
        ask: &Ask<G>,
        rng: &mut BotRng,
    ) -> Result<G::Action, Failure> {
        self.keep_running();
        let (bot, sent) = self.bot.as_mut().map_err(|failure| failure.clone())?;
        let (now, id) = (Instant::now(), bot.next_id());
        let deadline = ask.deadline.unwrap_or(now + DECISION_TIMEOUT).max(now);
        let view = self.presentation.map_or_else(|| to_json(view), |shown| (shown.outline)(view));
        let question = Question::<G> {
            id,
            events: &self.events[sent.unwrap_or(0)..],
            view: &view,
            legal: ask.legal,
            time: deadline - now,
            is_timed: ask.deadline.is_some(),
            stream: sent.is_none().then(|| rng.clone()),
            seed: (rng.bits() >> 32) as u32,
        };
        let opening = if sent.is_none() { &self.opening } else { "" };
        bot.send(format!("{opening}{question}"));
        *sent = Some(self.events.len());
        let answer = bot.receive(deadline + GRACE).and_then(|line| Answer::read(&line, id));
        match answer.and_then(|answer| Ok((answer.action(ask.legal)?, answer))) {
            Ok((action, answer)) => {
                self.explanation = answer.explanation();
                Ok(action)
            }
            Err(violation) => {
                let failure = self.processes.kill_for(bot, violation, ask.deadline.is_none());
                self.bot = Err(failure.clone());
                Err(failure)
            }
        }
    }

    /// Counts a decision that was made, or lost to a failure.
    fn count<T>(&mut self, result: Result<T, Failure>) -> Result<T, Fault> {
        self.failures_in_a_row = if result.is_ok() { 0 } else { self.failures_in_a_row + 1 };
        (self.is_counted, self.is_faultless) = (true, self.is_faultless && result.is_ok());
        result.map_err(|failure| Fault::Failed(format!("{failure:#}")))
    }

    /// Ends the bot's game, and frees its process for another.
    fn release(&mut self, outcome: Option<&Outcome>) {
        self.failures_in_a_row = MOST_FAILURES;
        let idle = Err(self.processes.failure(Violation::NotBegun, None));
        let Ok((mut bot, sent)) = std::mem::replace(&mut self.bot, idle) else { return };
        if outcome.is_some() || sent.is_some() {
            let end = messages::end(&self.events[sent.unwrap_or(0)..], outcome, G::SEATS);
            bot.send(format!("{}{end}", if sent.is_none() { &self.opening } else { "" }));
        }
        self.processes.release(bot, self.deal, self.is_faultless && outcome.is_some());
    }
}

impl<G: Game> Drop for Exec<G> {
    fn drop(&mut self) {
        self.release(None);
    }
}

impl<G: Game> Strategy<G> for Exec<G> {
    fn prepare(&mut self) -> Result<(), Fault> {
        self.keep_running();
        match &self.bot {
            Ok(_) => Ok(()),
            Err(failure) => self.count(Err(failure.clone())),
        }
    }

    fn begin(&mut self, view: &G::View) {
        self.opening = match self.presentation.map(|presentation| (presentation.place)(view)) {
            Some((seat, rules)) => messages::begin(seat, rules),
            None => messages::begin_with_view(view),
        } + "\n";
        self.keep_running();
    }

    fn observe(&mut self, event: &G::Event) {
        self.events.push(event.clone());
        self.keep_running();
    }

    fn decide(
        &mut self,
        view: &G::View,
        ask: &Ask<G>,
        rng: &mut BotRng,
    ) -> Result<G::Action, Fault> {
        self.explanation = None;
        let chosen = self.choose(view, ask, rng);
        self.count(chosen)
    }

    fn end(&mut self, outcome: &Outcome) {
        self.release(Some(outcome));
    }

    fn explain(&self) -> Option<Explanation> {
        self.explanation.clone()
    }
}
