//! The processes of one bot. Starting one takes longer than many games, so each plays on.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::messages::{hello, read_greeting};
use super::{Offence, Trouble};
use crate::external::program::{CommandLine, Mishap, Program, RETIREMENT, START_TIME, retire};

/// How long a bot has for a decision that has no deadline.
pub(super) const PATIENCE: Duration = Duration::from_secs(15);
/// A bot that has used [`PATIENCE`] up so often, with no faultless game between, is given a rest.
/// Otherwise a match with a bot that hangs would take days.
const MOST_SILENCES: u32 = 2;
const REST: Duration = Duration::from_secs(300);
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

    pub(super) fn say(&mut self, lines: String) {
        self.program.say(&lines);
        self.sent = lines;
    }

    pub(super) fn hear(&mut self, deadline: Instant) -> Result<String, Offence> {
        let mut lines = (0..=MOST_EMPTY_LINES).map(|_| self.program.hear(deadline));
        let line = lines.find(|line| !line.as_ref().is_ok_and(String::is_empty));
        Ok(line.transpose()?.unwrap_or_default())
    }
}

pub(super) struct Processes {
    command: CommandLine,
    game: &'static str,
    stock: Mutex<Stock>,
}

#[derive(Default)]
struct Stock {
    /// Each with the number of its last deal, which is the highest that it has seen.
    idle: Vec<(u64, Bot)>,
    silences: u32,
    rest: Option<(Instant, Arc<Trouble>)>,
}

impl Processes {
    pub(super) fn new(command: CommandLine, game: &'static str) -> Self {
        Self { command, game, stock: Mutex::default() }
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.stock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A bot that has not seen this deal.
    pub(super) fn lend(&self, deal: u64) -> Result<Bot, Arc<Trouble>> {
        let mut stock = self.stock();
        if let Some((_, trouble)) = stock.rest.as_ref().filter(|(since, _)| since.elapsed() < REST)
        {
            return Err(trouble.clone());
        }
        // The closest fit leaves the others to threads that play earlier deals.
        let lasts = stock.idle.iter().map(|&(last, _)| last).zip(0..);
        if let Some((_, place)) = lasts.filter(|&(last, _)| last < deal).max() {
            return Ok(stock.idle.remove(place).1);
        }
        drop(stock);
        self.start()
    }

    fn start(&self) -> Result<Bot, Arc<Trouble>> {
        let program = Program::start(&self.command).map_err(|it| self.trouble(it.into(), None))?;
        let mut bot = Bot { program, questions: 0, sent: String::new() };
        bot.say(hello(self.game));
        match bot.hear(Instant::now() + START_TIME).and_then(|it| read_greeting(&it, self.game)) {
            Ok(()) => Ok(bot),
            Err(it) if it.is_silence() => Err(self.dismiss(&mut bot, Offence::NoGreeting, true)),
            Err(offence) => Err(self.dismiss(&mut bot, offence, true)),
        }
    }

    pub(super) fn take_back(&self, bot: Bot, deal: u64, was_faultless: bool) {
        let mut stock = self.stock();
        if was_faultless {
            stock.silences = 0;
        }
        stock.idle.push((deal, bot));
        let surplus = stock.idle.len().saturating_sub(MOST_IDLE);
        retire(stock.idle.drain(..surplus).map(|(_, bot)| bot.program).collect());
    }

    /// Ends a bot for an offence. `had_patience` is false if it had a deadline of the user's.
    pub(super) fn dismiss(
        &self,
        bot: &mut Bot,
        offence: Offence,
        had_patience: bool,
    ) -> Arc<Trouble> {
        let trouble = self.trouble(offence, Some(bot));
        if had_patience && trouble.offence.is_silence() {
            let mut stock = self.stock();
            stock.silences += 1;
            stock.rest =
                (stock.silences >= MOST_SILENCES).then(|| (Instant::now(), trouble.clone()));
        }
        trouble
    }

    pub(super) fn trouble(&self, offence: Offence, bot: Option<&mut Bot>) -> Arc<Trouble> {
        let remains = bot.map(|bot| (std::mem::take(&mut bot.sent), bot.program.stop()));
        let (sent, last_words) = remains.unwrap_or_default();
        Arc::new(Trouble { command: self.command.clone(), offence, sent, last_words })
    }

    /// Checks that the idle bots exit quietly when their input ends.
    pub(super) fn see_off(&self) -> Result<(), Arc<Trouble>> {
        std::mem::take(&mut self.stock().idle).into_iter().try_for_each(|(_, mut bot)| {
            bot.program.close_input();
            let offence = match bot.hear(Instant::now() + RETIREMENT) {
                Err(Offence::Mishap(Mishap::Ended(status))) if status.success() => return Ok(()),
                Err(Offence::Mishap(Mishap::Mute)) => return Ok(()),
                Err(Offence::Mishap(Mishap::Silent)) => Offence::Lingers,
                Err(offence) => offence,
                Ok(line) => Offence::Unasked(line),
            };
            Err(self.trouble(offence, Some(&mut bot)))
        })
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        retire(self.stock().idle.drain(..).map(|(_, bot)| bot.program).collect());
    }
}
