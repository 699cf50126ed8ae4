//! Plays one game of a match, with no server.

use std::sync::atomic::Ordering;
use std::time::Instant;

use ggzbot_core::{
    BotRng, DealSource, Fault, Game, Next, Outcome, RESIGN, Recipe, Referee, RefereeError, Seat,
    SeatSet, Seed, Series, SpecError, Tally,
};

use super::conditions::Conditions;
use super::fault::{GameFault, Outline, Position};
use super::players::{Players, SeatedStrategy};
use super::record::{GameRecord, PerSeat, nanoseconds};

/// A game that takes more actions is taken to be endless.
const MOST_ACTIONS: u64 = 500_000;

/// One game's place in a match.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScheduledGame<'a> {
    pub seed: Seed,
    /// Both counted from 1. All games of a round have the same deals.
    pub game: u64,
    pub round: u64,
    /// The two strategies, by their place in the match's list.
    pub pair: [usize; 2],
    /// Each seat's side, 0 or 1.
    pub seating: &'a [u8],
}

impl ScheduledGame<'_> {
    pub(crate) fn deals(&self) -> DealSource {
        DealSource::new(self.seed.derive("deals", self.round))
    }

    pub(crate) fn seat_seeds(&self) -> PerSeat<Seed> {
        let purposes = ["strategies", "more strategies"].into_iter();
        let roots = purposes.map(|purpose| self.seed.derive(purpose, self.game));
        let seeds = roots.flat_map(|root| (0..4).map(move |index| root.quarter(index)));
        seeds.take(self.seating.len().min(Seat::LIMIT)).collect()
    }

    fn side(&self, seat: Seat) -> usize {
        usize::from(self.seating.get(seat.index()) == Some(&1))
    }

    /// A finished game's own figures, by side.
    pub(crate) fn figures<G: Game>(&self, state: &G::State) -> [Vec<Tally>; 2] {
        let mut sides = [0, 1].map(|_| vec![Tally::default(); G::FIGURES.len()]);
        Seat::all(G::SEATS).for_each(|seat| G::figures(state, seat, &mut sides[self.side(seat)]));
        sides
    }

    /// Each seat's strategy.
    pub(crate) fn players(&self) -> PerSeat<usize> {
        Seat::all(self.seating.len()).map(|seat| self.pair[self.side(seat)]).collect()
    }
}

/// Why a game has no result.
#[derive(Debug)]
pub(crate) enum Halt {
    Abandoned,
    Fault(Box<GameFault>),
    Referee(RefereeError),
}

impl From<RefereeError> for Halt {
    fn from(error: RefereeError) -> Self {
        Self::Referee(error)
    }
}

/// The rules and strategies of a match, with the game's types hidden.
pub(crate) trait Matchup: Send + Sync {
    /// Checks that every strategy can start.
    fn check_start(&self) -> Result<(), SpecError>;
    fn play(&self, scheduled: &ScheduledGame, conditions: &Conditions) -> Result<GameRecord, Halt>;
}

pub(crate) struct GameMatchup<G: Game> {
    rules: G::Rules,
    recipes: Vec<Recipe<G>>,
    series: Vec<Series<G>>,
    outline: Outline<G>,
}

impl<G: Game> GameMatchup<G> {
    pub(crate) fn new(rules: G::Rules, recipes: Vec<Recipe<G>>, outline: Outline<G>) -> Self {
        Self { rules, series: recipes.iter().map(Recipe::series).collect(), recipes, outline }
    }
}

/// Plays to the end; `None` if a fault or a stop comes first.
#[inline]
fn play_out<G: Game>(
    referee: &mut Referee<G>,
    table: &mut Players<G>,
    conditions: &Conditions,
) -> Result<Option<Outcome>, RefereeError> {
    let mut legal = Vec::with_capacity(32);
    loop {
        let seat = match referee.next() {
            Next::Turn(seat) => seat,
            Next::Over(outcome) => return Ok(Some(outcome)),
            next => next.seats().first().ok_or(RefereeError::Stuck)?,
        };
        if conditions.stop.load(Ordering::Relaxed) || table.fault.is_some() {
            return Ok(None);
        }
        let view = referee.current_view(seat);
        legal.clear();
        G::legal(view, &mut legal);
        let mut chosen = match &legal[..] {
            _ if table.record.decisions == MOST_ACTIONS => {
                return Err(RefereeError::Endless(MOST_ACTIONS));
            }
            [] => return Err(RefereeError::Stuck),
            [only] => Ok(only.clone()),
            _ => table.choose(seat, view, &legal),
        };
        // The referee checks the action anyway, so it is not looked up in `legal` first.
        let taken = loop {
            let fault = match chosen {
                Ok(action) => match referee.apply(seat, action.clone(), table) {
                    Ok(()) => break Some(action),
                    Err(RefereeError::Illegal(_)) if !legal.contains(&action) => {
                        Fault::Illegal(action.to_string())
                    }
                    Err(error) => return Err(error),
                },
                Err(Fault::Resigned) if referee.resign(seat, table).is_ok() => break None,
                Err(fault) => fault,
            };
            let Some(action) = table.stand_in(seat, &legal, fault) else { return Ok(None) };
            chosen = Ok(action);
        };
        if conditions.keeps_actions {
            let text = taken.map_or_else(|| RESIGN.to_owned(), |action| action.to_string());
            table.record.actions.push(text);
        }
        table.record.decisions += 1;
    }
}

impl<G: Game> Matchup for GameMatchup<G> {
    fn check_start(&self) -> Result<(), SpecError> {
        let mut all = self.recipes.iter().zip(&self.series);
        all.try_for_each(|(recipe, series)| recipe.check_start(series))
    }

    fn play(&self, scheduled: &ScheduledGame, conditions: &Conditions) -> Result<GameRecord, Halt> {
        let (start, seats, players) = (Instant::now(), Seat::all(G::SEATS), scheduled.players());
        let recipe = |seat: Seat| &self.recipes[players[seat.index()]];
        let all_seeing = seats.clone().filter(|&seat| recipe(seat).sees_all_hands).collect();
        let seeds = scheduled.seat_seeds();
        let seated = |seat: Seat| SeatedStrategy {
            strategy: self.series[players[seat.index()]](scheduled.round),
            origin: recipe(seat).origin,
            rng: BotRng::new(seeds[seat.index()]),
            side: scheduled.side(seat),
        };
        let by_seat = seats.clone().map(seated).collect();
        let thinking = (conditions.is_timed || conditions.move_time.is_some()).then(Box::default);
        let record =
            GameRecord { game: scheduled.game, players, thinking, ..GameRecord::default() };
        let mut table = Players::new(by_seat, record, *conditions, self.outline);
        let everyone = SeatSet::all(G::SEATS);
        table.call(everyone, |seat, strategy| strategy.begin(&G::sit(&self.rules, seat)));
        let mut referee =
            Referee::start_quick(&self.rules, scheduled.deals(), all_seeing, &mut table)?;
        let outcome = play_out(&mut referee, &mut table, conditions)?;
        if let Some(outcome) = &outcome {
            table.call(everyone, |_, strategy| strategy.end(outcome));
        }
        if let Some((step, fault)) = table.fault {
            let position = Position::new::<G>(referee.current_view(step.seat), self.outline);
            return Err(Halt::Fault(Box::new(GameFault { step, fault, position })));
        }
        let (outcome, mut record) = (outcome.ok_or(Halt::Abandoned)?, table.record);
        record.figures = scheduled.figures::<G>(referee.state());
        for seat in seats {
            record.points.push(outcome.points(seat));
            record.results.push(outcome.verdict(seat));
        }
        record.nanoseconds = nanoseconds(start.elapsed());
        Ok(record)
    }
}
