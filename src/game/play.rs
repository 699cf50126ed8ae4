//! Plays one game of a match, with no server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::record::{GameRecord, PerSeat, Thinking, nanoseconds};
use super::strategy::guard;
use super::{
    Ask, Audience, BotRng, DealSource, Fault, Game, Next, Recipe, Referee, RefereeError, Seat,
    SeatSet, Seed, Series, Strategy, Tally,
};

/// A game that takes more actions is taken to be endless.
const MOST_ACTIONS: u64 = 500_000;

/// One game's place in a match.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixture<'a> {
    pub seed: Seed,
    /// Both counted from 1. All games of a round have the same deals.
    pub game: u64,
    pub round: u64,
    /// The two strategies, by their place in the match's list.
    pub pair: [usize; 2],
    /// Each seat's side, 0 or 1.
    pub seating: &'a [u8],
}

impl Fixture<'_> {
    pub(super) fn deals(&self) -> DealSource {
        DealSource::new(self.seed.derive("deals", self.round))
    }

    pub(super) fn seat_seeds(&self) -> PerSeat<Seed> {
        let purposes = ["strategies", "more strategies"].into_iter();
        let roots = purposes.map(|purpose| self.seed.derive(purpose, self.game));
        let seeds = roots.flat_map(|root| (0..4).map(move |index| root.quarter(index)));
        seeds.take(self.seating.len().min(Seat::LIMIT)).collect()
    }

    fn side(&self, seat: Seat) -> usize {
        usize::from(self.seating.get(seat.index()) == Some(&1))
    }

    /// A finished game's own figures, by side.
    pub(super) fn figures<G: Game>(&self, state: &G::State) -> [Vec<Tally>; 2] {
        let mut sides = [0, 1].map(|_| vec![Tally::default(); G::FIGURES.len()]);
        Seat::all(G::SEATS).for_each(|seat| G::figures(state, seat, &mut sides[self.side(seat)]));
        sides
    }

    /// Each seat's strategy.
    pub(crate) fn players(&self) -> PerSeat<usize> {
        Seat::all(self.seating.len()).map(|seat| self.pair[self.side(seat)]).collect()
    }
}

/// How a game is to be played and kept.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub move_time: Option<Duration>,
    pub is_timed: bool,
    pub keeps_actions: bool,
    /// Abandons the game when it is set.
    pub stop: &'a AtomicBool,
}

/// The rules and strategies of a match, with the game's types hidden.
pub(crate) trait Matchup: Send + Sync {
    /// `None` if the game was abandoned.
    fn play(
        &self,
        fixture: &Fixture,
        conditions: &Conditions,
    ) -> Result<Option<GameRecord>, RefereeError>;
}

pub(crate) struct Field<G: Game> {
    rules: G::Rules,
    recipes: Vec<Recipe<G>>,
    series: Vec<Series<G>>,
}

impl<G: Game> Field<G> {
    pub(crate) fn new(rules: G::Rules, recipes: Vec<Recipe<G>>) -> Self {
        Self { rules, series: recipes.iter().map(Recipe::series).collect(), recipes }
    }
}

struct Contestant<G: Game> {
    strategy: Box<dyn Strategy<G>>,
    rng: BotRng,
    side: usize,
}

/// The strategies of one game, and the record of what they do.
struct Company<G: Game> {
    contestants: PerSeat<Contestant<G>>,
    has_observer: bool,
    record: GameRecord,
}

impl<G: Game> Company<G> {
    #[inline]
    fn call(&mut self, seats: SeatSet, mut call: impl FnMut(Seat, &mut dyn Strategy<G>)) {
        for (seat, contestant) in Seat::all(G::SEATS).zip(&mut self.contestants) {
            if seats.contains(seat)
                && let Err(fault) = guard(|| {
                    call(seat, contestant.strategy.as_mut());
                    Ok(())
                })
            {
                self.record.count_fault(seat, &fault);
            }
        }
    }

    /// The seat's choice, which may be illegal. `legal` holds more than one action.
    #[inline]
    fn choose(
        &mut self,
        seat: Seat,
        view: &G::View,
        legal: &[G::Action],
        move_time: Option<Duration>,
    ) -> G::Action {
        let Contestant { strategy, rng, side } = &mut self.contestants[seat.index()];
        // Passing the whole result through the guard would cost a quick game a tenth of its time.
        let mut choice = None;
        let mut decide = |deadline| {
            guard(|| {
                let action =
                    choice.insert(strategy.decide(view, &Ask::new(legal, deadline), rng)?);
                Ok(!G::declines(action))
            })
        };
        let decided = match &mut self.record.thinking {
            None => decide(None),
            Some(thinking) => timed(decide, &mut thinking[*side], move_time),
        };
        match (&decided, choice) {
            (Ok(_), Some(action)) => action,
            _ => self.stand_in(seat, legal, &decided.err().unwrap_or_else(Fault::nothing_legal)),
        }
    }

    #[cold]
    fn stand_in(&mut self, seat: Seat, legal: &[G::Action], fault: &Fault) -> G::Action {
        self.record.count_fault(seat, fault);
        legal[Ask::<G>::new(legal, None).fallback(&mut self.contestants[seat.index()].rng)].clone()
    }
}

/// `decide` says whether the turn counts toward the thinking time.
#[inline(never)]
fn timed(
    decide: impl FnOnce(Option<Instant>) -> Result<bool, Fault>,
    thinking: &mut Thinking,
    limit: Option<Duration>,
) -> Result<bool, Fault> {
    let start = Instant::now();
    let decided = decide(limit.and_then(|limit| start.checked_add(limit)));
    let time = start.elapsed();
    if decided != Ok(false) {
        thinking.record(time);
    }
    let is_late = limit.is_some_and(|limit| time > with_margin(limit));
    if is_late { decided.and(Err(Fault::Late)) } else { decided }
}

/// A search notices its deadline only once it has passed, and a busy machine adds to that.
fn with_margin(limit: Duration) -> Duration {
    limit.saturating_add(limit / 10 + Duration::from_millis(25))
}

impl<G: Game> Audience<G> for Company<G> {
    #[inline]
    fn tell(&mut self, seats: SeatSet, event: &G::Event) {
        if self.has_observer {
            self.call(seats, |_, strategy| strategy.observe(event));
        }
    }
}

impl<G: Game> Matchup for Field<G> {
    fn play(
        &self,
        fixture: &Fixture,
        conditions: &Conditions,
    ) -> Result<Option<GameRecord>, RefereeError> {
        let (start, seats, players) = (Instant::now(), Seat::all(G::SEATS), fixture.players());
        let recipe = |seat: Seat| &self.recipes[players[seat.index()]];
        let all_seeing = seats.clone().filter(|&seat| recipe(seat).sees_all_hands).collect();
        let seeds = fixture.seat_seeds();
        let contestant = |seat: Seat| Contestant {
            strategy: self.series[players[seat.index()]](fixture.round),
            rng: BotRng::new(seeds[seat.index()]),
            side: fixture.side(seat),
        };
        let contestants: PerSeat<_> = seats.clone().map(contestant).collect();
        let has_observer = contestants.iter().any(|contestant| contestant.strategy.observes());
        let thinking = (conditions.is_timed || conditions.move_time.is_some()).then(Box::default);
        let record = GameRecord { game: fixture.game, players, thinking, ..GameRecord::default() };
        let mut company = Company { contestants, has_observer, record };
        let everyone = SeatSet::all(G::SEATS);
        company.call(everyone, |seat, strategy| strategy.begin(&G::sit(&self.rules, seat)));
        let mut referee =
            Referee::start_quick(&self.rules, fixture.deals(), all_seeing, &mut company)?;
        let mut legal = Vec::with_capacity(32);
        let outcome = loop {
            let seat = match referee.next() {
                Next::Turn(seat) => seat,
                Next::Over(outcome) => break outcome,
                next => next.seats().first().ok_or(RefereeError::Stuck)?,
            };
            if conditions.stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let view = referee.current_view(seat);
            legal.clear();
            G::legal(view, &mut legal);
            let mut action = match &legal[..] {
                _ if company.record.decisions == MOST_ACTIONS => {
                    return Err(RefereeError::Endless(MOST_ACTIONS));
                }
                [] => return Err(RefereeError::Stuck),
                [only] => only.clone(),
                _ => company.choose(seat, view, &legal, conditions.move_time),
            };
            // The referee checks the action anyway, so it is not looked up in `legal` first.
            while let Err(error) = referee.apply(seat, action.clone(), &mut company) {
                if !matches!(error, RefereeError::Illegal(_)) || legal.contains(&action) {
                    return Err(error);
                }
                action = company.stand_in(seat, &legal, &Fault::Illegal(action.to_string()));
            }
            if conditions.keeps_actions {
                company.record.actions.push(action.to_string());
            }
            company.record.decisions += 1;
        };
        company.call(everyone, |_, strategy| strategy.end(&outcome));
        let mut record = company.record;
        record.figures = fixture.figures::<G>(referee.state());
        for seat in seats {
            record.points.push(outcome.points(seat));
            record.results.push(outcome.verdict(seat));
        }
        record.nanoseconds = nanoseconds(start.elapsed());
        Ok(Some(record))
    }
}
