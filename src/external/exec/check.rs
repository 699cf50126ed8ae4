//! Games that bring a bot into every stage and role, and stop at its first violation.
//!
//! A bot that always passes would never declare. So after a game in each seat, random games are
//! searched for situations that it has not met, and it takes each over from there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ggzbot_core::presentation::Presentation;
use ggzbot_core::{
    Ask, BotRng, DealSource, Game, Next, Referee, RefereeError, Seat, SeatSet, Seed, SpecError,
    Strategy,
};

use super::process_pool::ProcessPool;
use super::strategy::Exec;
use super::{BotFailure, Violation};
use crate::external::program::CommandLine;

/// How many random games are searched, under each set of rules.
const EXPLORED_GAMES: u64 = 400;
/// A game of which we know nothing may have kinds of event without number.
const MOST_GAMES: u64 = 200;
/// The bot comes into the last game after so many actions, as it may on a server.
const MISSED_ACTIONS: usize = 9;
/// How often the other players take the first legal action, game by game. That is mostly the quiet
/// one, without which nearly every deal would be a solo or a hand game.
const QUIET_SHARES: [f64; 3] = [0.0, 0.5, 0.9];
/// Among no more actions than this, the search prefers those that it has seldom taken.
const FEW_ACTIONS: usize = 32;

pub(crate) enum CheckResult {
    /// The bot has done nothing wrong.
    Passed(Coverage),
    /// The bot says that it does not play this game.
    Skipped,
    /// `situations` are those of the choice at which it failed.
    Failed { game: u64, seat: Seat, situations: Vec<String>, failure: Arc<BotFailure> },
    /// The fault is the game's.
    RefereeFailed(RefereeError),
}

/// What a bot has been through.
#[derive(Default)]
pub(crate) struct Coverage {
    pub games: u64,
    pub decisions: u32,
    pub thinking: Duration,
    pub situations: BTreeSet<String>,
}

impl From<RefereeError> for CheckResult {
    fn from(error: RefereeError) -> Self {
        Self::RefereeFailed(error)
    }
}

/// How a game goes until the bot has a say.
struct Script<'a, G: Game> {
    rules: &'a G::Rules,
    deal: u64,
    seat: Seat,
    actions: &'a [G::Action],
    /// Whether the bot gets a snapshot in place of their events.
    joins_late: bool,
}

/// A running game, with what each seat has been told since it last chose.
struct Table<G: Game> {
    referee: Referee<G>,
    unseen: Vec<Vec<G::Event>>,
    rng: BotRng,
    quiet_share: f64,
}

impl<G: Game> Table<G> {
    fn start(rules: &G::Rules, deal: u64) -> Result<Self, RefereeError> {
        let (seed, mut unseen) = (Seed::new(deal), vec![Vec::new(); G::SEATS]);
        let referee =
            Referee::start(rules, DealSource::new(seed), SeatSet::EMPTY, &mut keep(&mut unseen))?;
        let quiet_share = QUIET_SHARES[deal as usize % QUIET_SHARES.len()];
        Ok(Self { referee, unseen, rng: BotRng::new(seed.derive("others", 0)), quiet_share })
    }

    /// The seat that is to act, with its legal actions; `None` if the game is over.
    fn turn(&self) -> Option<(Seat, Vec<G::Action>)> {
        self.referee.next().seats().first().map(|seat| (seat, self.referee.legal(seat)))
    }

    fn any_of(&mut self, legal: &[G::Action]) -> Result<G::Action, RefereeError> {
        self.rarest_of(legal, |_| 0)
    }

    /// The quiet action, or else one of those that have been taken least often.
    fn rarest_of(
        &mut self,
        legal: &[G::Action],
        times_taken: impl Fn(&G::Action) -> u32,
    ) -> Result<G::Action, RefereeError> {
        let is_quiet = self.rng.fraction() < self.quiet_share;
        let rank = |action: &&G::Action| (times_taken(action), self.rng.bits());
        let action = if is_quiet { legal.first() } else { legal.iter().min_by_key(rank) };
        action.cloned().ok_or(RefereeError::Stuck)
    }

    fn apply(&mut self, seat: Seat, action: G::Action) -> Result<(), RefereeError> {
        self.referee.apply(seat, action, &mut keep(&mut self.unseen))
    }

    fn take_events(&mut self, seat: Seat) -> Vec<G::Event> {
        std::mem::take(&mut self.unseen[seat.index()])
    }
}

fn keep<E: Clone>(unseen: &mut [Vec<E>]) -> impl FnMut(SeatSet, &E) {
    |seats, event| {
        let own =
            Seat::all(unseen.len()).zip(&mut *unseen).filter(|(seat, _)| seats.contains(*seat));
        own.for_each(|(_, events)| events.push(event.clone()));
    }
}

struct BotCheck<G: Game> {
    processes: Arc<ProcessPool>,
    presentation: Option<&'static Presentation<G>>,
    rng: BotRng,
    coverage: Coverage,
    /// The kinds of event that have come before a choice of the bot's.
    events: BTreeSet<String>,
    /// How often the search has taken each action.
    taken: BTreeMap<String, u32>,
}

/// Starts the bot of a strategy such as `exec:COMMAND`, and checks its answer to `hello`.
pub(crate) fn check_greeting(strategy: &str, game: &'static str) -> Result<(), SpecError> {
    let Some(("exec", command)) = strategy.trim().split_once(':') else { return Ok(()) };
    let processes = ProcessPool::new(CommandLine::read(command)?, game);
    let bot = processes.acquire(0).map_err(|failure| SpecError(failure.to_string()))?;
    processes.release(bot, 0, true);
    Ok(())
}

pub(crate) fn check_bot<G: Game>(
    command: &str,
    presentation: Option<&'static Presentation<G>>,
) -> Result<CheckResult, SpecError> {
    let processes = Arc::new(ProcessPool::new(CommandLine::read(command)?, G::NAME));
    let (rng, (coverage, events, taken)) = (BotRng::seeded(0), Default::default());
    let mut check = BotCheck { processes, presentation, rng, coverage, events, taken };
    let plays_others = |failure: &BotFailure| matches!(failure.violation, Violation::OtherGames(_));
    Ok(match check.run() {
        Ok(()) => CheckResult::Passed(check.coverage),
        Err(CheckResult::Failed { failure, .. }) if plays_others(&failure) => CheckResult::Skipped,
        Err(result) => result,
    })
}

fn kinds(events: &[impl serde::Serialize]) -> impl Iterator<Item = String> {
    let kind = |event| Some(serde_json::to_value(event).ok()?["type"].as_str()?.to_owned());
    events.iter().filter_map(kind)
}

impl<G: Game> BotCheck<G> {
    fn situations(&self, view: &G::View) -> Vec<String> {
        self.presentation.map_or_else(Vec::new, |presentation| (presentation.situations)(view))
    }

    fn run(&mut self) -> Result<(), CheckResult> {
        let all = self.presentation.map(|presentation| (presentation.exam_rules)());
        let all = all.unwrap_or_else(|| vec![G::trial_rules()]);
        let rules = all.first().ok_or(RefereeError::Stuck)?;
        for (deal, seat) in (1..).zip(Seat::all(G::SEATS)) {
            self.play(&Script { rules, deal, seat, actions: &[], joins_late: false })?;
        }
        for rules in all.iter().skip(usize::from(all.len() > 1)) {
            (1..=EXPLORED_GAMES).try_for_each(|deal| self.explore(rules, deal))?;
        }
        let (mut table, mut actions) = (Table::<G>::start(rules, 0)?, Vec::new());
        while let Some((seat, legal)) = table.turn().filter(|_| actions.len() < MISSED_ACTIONS) {
            let action = table.any_of(&legal)?;
            table.apply(seat, action.clone())?;
            actions.push(action);
        }
        let seat = table.turn().map_or(Seat::FIRST, |(seat, _)| seat);
        self.play(&Script { rules, deal: 0, seat, actions: &actions, joins_late: true })?;
        let game = self.coverage.games;
        let failed = |failure| CheckResult::Failed { game, seat, situations: Vec::new(), failure };
        self.processes.check_exit().map_err(failed)
    }

    /// Plays a random game, and lets the bot take over at each choice of a kind that is new to it.
    fn explore(&mut self, rules: &G::Rules, deal: u64) -> Result<(), CheckResult> {
        let (mut table, mut actions) = (Table::<G>::start(rules, deal)?, Vec::new());
        while let Some((seat, legal)) = table.turn().filter(|_| self.coverage.games < MOST_GAMES) {
            if legal.len() > 1 {
                let situations = self.situations(table.referee.view(seat));
                let is_new = situations.iter().any(|one| !self.coverage.situations.contains(one))
                    | kinds(&table.take_events(seat)).any(|kind| !self.events.contains(&kind));
                if is_new {
                    self.play(&Script { rules, deal, seat, actions: &actions, joins_late: false })?;
                }
            }
            let times_taken = |action: &G::Action| match legal.len() {
                2..=FEW_ACTIONS => self.taken.get(&action.to_string()).copied().unwrap_or(0),
                _ => 0,
            };
            // A marriage, for one, is seldom on offer and is then one choice among many.
            let action = match deal.is_multiple_of(2) {
                true => table.rarest_of(&legal, times_taken)?,
                false => table.any_of(&legal)?,
            };
            *self.taken.entry(action.to_string()).or_default() += 1;
            table.apply(seat, action.clone())?;
            actions.push(action);
        }
        Ok(())
    }

    fn play(&mut self, script: &Script<G>) -> Result<(), CheckResult> {
        self.coverage.games += 1;
        let (game, seat) = (self.coverage.games, script.seat);
        let failed = |situations, failure| CheckResult::Failed { game, seat, situations, failure };
        let mut table = Table::<G>::start(script.rules, script.deal)?;
        for action in script.actions {
            let (actor, _) = table.turn().ok_or(RefereeError::Stuck)?;
            table.apply(actor, action.clone())?;
        }
        if script.joins_late {
            table.unseen[seat.index()] = vec![G::snapshot(table.referee.state(), seat)];
        }
        let mut bot = Exec::new(self.processes.clone(), game, self.presentation);
        let mut view = G::sit(script.rules, seat);
        bot.begin(&view);
        bot.bot.as_ref().map_err(|failure| failed(Vec::new(), failure.clone()))?;
        while let Some((actor, legal)) = table.turn() {
            if actor != seat || legal.len() <= 1 {
                let action = table.any_of(&legal)?;
                table.apply(actor, action)?;
                continue;
            }
            let events = table.take_events(seat);
            self.events.extend(kinds(&events));
            for event in &events {
                G::observe(&mut view, event).map_err(RefereeError::from)?;
                bot.observe(event);
            }
            let (situations, asked) = (self.situations(&view), Instant::now());
            let action = bot.choose(&view, &Ask::new(&legal, None), &mut self.rng);
            self.coverage.decisions += 1;
            self.coverage.thinking += asked.elapsed();
            table.apply(seat, action.map_err(|failure| failed(situations.clone(), failure))?)?;
            self.coverage.situations.extend(situations);
        }
        table.take_events(seat).iter().for_each(|event| bot.observe(event));
        if let Next::Over(outcome) = table.referee.next() {
            bot.end(&outcome);
        }
        Ok(())
    }
}
