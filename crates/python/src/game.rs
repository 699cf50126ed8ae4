//! The games by name, and the class `Game`.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;

use ggzbot::catalog::Catalog;
use ggzbot::game::StrategyInfo;
use ggzbot::game::analysis::{PositionText, Walk};
use ggzbot::game::records::LoggedGame;
use ggzbot::game::rules::{RuleMap, amend, to_map};
use ggzbot::game::solving::Solver;
use ggzbot::games::{doppelkopf, othello, skat, spades, tichu};
use ggzbot_formats::text::{Escaped, suggest, to_json};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batch::{AnyBatch, Batch, Options, PyBatch};
use crate::bot::{self, Bots};
use crate::classes::{PyState, PyView};
use crate::convert::{count_of, from_python, invalid, seed_number, to_python};
use crate::parts::{CATALOG, Shipped};
use crate::pickle::unpack;
use crate::position::{History, Position, SeatKnowledge, Start, Told};
use crate::records::{Course, Records, course, view_in};
use crate::strategy::{Chooser, PyStrategy};

const LARGEST_BATCH: usize = 1 << 20;
const MOST_THREADS: usize = 1024;

pub(crate) static GAMES: [&dyn AnyGame; 5] = [
    &Kind::<spades::Spades>(PhantomData),
    &Kind::<skat::Skat>(PhantomData),
    &Kind::<tichu::Tichu>(PhantomData),
    &Kind::<doppelkopf::Doppelkopf>(PhantomData),
    &Kind::<othello::Othello>(PhantomData),
];

struct Kind<G>(PhantomData<fn() -> G>);

/// A part of an observation: its name, shape and range.
type Part = (&'static str, [usize; 2], [i8; 2]);

/// A game with its types hidden. Rules are changes to those of a match.
pub(crate) trait AnyGame: Sync {
    fn name(&self) -> &'static str;
    fn is_named(&self, name: &str) -> bool;
    fn seats(&self) -> usize;
    fn rules(&self, changes: &RuleMap) -> PyResult<RuleMap>;
    fn actions(&self) -> Vec<String>;
    fn cards(&self) -> Vec<String>;
    fn layout(&self) -> Vec<Part>;
    fn strategies(&self) -> PyResult<Vec<StrategyInfo>>;
    fn strategy(&self, spec: &str) -> PyResult<PyStrategy>;
    fn start(
        &self,
        rules: &RuleMap,
        seed: u64,
        deal: Option<Vec<Vec<String>>>,
    ) -> PyResult<PyState>;
    fn position(&self, text: &str) -> PyResult<PyView>;
    fn batch(&self, rules: &RuleMap, options: Options) -> PyResult<Box<dyn AnyBatch>>;
    fn solver(&self) -> Option<&'static Solver>;
    fn course(&self, game: &LoggedGame) -> Option<Course>;
    fn add_bots(&self, catalog: &mut Catalog, bots: Arc<Bots>) -> PyResult<()>;
    fn restore_state(&self, text: &str) -> PyResult<PyState>;
    fn restore_view(&self, text: &str) -> PyResult<PyView>;
}

fn amended<G: Shipped>(changes: &RuleMap) -> PyResult<G::Rules> {
    amend::<G>(G::match_rules(), changes).map_err(invalid)
}

impl<G: Shipped> AnyGame for Kind<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn is_named(&self, name: &str) -> bool {
        [G::NAME].iter().chain(G::ALIASES).any(|own| own.eq_ignore_ascii_case(name))
    }

    fn seats(&self) -> usize {
        G::SEATS
    }

    fn rules(&self, changes: &RuleMap) -> PyResult<RuleMap> {
        Ok(to_map::<G>(&amended::<G>(changes)?))
    }

    fn actions(&self) -> Vec<String> {
        (G::ENVIRONMENT.encoding.names)()
    }

    fn cards(&self) -> Vec<String> {
        (G::ENVIRONMENT.states.cards)()
    }

    fn layout(&self) -> Vec<Part> {
        let parts = G::ENVIRONMENT.encoding.layout();
        parts.map(|(name, shape, range)| (name, shape, [*range.start(), *range.end()])).collect()
    }

    fn strategies(&self) -> PyResult<Vec<StrategyInfo>> {
        Ok(CATALOG.strategies::<G>().map_err(invalid)?.list())
    }

    fn strategy(&self, spec: &str) -> PyResult<PyStrategy> {
        Ok(PyStrategy(Arc::new(Chooser::<G>::new(spec)?)))
    }

    fn start(
        &self,
        rules: &RuleMap,
        seed: u64,
        deal: Option<Vec<Vec<String>>>,
    ) -> PyResult<PyState> {
        let start = Arc::new(Start::<G>::Dealt { rules: amended::<G>(rules)?, seed, deal });
        Ok(PyState(Box::new(Position::after(History { start, actions: Vec::new() })?)))
    }

    fn position(&self, text: &str) -> PyResult<PyView> {
        let read = |typed: PositionText| (G::ANALYSIS.read)(&typed, &typed.rules::<G>()?);
        let typed = PositionText::parse(text, G::ANALYSIS.vocabulary).map(|typed| read(typed?));
        let log = typed.or_else(|| (G::ANALYSIS.read_plain)(text));
        let log = log.ok_or_else(|| {
            invalid("it is no position, since no line starts with `hand:` or `moves:`")
        })?;
        let log = log.map_err(invalid)?;
        let mut walk = Walk::new(&log, G::ANALYSIS, G::PRESENTATION);
        while walk.step().is_some() {}
        Ok(view_in(&walk, walk.own, G::legal_actions(walk.view(walk.own))))
    }

    fn batch(&self, rules: &RuleMap, options: Options) -> PyResult<Box<dyn AnyBatch>> {
        Ok(Box::new(Batch::<G>::new(amended::<G>(rules)?, options)?))
    }

    fn solver(&self) -> Option<&'static Solver> {
        G::SOLVER
    }

    fn course(&self, game: &LoggedGame) -> Option<Course> {
        course::<G>(game)
    }

    fn add_bots(&self, catalog: &mut Catalog, bots: Arc<Bots>) -> PyResult<()> {
        catalog.add_strategy(bot::strategy::<G>(bots)).map_err(invalid)
    }

    fn restore_state(&self, text: &str) -> PyResult<PyState> {
        Ok(PyState(Box::new(Position::<G>::after(unpack(text)?)?)))
    }

    fn restore_view(&self, text: &str) -> PyResult<PyView> {
        let (told, legal): (Told<G>, _) = unpack(text)?;
        Ok(PyView::new(SeatKnowledge::of(told.view()?, told), legal))
    }
}

pub(crate) fn names() -> impl ExactSizeIterator<Item = &'static str> {
    GAMES.iter().map(|game| game.name())
}

pub(crate) fn find(name: &str) -> PyResult<&'static dyn AnyGame> {
    let unknown =
        || invalid(format!("there is no game `{}`; {}", Escaped(name), suggest(name, names())));
    GAMES.iter().copied().find(|game| game.is_named(name)).ok_or_else(unknown)
}

/// Reads a pickled state.
#[pyfunction]
pub(crate) fn restore_state(game: &str, text: &str) -> PyResult<PyState> {
    find(game)?.restore_state(text)
}

/// Reads a pickled view.
#[pyfunction]
pub(crate) fn restore_view(game: &str, text: &str) -> PyResult<PyView> {
    find(game)?.restore_view(text)
}

/// The games of a file.
#[pyfunction]
pub(crate) fn records(path: PathBuf) -> PyResult<Records> {
    Records::open(path, |name, game| find(name).ok()?.course(game))
}

/// Cards as a list, or in one text with spaces between them.
fn read_cards((seat, cards): (usize, Bound<'_, PyAny>)) -> PyResult<Vec<String>> {
    let split = |text: String| {
        text.split([' ', ',', '.']).filter(|name| !name.is_empty()).map(Into::into).collect()
    };
    cards.extract().map(split).or_else(|_| cards.extract()).map_err(|_: PyErr| {
        PyTypeError::new_err(format!(
            "hand {seat} of the deal is neither a text nor a list of cards"
        ))
    })
}

/// A game under some rules. `rules` are changes to those of a match, such as `{"max_hands": 1}`.
#[pyclass(name = "Game", module = "ggzbot", frozen)]
pub(crate) struct PyGame {
    kind: &'static dyn AnyGame,
    changes: RuleMap,
}

#[pymethods]
impl PyGame {
    #[new]
    #[pyo3(signature = (name, rules=None))]
    fn new(name: &str, rules: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let (kind, changes) =
            (find(name)?, rules.map(from_python).transpose()?.unwrap_or_default());
        kind.rules(&changes).map(|_| Self { kind, changes })
    }

    /// Its name.
    #[getter]
    fn name(&self) -> &'static str {
        self.kind.name()
    }

    /// The number of seats.
    #[getter]
    fn seats(&self) -> usize {
        self.kind.seats()
    }

    /// Every rule with its value.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.kind.rules(&self.changes)?)
    }

    /// The name of each action id.
    #[getter]
    fn actions(&self) -> Vec<String> {
        self.kind.actions()
    }

    /// The cards, in the order that an observation has them.
    #[getter]
    fn cards(&self) -> Vec<String> {
        self.kind.cards()
    }

    /// The parts of an observation by name, in their order.
    #[getter]
    fn layout<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (class, parts, mut start) =
            (py.import("ggzbot._types")?.getattr("Part")?, PyDict::new(py), 0);
        for (name, [rows, columns], [low, high]) in self.kind.layout() {
            parts.set_item(name, class.call1((start, (rows, columns), low, high))?)?;
            start += rows * columns;
        }
        Ok(parts)
    }

    /// Each strategy's name, summary and options, as `ggzbot strategies --json` lists them.
    #[getter]
    fn strategies<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.kind.strategies()?)
    }

    /// One of those strategies, such as `best` or `search:level=5`.
    fn strategy(&self, py: Python<'_>, name: &str) -> PyResult<PyStrategy> {
        py.detach(|| self.kind.strategy(name))
    }

    /// Begins a game. The seed decides every deal that is not given.
    ///
    /// `deal` has each seat's cards for the first deal. In Skat the skat may follow. In Tichu a seat
    /// gets its first eight first, and in Spades seat 0 bids first.
    #[pyo3(signature = (seed=None, *, deal=None))]
    fn start(&self, seed: Option<i128>, deal: Option<Vec<Bound<'_, PyAny>>>) -> PyResult<PyState> {
        let deal =
            deal.map(|deal| deal.into_iter().enumerate().map(read_cards).collect()).transpose()?;
        self.kind.start(&self.changes, seed_number(seed)?, deal)
    }

    /// The view of a position that is typed as for `ggzbot analyse`, under the rules that it names.
    fn position(&self, text: &str) -> PyResult<PyView> {
        self.kind.position(text.trim_start_matches('\u{feff}'))
    }

    #[pyo3(name = "_stepper")]
    fn stepper(
        &self,
        size: i64,
        opponents: BTreeMap<i64, String>,
        reward: &str,
        restarts: bool,
        threads: Option<i64>,
    ) -> PyResult<PyBatch> {
        if !["lead", "result"].contains(&reward) {
            return Err(invalid(format!("`reward` is \"lead\" or \"result\", not {reward:?}")));
        }
        let processors = || Ok(std::thread::available_parallelism().map_or(1, usize::from));
        let threads = threads
            .map_or_else(processors, |threads| count_of("threads", threads, MOST_THREADS))?;
        let (size, has_opponents) = (count_of("size", size, LARGEST_BATCH)?, !opponents.is_empty());
        let options = Options {
            size,
            opponents,
            rewards_result: reward == "result",
            restarts,
            threads: threads.min(size),
        };
        Ok(PyBatch::new(self.kind.batch(&self.changes, options)?, has_opponents))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(&'static str, Bound<'py, PyAny>)> {
        Ok((self.kind.name(), to_python(py, &self.changes)?))
    }

    fn __repr__(&self) -> String {
        format!("<Game {} {}>", self.kind.name(), to_json(&self.changes))
    }
}
