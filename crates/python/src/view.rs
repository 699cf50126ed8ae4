//! The methods of the class `View`.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use ggzbot::game::environment::{Knowledge, PartialAction};
use ggzbot::game::presentation::outline_events;
use ggzbot::game::rules::{RuleMap, to_map};
use ggzbot::game::{BotRng, Seed};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use serde_json::Value;

use crate::blocking::{interruptible, lock};
use crate::classes::{AnyView, Policy, PyState, PyView};
use crate::convert::{count_of, invalid, loads, seed_number, some_of, to_python};
use crate::parts::Shipped;
use crate::pickle::{self, Reduced};
use crate::position::{History, Position, SeatKnowledge, Start};

const MOST_SAMPLES: usize = 1_000_000;
/// So many states are sampled in under a tenth of a second.
const QUICK_SAMPLES: usize = 1000;

/// What a seat knows and may do. At a server's table the actions are the server's list.
pub(crate) struct Turn<G: Shipped> {
    pub known: SeatKnowledge<G>,
    pub legal: Vec<G::Action>,
}

impl<G: Shipped> Turn<G> {
    fn partial(&self) -> PartialAction<G> {
        let mut partial = PartialAction::new(&G::ENVIRONMENT.encoding);
        partial.offer(self.known.seat(), self.legal.iter().cloned());
        partial
    }
}

pub(crate) fn mask_of<G: Shipped>(partial: &PartialAction<G>) -> Vec<bool> {
    let mut mask = vec![false; G::id_count()];
    partial.mask(&mut mask);
    mask
}

/// An id that may come next.
pub(crate) fn checked_id<G: Shipped>(partial: &PartialAction<G>, id: i64) -> Result<u16, String> {
    partial.next_ids().find(|&legal| i64::from(legal) == id).ok_or_else(|| {
        let legal = Vec::from_iter(partial.next_ids().collect::<std::collections::BTreeSet<_>>());
        format!("the action id {id} is not legal here. Legal are {}", some_of(&legal))
    })
}

impl<G: Shipped> AnyView for Turn<G> {
    fn game(&self) -> &'static str {
        G::NAME
    }

    fn seat(&self) -> usize {
        self.known.seat().index()
    }

    fn rules(&self) -> RuleMap {
        to_map::<G>((G::PRESENTATION.place)(&self.known.view).1)
    }

    fn legal(&self) -> Vec<String> {
        self.legal.iter().map(ToString::to_string).collect()
    }

    fn outline(&self) -> String {
        (G::PRESENTATION.outline)(&self.known.view)
    }

    fn events(&self) -> Vec<Value> {
        outline_events(&self.known.told().events)
    }

    fn observation(&self) -> Vec<i8> {
        G::ENVIRONMENT.encoding.observation(&self.known.view, &[])
    }

    fn mask(&self) -> Vec<bool> {
        mask_of(&self.partial())
    }

    fn ids(&self, action: &str) -> PyResult<Vec<u16>> {
        let action = action.parse().map_err(invalid)?;
        if !self.legal.contains(&action) {
            return Err(invalid(format!(
                "{action} is not legal here. Legal are {}",
                some_of(&self.legal)
            )));
        }
        Ok((G::ENVIRONMENT.encoding.ids)(&action, self.known.seat()).to_vec())
    }

    fn act(&self, policy: Policy<'_>) -> PyResult<String> {
        if self.legal.is_empty() {
            return Err(invalid("the seat is not to act"));
        }
        let mut partial = self.partial();
        loop {
            let observation =
                G::ENVIRONMENT.encoding.observation(&self.known.view, partial.chosen());
            let id =
                checked_id(&partial, policy(observation, mask_of(&partial))?).map_err(invalid)?;
            if let Some(action) = partial.choose(id) {
                return Ok(action.to_string());
            }
        }
    }

    fn sample(&self, count: usize, is_informed: bool, seed: Seed) -> PyResult<Vec<PyState>> {
        let (states, known, rng) =
            (&G::ENVIRONMENT.states, self.known.told(), &mut BotRng::new(seed));
        let knowledge = Knowledge { view: &self.known.view, events: &known.events };
        let deals = (states.sample)(&knowledge, count, is_informed, rng);
        let complete = |piles| {
            let seed = rng.bits();
            let state = (states.complete)(&knowledge, &piles, Seed::new(seed));
            let start = Arc::new(Start::Sampled { known: known.clone(), piles, seed });
            PyState(Box::new(Position::<G> {
                state,
                history: History { start, actions: Vec::new() },
            }))
        };
        Ok(deals
            .ok_or_else(|| invalid("no deal fits this view"))?
            .into_iter()
            .map(complete)
            .collect())
    }

    fn pack(&self) -> String {
        pickle::pack(&(self.known.told(), &self.legal))
    }
}

impl PyView {
    pub(crate) fn new<G: Shipped>(known: SeatKnowledge<G>, legal: Vec<G::Action>) -> Self {
        let (turn, fields) = (Arc::new(Turn { known, legal }), pyo3::sync::PyOnceLock::new());
        Self { turn, seed: OnceLock::new(), stream: Mutex::default(), deadline: None, fields }
    }

    /// The view of a bot that is asked for its choice.
    pub(crate) fn asked(self, seed: u32, deadline: Option<Instant>) -> Self {
        let stream = Mutex::new(Some(BotRng::seeded(seed.into())));
        Self { seed: seed.into(), stream, deadline, ..self }
    }

    /// A given seed, or else the next of the match's, or else a fresh one.
    pub(crate) fn seed_or_next(&self, seed: Option<i128>) -> PyResult<Seed> {
        let next = || lock(&self.stream).as_mut().map(|rng| rng.bits().into());
        Ok(Seed::new(seed_number(seed.or_else(next))?))
    }

    fn shared_fields<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyAny>> {
        Ok(self.fields.get_or_try_init(py, || self.to_dict(py).map(Bound::unbind))?.bind(py))
    }
}

#[pymethods]
impl PyView {
    /// The game's name.
    #[getter]
    fn game(&self) -> &'static str {
        self.turn.game()
    }

    /// Whose view it is.
    #[getter]
    fn seat(&self) -> usize {
        self.turn.seat()
    }

    /// Every rule with its value.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.turn.rules())
    }

    /// The seat's actions in their text form. There are none if it is not to act.
    #[getter]
    fn legal(&self) -> Vec<String> {
        self.turn.legal()
    }

    /// All that the seat has been told, in order, as the bot protocol has it.
    #[getter]
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.turn.events())
    }

    /// The view as numbers. `Game.layout` names their parts.
    #[getter]
    fn observation<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i8>> {
        self.turn.observation().into_pyarray(py)
    }

    /// For each action id, whether a legal action begins with it.
    #[getter]
    fn mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.turn.mask().into_pyarray(py)
    }

    /// A random number. For a bot in a match, the match's seed decides it.
    #[getter]
    fn seed(&self) -> u32 {
        *self.seed.get_or_init(|| BotRng::new(Seed::fresh()).bits() as u32)
    }

    /// For a bot with a deadline: the seconds until then. Elsewhere it is None.
    #[getter]
    fn time_left(&self) -> Option<f64> {
        Some(self.deadline?.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    /// The fields of the bot protocol's view.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        loads(py, &self.turn.outline())
    }

    /// The ids of a legal action. Only Tichu's exchanges and combinations have more than one.
    fn ids(&self, action: &str) -> PyResult<Vec<u16>> {
        self.turn.ids(action)
    }

    /// The action that `policy(observation, mask)` chooses by its ids, as in an environment.
    fn act(&self, policy: &Bound<'_, PyAny>) -> PyResult<String> {
        let py = policy.py();
        self.turn.act(&mut |observation, mask| {
            policy.call1((observation.into_pyarray(py), mask.into_pyarray(py)))?.extract()
        })
    }

    /// Whole states that look like this view to its seat, with the hidden cards dealt anew.
    ///
    /// Every deal that fits is equally likely. With `informed`, a deal is as likely as `best` takes
    /// it to be after the others' bids and play. For a bot, the match's seed stands in for `seed`.
    #[pyo3(signature = (count, *, informed=false, seed=None))]
    fn sample(
        &self,
        py: Python<'_>,
        count: i64,
        informed: bool,
        seed: Option<i128>,
    ) -> PyResult<Vec<PyState>> {
        let (count, seed) = (count_of("count", count, MOST_SAMPLES)?, self.seed_or_next(seed)?);
        let turn = self.turn.clone();
        let work = move || turn.sample(count, informed, seed);
        if count <= QUICK_SAMPLES { py.detach(work) } else { interruptible(py, move |_| work()) }
    }

    fn __getitem__<'py>(&self, py: Python<'py>, key: &str) -> PyResult<Bound<'py, PyAny>> {
        self.shared_fields(py)?.get_item(key)
    }

    fn __contains__(&self, py: Python<'_>, key: &Bound<'_, PyAny>) -> PyResult<bool> {
        self.shared_fields(py)?.contains(key)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickle::reduced(py, "restore_view", self.turn.game(), self.turn.pack())
    }

    fn __repr__(&self) -> String {
        format!("<View of {}: {}>", self.turn.game(), self.turn.outline())
    }
}
