//! One game after another of an environment, played by action ids.

use std::sync::Arc;

use ggzbot::game::environment::PartialAction;
use ggzbot::game::{BotRng, Recipe, Seat, Seed, Series, StopCheck, Verdict};
use pyo3::PyResult;

use crate::convert::failed;
use crate::opponents::Opponents;
use crate::parts::Shipped;
use crate::position::{History, Position, Start};

/// After so many games in a row without a turn for an agent, it is taken never to get one.
const MOST_IDLE_GAMES: usize = 1000;

/// What all games of an environment share.
pub(crate) struct Setup<G: Shipped> {
    pub rules: G::Rules,
    /// By seat.
    pub opponents: Vec<Option<(Recipe<G>, Series<G>)>>,
    /// Whether a reward is 1, 0 or -1, and not the lead in points.
    pub rewards_result: bool,
}

/// Where an episode writes what the next agent is shown. All of it starts as zeros.
pub(crate) struct Outputs<'a> {
    pub observation: &'a mut [i8],
    pub mask: &'a mut [bool],
    pub seat: &'a mut i64,
    pub rewards: &'a mut [f32],
    pub is_done: &'a mut bool,
}

pub(crate) struct Episode<G: Shipped> {
    pub position: Position<G>,
    pub partial: PartialAction<G>,
    opponents: Opponents<G>,
    /// Gives each game its seed.
    seeds: BotRng,
    /// The seat to act; `None` at the end.
    seat: Option<Seat>,
    /// What it knows, if the state does not lend that.
    view: Option<G::View>,
}

impl<G: Shipped> Episode<G> {
    pub(crate) fn new(setup: &Setup<G>, seed: Seed, stop: &StopCheck<'_>) -> PyResult<Self> {
        let (mut seeds, partial) =
            (BotRng::new(seed), PartialAction::new(&G::ENVIRONMENT.encoding));
        let (position, opponents) = Self::deal(setup, &mut seeds)?;
        let mut episode = Self { position, partial, opponents, seeds, seat: None, view: None };
        episode.advance(stop)?;
        if episode.seat.is_none() {
            episode.restart(setup, stop)?;
        }
        Ok(episode)
    }

    fn deal(setup: &Setup<G>, seeds: &mut BotRng) -> PyResult<(Position<G>, Opponents<G>)> {
        let seed = seeds.bits();
        let start = Arc::new(Start::Dealt { rules: setup.rules.clone(), seed, deal: None });
        let position = Position::after(History { start, actions: Vec::with_capacity(64) })?;
        if setup.opponents.iter().all(Option::is_none) {
            return Ok((position, Opponents::NONE));
        }
        let make = |seat: Seat| {
            setup.opponents[seat.index()].as_ref().map(|(recipe, series)| (recipe, series(seed)))
        };
        let opponents = Opponents::seat(&position, Seed::new(seeds.bits()), make)?;
        Ok((position, opponents))
    }

    /// Begins the next game in which an agent has a turn.
    pub(crate) fn restart(&mut self, setup: &Setup<G>, stop: &StopCheck<'_>) -> PyResult<()> {
        for _ in 0..MOST_IDLE_GAMES {
            (self.position, self.opponents) = Self::deal(setup, &mut self.seeds)?;
            self.advance(stop)?;
            if self.seat.is_some() {
                return Ok(());
            }
        }
        Err(failed("the games end before an agent has a turn"))
    }

    /// Goes on to the next turn of an agent. One that could only decline is not asked.
    fn advance(&mut self, stop: &StopCheck<'_>) -> PyResult<()> {
        loop {
            self.opponents.play(&mut self.position, stop)?;
            (self.seat, self.view) = (self.position.turn(), None);
            let Some(seat) = self.seat else {
                self.partial.offer(Seat::FIRST, []);
                return Ok(());
            };
            match self
                .partial
                .begin(current_view::<G>(&mut self.position.state, seat, &mut self.view), seat)
            {
                [only] if G::declines(only) => {
                    self.position.apply(only.clone(), &mut self.opponents)?
                }
                _ => return Ok(()),
            }
        }
    }

    /// `id` must be one that may come next.
    pub(crate) fn step(&mut self, id: u16, stop: &StopCheck<'_>) -> PyResult<()> {
        let Some(action) = self.partial.choose(id) else { return Ok(()) };
        self.position.apply(action, &mut self.opponents)?;
        self.advance(stop)
    }

    /// Writes the rewards, and says whether the game is over.
    pub(crate) fn reward(&self, setup: &Setup<G>, out: &mut Outputs<'_>) -> bool {
        let Some(outcome) = self.seat.is_none().then(|| self.position.outcome()).flatten() else {
            return false;
        };
        for (seat, reward) in Seat::all(G::SEATS).zip(out.rewards.iter_mut()) {
            *reward = match (setup.rewards_result, outcome.verdict(seat)) {
                (false, _) => outcome.lead(seat, G::ANALYSIS.sides) as f32,
                (true, Verdict::Win) => 1.0,
                (true, Verdict::Draw) => 0.0,
                (true, Verdict::Loss) => -1.0,
            };
        }
        *out.is_done = true;
        true
    }

    pub(crate) fn show(&mut self, out: &mut Outputs<'_>) {
        *out.seat = self.seat.map_or(-1, |seat| seat.index() as i64);
        if let Some(seat) = self.seat {
            let view = current_view::<G>(&mut self.position.state, seat, &mut self.view);
            G::ENVIRONMENT.encoding.observe(view, self.partial.chosen(), out.observation);
            self.partial.mask(out.mask);
        }
    }
}

/// `kept` must be empty, or the view of this seat in this state.
fn current_view<'a, G: Shipped>(
    state: &'a mut G::State,
    seat: Seat,
    kept: &'a mut Option<G::View>,
) -> &'a G::View {
    match G::VIEW_OF {
        Some(lend) => lend(state, seat),
        None => kept.get_or_insert_with(|| (G::ENVIRONMENT.states.view)(state, seat)),
    }
}
