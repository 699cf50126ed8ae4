//! Between Python's values and ours.

use std::fmt::Display;

use ggzbot::game::{Game, Outcome, Seat, Seed};
use ggzbot_formats::text::{join, to_json};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The caller's fault.
pub(crate) fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// A job that has failed.
pub(crate) fn failed(error: impl Display) -> PyErr {
    PyRuntimeError::new_err(error.to_string())
}

pub(crate) fn loads<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (json,))
}

pub(crate) fn to_python<'py>(
    py: Python<'py>,
    value: &impl Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    loads(py, &to_json(value))
}

/// It also takes NumPy's numbers, and paths.
pub(crate) fn from_python<T: DeserializeOwned>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    let (py, options) = (value.py(), PyDict::new(value.py()));
    options.set_item("default", py.import("ggzbot._json")?.getattr("plain")?)?;
    let json: String =
        py.import("json")?.call_method("dumps", (value,), Some(&options))?.extract()?;
    // By way of a value, so that no message names a place in a text that the caller never saw.
    serde_json::from_value(serde_json::from_str(&json).map_err(invalid)?).map_err(invalid)
}

/// A given number, or else a fresh one.
pub(crate) fn seed_number(seed: Option<i128>) -> PyResult<u64> {
    let fresh = || Ok(ggzbot::game::BotRng::new(Seed::fresh()).bits());
    let wrong = |_| invalid("a seed is a whole number from 0 to 2**64 - 1");
    seed.map_or_else(fresh, |seed| seed.try_into().map_err(wrong))
}

pub(crate) fn seat_of<G: Game>(number: i64) -> PyResult<Seat> {
    let seat = number.try_into().ok().and_then(|index| Seat::new(index, G::SEATS));
    seat.ok_or_else(|| {
        invalid(format!("{} has the seats 0 to {}, not {number}", G::NAME, G::SEATS - 1))
    })
}

/// A number from 1 to `most`.
pub(crate) fn count_of(name: &str, number: i64, most: usize) -> PyResult<usize> {
    let count = number.try_into().ok().filter(|count| (1..=most).contains(count));
    count.ok_or_else(|| invalid(format!("`{name}` must be from 1 to {most}, not {number}")))
}

/// The first of some choices, for a message.
pub(crate) fn some_of(choices: &[impl Display]) -> String {
    const SHOWN: usize = 20;
    join(choices.iter().take(SHOWN), " ") + if choices.len() > SHOWN { " ..." } else { "" }
}

/// The fields of the Python class `Outcome`.
pub(crate) struct Ending {
    points: Vec<i32>,
    leads: Vec<f64>,
    results: Vec<String>,
}

impl Ending {
    pub(crate) fn of(outcome: &Outcome, seats: usize, sides: usize) -> Self {
        Self {
            points: Seat::all(seats).map(|seat| outcome.points(seat)).collect(),
            leads: Seat::all(seats).map(|seat| outcome.lead(seat, sides)).collect(),
            results: Seat::all(seats).map(|seat| outcome.verdict(seat).to_string()).collect(),
        }
    }
}

impl<'py> IntoPyObject<'py> for Ending {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static OUTCOME: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        let fields = (
            PyTuple::new(py, self.points)?,
            PyTuple::new(py, self.leads)?,
            PyTuple::new(py, self.results)?,
        );
        OUTCOME.import(py, "ggzbot._types", "Outcome")?.call1(fields)
    }
}
