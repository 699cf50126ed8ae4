//! A few games against random players, which stop at a bot's first offence.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::processes::Processes;
use super::{Exec, Offence, Trouble};
use crate::external::program::CommandLine;
use crate::game::presentation::Presentation;
use crate::game::{
    Ask, BotRng, DealSource, Game, Next, Referee, RefereeError, Seat, SeatSet, Seed, SpecError,
    Strategy,
};

const GAMES: u64 = 5;
/// The bot comes into the last game after so many actions, as it may on a server.
const MISSED_ACTIONS: usize = 9;

pub(crate) enum Grade {
    Passed {
        games: u64,
        decisions: u32,
        thinking: Duration,
    },
    /// The bot says that it does not play this game.
    Excused,
    Failed {
        game: u64,
        seat: Seat,
        trouble: Arc<Trouble>,
    },
    /// The fault is the game's.
    Void(RefereeError),
}

struct Exam<G: Game> {
    processes: Arc<Processes>,
    presentation: Option<&'static Presentation<G>>,
    rng: BotRng,
    decisions: u32,
    thinking: Duration,
}

/// Starts the bot of a strategy such as `exec:COMMAND`, and checks its answer to `hello`.
pub(crate) fn check_greeting(strategy: &str, game: &'static str) -> Result<(), SpecError> {
    let Some(("exec", command)) = strategy.trim().split_once(':') else { return Ok(()) };
    let processes = Processes::new(command, CommandLine::read(command)?, game);
    let bot = processes.lend(0).map_err(|trouble| SpecError(trouble.to_string()))?;
    processes.take_back(bot, 0, true);
    Ok(())
}

pub(crate) fn examine<G: Game>(
    command: &str,
    presentation: Option<&'static Presentation<G>>,
) -> Result<Grade, SpecError> {
    let processes = Arc::new(Processes::new(command, CommandLine::read(command)?, G::NAME));
    let rng = BotRng::new(Seed::new(0));
    let mut exam = Exam { processes, presentation, rng, decisions: 0, thinking: Duration::ZERO };
    Ok(match (1..=GAMES).try_for_each(|game| exam.play(game)) {
        Ok(()) => {
            Grade::Passed { games: GAMES, decisions: exam.decisions, thinking: exam.thinking }
        }
        Err(Grade::Failed { trouble, .. }) if matches!(trouble.offence, Offence::OtherGames(_)) => {
            Grade::Excused
        }
        Err(grade) => grade,
    })
}

impl<G: Game> Exam<G> {
    fn play(&mut self, game: u64) -> Result<(), Grade> {
        let rules = self.presentation.map_or_else(G::trial_rules, |it| (it.brief_rules)());
        let seat = Seat::FIRST.after((game - 1) as usize % G::SEATS, G::SEATS);
        let failed = |trouble| Grade::Failed { game, seat, trouble };
        let (deals, mut told) = (DealSource::new(Seed::new(game)), Vec::new());
        let mut referee =
            Referee::<G>::start(&rules, deals, SeatSet::EMPTY, &mut keep(seat, &mut told))
                .map_err(Grade::Void)?;
        let (mut bot, mut view) =
            (Exec::new(self.processes.clone(), game, self.presentation), G::sit(&rules, seat));
        bot.begin(&view);
        bot.bot.as_ref().map_err(|trouble| failed(trouble.clone()))?;
        let missed = if game == GAMES { MISSED_ACTIONS } else { 0 };
        for number in 0.. {
            if number == missed && missed > 0 {
                told = vec![G::snapshot(referee.state(), seat)];
            }
            for event in told.drain(..).filter(|_| number >= missed) {
                G::observe(&mut view, &event).map_err(|it| Grade::Void(it.into()))?;
                bot.observe(&event);
            }
            let actor = match referee.next() {
                Next::Over(outcome) => {
                    bot.end(&outcome);
                    break;
                }
                next => next.seats().first().ok_or(Grade::Void(RefereeError::Stuck))?,
            };
            let legal = referee.legal(actor);
            let action = if actor == seat && legal.len() > 1 && number >= missed {
                let asked = Instant::now();
                let action = bot.choose(&view, &Ask::new(&legal, None), &mut self.rng);
                (self.decisions, self.thinking) =
                    (self.decisions + 1, self.thinking + asked.elapsed());
                action.map_err(failed)?
            } else {
                self.rng.pick(&legal).cloned().ok_or(Grade::Void(RefereeError::Stuck))?
            };
            referee.apply(actor, action, &mut keep(seat, &mut told)).map_err(Grade::Void)?;
        }
        if game == GAMES { self.processes.see_off().map_err(failed) } else { Ok(()) }
    }
}

fn keep<E: Clone>(seat: Seat, told: &mut Vec<E>) -> impl FnMut(SeatSet, &E) {
    move |seats, event| told.extend(seats.contains(seat).then(|| event.clone()))
}
