//! The class `Strategy`.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ggzbot::game::analysis::Query;
use ggzbot::game::{Ask, BotRng, Explanation, Recipe, Seed, Series, StopCheck, Strategy, guard};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::blocking::interruptible;
use crate::classes::{AnyView, PyView};
use crate::convert::{failed, invalid};
use crate::parts::Shipped;
use crate::view::Turn;

/// An action's value and its loss against the best, with the standard error of that loss.
type Valued = (String, [f64; 3]);

type Instance<G> = Box<dyn Strategy<G>>;

/// A [`Recipe`] with the game's types hidden.
pub(crate) trait AnyStrategy: Send + Sync {
    fn game(&self) -> &'static str;
    fn full_name(&self) -> &str;
    fn choose(
        &self,
        view: &dyn AnyView,
        deadline: Option<Instant>,
        seed: Seed,
        stop: &StopCheck<'_>,
    ) -> PyResult<(String, Explanation)>;
    fn values(&self, view: &dyn AnyView, work: f64, seed: Seed) -> PyResult<Vec<Valued>>;
}

pub(crate) struct Chooser<G: Shipped> {
    recipe: Recipe<G>,
    series: Series<G>,
    /// Instances with different numbers may share a process.
    instances: AtomicU64,
}

impl<G: Shipped> Chooser<G> {
    pub(crate) fn new(spec: &str) -> PyResult<Self> {
        let recipe = G::recipe(spec)?;
        if recipe.sees_all_hands {
            return Err(invalid(format!(
                "`{spec}` sees all hands, and a view has not; `State.play_out` takes it"
            )));
        }
        Ok(Self {
            series: recipe.started_series().map_err(invalid)?,
            recipe,
            instances: AtomicU64::new(1),
        })
    }

    fn at<'a>(&self, view: &'a dyn AnyView) -> PyResult<(&'a Turn<G>, Instance<G>)> {
        let other =
            || invalid(format!("this is a strategy of {}, not of {}", G::NAME, view.game()));
        let turn: &Turn<G> = (view as &dyn Any).downcast_ref().ok_or_else(other)?;
        if turn.legal.is_empty() {
            return Err(invalid("the seat is not to act"));
        }
        Ok((
            turn,
            turn.known.instruct((self.series)(self.instances.fetch_add(1, Ordering::Relaxed))),
        ))
    }
}

impl<G: Shipped> AnyStrategy for Chooser<G> {
    fn game(&self) -> &'static str {
        G::NAME
    }

    fn full_name(&self) -> &str {
        &self.recipe.full_name
    }

    fn choose(
        &self,
        view: &dyn AnyView,
        deadline: Option<Instant>,
        seed: Seed,
        stop: &StopCheck<'_>,
    ) -> PyResult<(String, Explanation)> {
        let (Turn { known, legal }, mut strategy) = self.at(view)?;
        if let [only] = &legal[..] {
            return Ok((
                only.to_string(),
                Explanation::new("no other action is legal", Vec::new()),
            ));
        }
        let (ask, rng) = (Ask::new(legal, deadline).interrupted_by(stop), &mut BotRng::new(seed));
        let place =
            guard(|| ask.locate(&strategy.decide(&known.view, &ask, rng)?)).map_err(failed)?;
        Ok((legal[place].to_string(), strategy.explain().unwrap_or_default()))
    }

    fn values(&self, view: &dyn AnyView, work: f64, seed: Seed) -> PyResult<Vec<Valued>> {
        let (Turn { known, legal }, mut strategy) = self.at(view)?;
        let unable = || {
            invalid(format!("`{}` does not value every action; `search` does", self.full_name()))
        };
        let query = Query {
            legal,
            played: None,
            covers_all: true,
            work,
            notable_loss: G::ANALYSIS.blunder,
        };
        let appraisal = strategy.appraiser().ok_or_else(unable)?.appraise(
            &known.view,
            &query,
            &mut BotRng::new(seed),
        );
        let appraisal = appraisal.ok_or_else(|| invalid("no deal fits this view"))?;
        let losses = appraisal.losses.iter();
        Ok(losses
            .map(|(action, loss)| {
                (action.to_string(), [appraisal.value.mean - loss.mean, loss.mean, loss.error])
            })
            .collect())
    }
}

/// One of ggzbot's strategies for a game. `Game.strategy` makes one.
///
/// Called with a view it gives its action, so it is also a bot.
#[pyclass(name = "Strategy", module = "ggzbot", frozen)]
pub(crate) struct PyStrategy(pub Arc<dyn AnyStrategy>);

/// An argument that is a `Strategy` or the name of one.
pub(crate) struct StrategyName(pub String);

impl FromPyObject<'_, '_> for StrategyName {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let own =
            value.cast::<PyStrategy>().map(|strategy| strategy.get().0.full_name().to_owned());
        own.or_else(|_| value.extract()).map(Self).map_err(|_: PyErr| {
            pyo3::exceptions::PyTypeError::new_err("expected a Strategy or the name of one")
        })
    }
}

impl PyStrategy {
    fn think(
        &self,
        py: Python<'_>,
        view: &PyView,
        move_time: Option<f64>,
        seed: Option<i128>,
    ) -> PyResult<(String, Explanation)> {
        let deadline = |seconds| {
            let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
            let wrong = || {
                invalid(format!("`move_time` must be a number of seconds over 0, not {seconds}"))
            };
            time.and_then(|time| Instant::now().checked_add(time)).ok_or_else(wrong)
        };
        let (deadline, seed) = (move_time.map(deadline).transpose()?, view.seed_or_next(seed)?);
        let (strategy, turn) = (self.0.clone(), view.turn.clone());
        interruptible(py, move |stop| strategy.choose(&*turn, deadline, seed, stop))
    }
}

#[pymethods]
impl PyStrategy {
    /// Its name, with every option written out.
    #[getter]
    fn name(&self) -> &str {
        self.0.full_name()
    }

    /// Its action, with its reason and the candidates that it weighed. `move_time` is in seconds.
    #[pyo3(signature = (view, *, move_time=None, seed=None))]
    fn choose<'py>(
        &self,
        py: Python<'py>,
        view: &PyView,
        move_time: Option<f64>,
        seed: Option<i128>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (action, Explanation { reason, candidates, errors, .. }) =
            self.think(py, view, move_time, seed)?;
        let errors: Vec<_> =
            candidates.iter().map(|(action, _)| action.clone()).zip(errors).collect();
        let fields = (action, reason, candidates.into_py_dict(py)?, errors.into_py_dict(py)?);
        py.import("ggzbot._types")?.call_method1("Choice", fields)
    }

    /// What every legal action is worth, with the best first, as in `ggzbot analyse`.
    ///
    /// Only `search` and `best` can say. `work` is a multiple of the work of one move.
    #[pyo3(signature = (view, *, work=1.0, seed=None))]
    fn values<'py>(
        &self,
        py: Python<'py>,
        view: &PyView,
        work: f64,
        seed: Option<i128>,
    ) -> PyResult<Bound<'py, PyDict>> {
        if !(0.01..=100.0).contains(&work) {
            return Err(invalid(format!("`work` must be from 0.01 to 100, not {work}")));
        }
        let (strategy, turn, seed) = (self.0.clone(), view.turn.clone(), view.seed_or_next(seed)?);
        let (class, all) = (py.import("ggzbot._types")?.getattr("Value")?, PyDict::new(py));
        for (action, [lead, loss, error]) in
            interruptible(py, move |_| strategy.values(&*turn, work, seed))?
        {
            all.set_item(action, class.call1((lead, loss, error))?)?;
        }
        Ok(all)
    }

    fn __call__(&self, py: Python<'_>, view: &PyView) -> PyResult<String> {
        Ok(self.think(py, view, None, None)?.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let game = py.import("ggzbot._native")?.call_method1("Game", (self.0.game(),))?;
        Ok((game.getattr("strategy")?, (self.0.full_name().to_owned(),)))
    }

    fn __repr__(&self) -> String {
        format!("<Strategy of {}: {}>", self.0.game(), self.0.full_name())
    }
}
