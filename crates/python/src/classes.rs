//! The classes `State` and `View`, each of which makes the other. Their methods have a file each.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use ggzbot::game::rules::RuleMap;
use ggzbot::game::{BotRng, Seed, StopCheck};
use pyo3::prelude::*;
use serde_json::Value;

use crate::convert::Ending;

/// A game in progress, with every hidden card. `Game.start` and `View.sample` make one.
#[pyclass(name = "State", module = "ggzbot")]
pub(crate) struct PyState(pub Box<dyn AnyState>);

/// A position with the game's types hidden.
pub(crate) trait AnyState: Send + Sync {
    fn game(&self) -> &'static str;
    fn seat(&self) -> Option<usize>;
    fn legal(&self) -> Vec<String>;
    fn apply(&mut self, action: &str) -> PyResult<()>;
    fn boxed(&self) -> Box<dyn AnyState>;
    fn view(&self, seat: Option<i64>) -> PyResult<PyView>;
    fn observation(&self, seat: Option<i64>) -> PyResult<Vec<i8>>;
    fn cards(&self) -> Vec<Vec<String>>;
    fn actions(&self) -> Vec<String>;
    fn ending(&self) -> Option<Ending>;
    fn play_out(&mut self, strategy: &str, seed: Seed, stop: &StopCheck<'_>) -> PyResult<()>;
    fn solve(&self) -> PyResult<Vec<(String, i32)>>;
    fn pack(&self) -> String;
}

/// What one seat knows, and nothing else.
///
/// `view["hand"]` and so on give the fields that the bot protocol has for the game.
#[pyclass(name = "View", module = "ggzbot", frozen, mapping)]
pub(crate) struct PyView {
    pub turn: Arc<dyn AnyView>,
    pub seed: OnceLock<u32>,
    /// Gives the seeds of calls that name none.
    pub stream: Mutex<Option<BotRng>>,
    pub deadline: Option<Instant>,
    pub fields: pyo3::sync::PyOnceLock<Py<PyAny>>,
}

/// Is given an observation and a mask, and gives an action id.
pub(crate) type Policy<'a> = &'a mut dyn FnMut(Vec<i8>, Vec<bool>) -> PyResult<i64>;

/// A seat's turn with the game's types hidden.
pub(crate) trait AnyView: Any + Send + Sync {
    fn game(&self) -> &'static str;
    fn seat(&self) -> usize;
    fn rules(&self) -> RuleMap;
    fn legal(&self) -> Vec<String>;
    fn outline(&self) -> String;
    fn events(&self) -> Vec<Value>;
    fn observation(&self) -> Vec<i8>;
    fn mask(&self) -> Vec<bool>;
    fn ids(&self, action: &str) -> PyResult<Vec<u16>>;
    fn act(&self, policy: Policy<'_>) -> PyResult<String>;
    fn sample(&self, count: usize, is_informed: bool, seed: Seed) -> PyResult<Vec<PyState>>;
    fn pack(&self) -> String;
}
