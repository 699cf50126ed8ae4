//! The processes of one bot. Starting one takes longer than many games, so each plays on.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::messages::{hello, read_greeting};
use super::{BotFailure, Violation};
use crate::external::program::{
    CommandLine, ProcessError, Program, SHUTDOWN_TIMEOUT, START_TIME, shut_down,
};
use crate::lock::lock;

/// How long a bot has for a decision that has no deadline.
pub(super) const DECISION_TIMEOUT: Duration = Duration::from_secs(15);
/// A bot that has used [`DECISION_TIMEOUT`] up so often, with no faultless game between, is given a
/// rest. Otherwise a match with a bot that hangs would take days.
const MOST_TIMEOUTS: u32 = 2;
const COOL_DOWN: Duration = Duration::from_secs(300);
const MOST_IDLE: usize = 256;
/// How many empty lines may stand before an answer.
const MOST_EMPTY_LINES: usize = 8;

pub(super) struct Bot {
    program: Program,
    questions: u64,
    sent: String,
}

impl Bot {
    pub(super) fn next_id(&mut self) -> u64 {
        self.questions += 1;
        self.questions
    }

    pub(super) fn send(&mut self, lines: String) {
        self.program.send(&lines);
        self.sent = lines;
    }

    pub(super) fn receive(&mut self, deadline: Instant) -> Result<String, Violation> {
        let mut lines = (0..=MOST_EMPTY_LINES).map(|_| self.program.receive(deadline));
        let line = lines.find(|line| !line.as_ref().is_ok_and(String::is_empty));
        Ok(line.transpose()?.unwrap_or_default())
    }
}

pub(super) struct ProcessPool {
    command: CommandLine,
    game: &'static str,
    state: Mutex<PoolState>,
}

#[derive(Default)]
struct PoolState {
    /// Each with the number of its last deal, which is the highest that it has seen.
    idle: Vec<(u64, Bot)>,
    timeouts: u32,
    cool_down: Option<(Instant, Failure)>,
}

impl ProcessPool {
    pub(super) fn new(command: CommandLine, game: &'static str) -> Self {
        Self { command, game, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, PoolState> {
        lock(&self.state)
    }

    /// A bot that has not seen this deal.
    pub(super) fn acquire(&self, deal: u64) -> Result<Bot, Failure> {
        let mut state = self.state();
        if let Some((since, failure)) = &state.cool_down
            && since.elapsed() < COOL_DOWN
        {
            return Err(failure.clone());
        }
        // The closest fit leaves the others to threads that play earlier deals.
        let lasts = state.idle.iter().map(|&(last, _)| last).zip(0..);
        if let Some((_, place)) = lasts.filter(|&(last, _)| last < deal).max() {
            return Ok(state.idle.remove(place).1);
        }
        drop(state);
        self.start()
    }

    fn start(&self) -> Result<Bot, Failure> {
        let program =
            Program::start(&self.command).map_err(|error| self.failure(error.into(), None))?;
        let mut bot = Bot { program, questions: 0, sent: String::new() };
        bot.send(hello(self.game));
        let greeting = bot.receive(Instant::now() + START_TIME);
        let violation = match greeting.and_then(|line| read_greeting(&line, self.game)) {
            Ok(()) => return Ok(bot),
            Err(violation) if violation.is_timeout() => Violation::NoGreeting,
            Err(violation) => violation,
        };
        Err(self.kill_for(&mut bot, violation, true))
    }

    pub(super) fn release(&self, bot: Bot, deal: u64, was_faultless: bool) {
        let mut state = self.state();
        if was_faultless {
            state.timeouts = 0;
        }
        state.idle.push((deal, bot));
        let surplus = state.idle.len().saturating_sub(MOST_IDLE);
        shut_down(state.idle.drain(..surplus).map(|(_, bot)| bot.program).collect());
    }

    /// Ends a bot for a violation. `had_no_deadline` is false if it had a deadline of the user's.
    pub(super) fn kill_for(
        &self,
        bot: &mut Bot,
        violation: Violation,
        had_no_deadline: bool,
    ) -> Failure {
        let failure = self.failure(violation, Some(bot));
        if had_no_deadline && failure.violation.is_timeout() {
            let mut state = self.state();
            state.timeouts += 1;
            state.cool_down =
                (state.timeouts >= MOST_TIMEOUTS).then(|| (Instant::now(), failure.clone()));
        }
        failure
    }

    pub(super) fn failure(&self, violation: Violation, bot: Option<&mut Bot>) -> Failure {
        let remains = bot.map(|bot| (std::mem::take(&mut bot.sent), bot.program.stop()));
        let (sent, stderr_tail) = remains.unwrap_or_default();
        Arc::new(BotFailure { command: self.command.clone(), violation, sent, stderr_tail })
    }

    /// Checks that the idle bots exit quietly when their input ends.
    pub(super) fn check_exit(&self) -> Result<(), Failure> {
        std::mem::take(&mut self.state().idle).into_iter().try_for_each(|(_, mut bot)| {
            bot.program.close_input();
            let violation = match bot.receive(Instant::now() + SHUTDOWN_TIMEOUT) {
                Err(Violation::Process(ProcessError::Ended(status))) if status.success() => {
                    return Ok(());
                }
                Err(Violation::Process(ProcessError::OutputClosed)) => return Ok(()),
                Err(Violation::Process(ProcessError::TimedOut)) => Violation::DidNotExit,
                Err(violation) => violation,
                Ok(line) => Violation::Unasked(line),
            };
            Err(self.failure(violation, Some(&mut bot)))
        })
    }
}

impl Drop for ProcessPool {
    fn drop(&mut self) {
        shut_down(self.state().idle.drain(..).map(|(_, bot)| bot.program).collect());
    }
}
