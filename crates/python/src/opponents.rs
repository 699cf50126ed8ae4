//! Our strategies in the seats of a position.

use ggzbot::game::{
    Ask, Audience, BotRng, Game, Recipe, Seat, SeatSet, Seed, StopCheck, Strategy, guard,
};
use pyo3::PyResult;

use crate::convert::failed;
use crate::parts::Shipped;
use crate::position::Position;

struct Opponent<G: Game> {
    strategy: Box<dyn Strategy<G>>,
    sees_all_hands: bool,
    rng: BotRng,
}

/// Our strategies in some seats of one game.
pub(crate) struct Opponents<G: Game>(Vec<Option<Opponent<G>>>);

impl<G: Shipped> Opponents<G> {
    pub(crate) const NONE: Self = Self(Vec::new());

    /// `make` gives a seat's recipe with a fresh instance of it.
    pub(crate) fn seat<'a>(
        position: &Position<G>,
        seed: Seed,
        make: impl Fn(Seat) -> Option<(&'a Recipe<G>, Box<dyn Strategy<G>>)>,
    ) -> PyResult<Self> {
        let opponent = |seat: Seat| {
            let (recipe, mut strategy) = make(seat)?;
            strategy.begin(&G::sit(position.history.start.rules(), seat));
            let rng = BotRng::new(seed.derive("seat", seat.index() as u64));
            Some(Opponent { strategy, sees_all_hands: recipe.sees_all_hands, rng })
        };
        let mut all = Self(Seat::all(G::SEATS).map(opponent).collect());
        if all.0.iter().flatten().any(|opponent| opponent.strategy.observes()) {
            position.history.replay()?.1.iter().for_each(|(seats, event)| all.tell(*seats, event));
        }
        Ok(all)
    }

    /// Plays on until another seat is to act, or the game is over.
    pub(crate) fn play(
        &mut self,
        position: &mut Position<G>,
        stop: &StopCheck<'_>,
    ) -> PyResult<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        while let Some(seat) = position.turn()
            && let Some(Some(Opponent { strategy, sees_all_hands, rng })) =
                self.0.get_mut(seat.index())
        {
            if stop() {
                return Err(failed("interrupted"));
            }
            let states = &G::ENVIRONMENT.states;
            let view =
                if *sees_all_hands { states.open_view } else { states.view }(&position.state, seat);
            let action = match &G::legal_actions(&view)[..] {
                [only] => only.clone(),
                legal => {
                    let ask = Ask::new(legal, None).interrupted_by(stop);
                    let chosen = guard(|| ask.locate(&strategy.decide(&view, &ask, rng)?));
                    legal[chosen.map_err(|fault| failed(format!("seat {seat}: {fault}")))?].clone()
                }
            };
            position.apply(action, self)?;
        }
        if let Some(outcome) = position.outcome() {
            self.0.drain(..).flatten().for_each(|mut opponent| opponent.strategy.end(&outcome));
        }
        Ok(())
    }
}

impl<G: Game> Audience<G> for Opponents<G> {
    fn tell(&mut self, seats: SeatSet, event: &G::Event) {
        for (seat, opponent) in Seat::all(G::SEATS).zip(&mut self.0) {
            let told = opponent.as_mut().filter(|own| seats.contains(seat) || own.sees_all_hands);
            told.into_iter().for_each(|opponent| opponent.strategy.observe(event));
        }
    }
}
