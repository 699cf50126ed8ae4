//! The methods of the class `State`.

use ggzbot::game::analysis::Patience;
use ggzbot::game::{Seat, Seed, StopCheck};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::blocking::{interruptible, polling};
use crate::classes::{AnyState, PyState, PyView};
use crate::convert::{Ending, invalid, seat_of, seed_number};
use crate::opponents::Opponents;
use crate::parts::Shipped;
use crate::pickle::{self, Reduced};
use crate::position::Position;
use crate::strategy::StrategyName;

impl<G: Shipped> Position<G> {
    fn seat_or_turn(&self, seat: Option<i64>) -> PyResult<Seat> {
        let over = || invalid("the game is over, so no seat is to act; name one");
        seat.map_or_else(|| self.turn().ok_or_else(over), seat_of::<G>)
    }
}

impl<G: Shipped> AnyState for Position<G> {
    fn game(&self) -> &'static str {
        G::NAME
    }

    fn seat(&self) -> Option<usize> {
        self.turn().map(Seat::index)
    }

    fn legal(&self) -> Vec<String> {
        self.legal().iter().map(ToString::to_string).collect()
    }

    fn apply(&mut self, action: &str) -> PyResult<()> {
        self.apply(action.parse().map_err(invalid)?, &mut |_, _: &G::Event| {})
    }

    fn boxed(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }

    fn view(&self, seat: Option<i64>) -> PyResult<PyView> {
        let seat = self.seat_or_turn(seat)?;
        let legal = if self.turn() == Some(seat) { self.legal() } else { Vec::new() };
        Ok(PyView::new(self.knowledge(seat), legal))
    }

    fn observation(&self, seat: Option<i64>) -> PyResult<Vec<i8>> {
        Ok(G::ENVIRONMENT.encoding.observation(&self.view(self.seat_or_turn(seat)?), &[]))
    }

    fn cards(&self) -> Vec<Vec<String>> {
        let (states, names) = (&G::ENVIRONMENT.states, (G::ENVIRONMENT.states.cards)());
        let named =
            |pile: Vec<u8>| pile.iter().map(|&card| names[usize::from(card)].clone()).collect();
        (states.piles)(&self.state).into_iter().map(named).collect()
    }

    fn actions(&self) -> Vec<String> {
        self.history.actions.iter().map(ToString::to_string).collect()
    }

    fn ending(&self) -> Option<Ending> {
        Some(Ending::of(&self.outcome()?, G::SEATS, G::ANALYSIS.sides))
    }

    fn play_out(&mut self, strategy: &str, seed: Seed, stop: &StopCheck<'_>) -> PyResult<()> {
        let recipe = G::recipe(strategy)?;
        Opponents::seat(self, seed, |_| Some((&recipe, recipe.make())))?.play(self, stop)
    }

    fn solve(&self) -> PyResult<Vec<(String, i32)>> {
        let seat = self.turn().ok_or_else(|| invalid("the game is over"))?;
        let open = (G::ENVIRONMENT.states.open_view)(&self.state, seat);
        let solved = (G::ANALYSIS.solve)(&open, Patience::Usual);
        let values = solved
            .ok_or_else(|| invalid(format!("no solver takes this position of {}", G::NAME)))?
            .values;
        Ok(values.into_iter().map(|(action, value)| (action.to_string(), value)).collect())
    }

    fn pack(&self) -> String {
        pickle::pack(&self.history)
    }
}

#[pymethods]
impl PyState {
    /// The game's name.
    #[getter]
    fn game(&self) -> &'static str {
        self.0.game()
    }

    /// The seat that is to act, or None at the end. Where several may act, the lowest is first.
    #[getter]
    fn seat(&self) -> Option<usize> {
        self.0.seat()
    }

    /// The actions of that seat, in their text form.
    #[getter]
    fn legal(&self) -> Vec<String> {
        self.0.legal()
    }

    /// The actions since the state was started or sampled.
    #[getter]
    fn actions(&self) -> Vec<String> {
        self.0.actions()
    }

    /// The cards that each seat holds, and in Skat then those of the skat.
    #[getter]
    fn cards(&self) -> Vec<Vec<String>> {
        self.0.cards()
    }

    /// The result, or None while the game goes on.
    #[getter]
    fn outcome(&self) -> Option<Ending> {
        self.0.ending()
    }

    /// Takes an action of the seat that is to act. An illegal one raises ValueError.
    fn apply(&mut self, action: &str) -> PyResult<()> {
        self.0.apply(action)
    }

    /// A copy, which goes on by itself.
    #[pyo3(name = "clone")]
    fn copy(&self) -> Self {
        Self(self.0.boxed())
    }

    /// What a seat knows, by default the one that is to act.
    #[pyo3(signature = (seat=None))]
    fn view(&self, seat: Option<i64>) -> PyResult<PyView> {
        self.0.view(seat)
    }

    /// The same as `view(seat).observation`, but quicker.
    #[pyo3(signature = (seat=None))]
    fn observation<'py>(
        &self,
        py: Python<'py>,
        seat: Option<i64>,
    ) -> PyResult<Bound<'py, PyArray1<i8>>> {
        Ok(self.0.observation(seat)?.into_pyarray(py))
    }

    /// The result if a strategy, or else `random`, plays every seat from here. The state stays as it is.
    #[pyo3(signature = (strategy=None, *, seed=None))]
    fn play_out(
        &self,
        py: Python<'_>,
        strategy: Option<StrategyName>,
        seed: Option<i128>,
    ) -> PyResult<Option<Ending>> {
        let (mut copy, seed) = (self.0.boxed(), Seed::new(seed_number(seed)?));
        let strategy = strategy.as_ref().map_or("random", |name| &name.0);
        polling(py, |stop| copy.play_out(strategy, seed, stop).map(|()| copy.ending()))
    }

    /// What the side of the seat to act ends with after each card, if all play with open hands.
    ///
    /// That is tricks in Spades, card points or 1 for a won null in Skat, and eyes in the last nine
    /// tricks of Doppelkopf. Any other position raises ValueError.
    fn solve<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let copy = self.0.boxed();
        pyo3::types::IntoPyDict::into_py_dict(interruptible(py, move |_| copy.solve())?, py)
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickle::reduced(py, "restore_state", self.0.game(), self.0.pack())
    }

    fn __repr__(&self) -> String {
        let stand = self.0.seat().map_or("over".to_owned(), |seat| format!("seat {seat} to act"));
        format!("<State of {} after {} actions, {stand}>", self.0.game(), self.0.actions().len())
    }
}
