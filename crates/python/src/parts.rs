//! What the package needs of each game.

use std::sync::LazyLock;

use ggzbot::catalog::Catalog;
use ggzbot::game::analysis::Analysis;
use ggzbot::game::environment::Environment;
use ggzbot::game::presentation::Presentation;
use ggzbot::game::solving::Solver;
use ggzbot::game::{Game, Recipe};
use ggzbot::games::{doppelkopf, othello, skat, spades, tichu};
use pyo3::PyResult;

use crate::convert::invalid;

pub(crate) static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::standard);

/// A game that comes with ggzbot.
pub(crate) trait Shipped: Game<State: Sync> {
    const ENVIRONMENT: &Environment<Self>;
    const ANALYSIS: &Analysis<Self>;
    const PRESENTATION: &Presentation<Self>;
    const SOLVER: Option<&Solver>;

    /// The number of action ids.
    fn id_count() -> usize;

    /// A strategy that does not learn from what it is shown.
    fn recipe(spec: &str) -> PyResult<Recipe<Self>> {
        CATALOG.strategies::<Self>().map_err(invalid)?.adviser(spec).map_err(invalid)
    }
}

macro_rules! ship {
    ($module:ident::$game:ident, $solver:expr) => {
        impl Shipped for $module::$game {
            const ENVIRONMENT: &Environment<Self> = &$module::ENVIRONMENT;
            const ANALYSIS: &Analysis<Self> = &$module::ANALYSIS;
            const PRESENTATION: &Presentation<Self> = &$module::PRESENTATION;
            const SOLVER: Option<&Solver> = $solver;

            fn id_count() -> usize {
                static COUNT: LazyLock<usize> =
                    LazyLock::new(|| ($module::ENVIRONMENT.encoding.names)().len());
                *COUNT
            }
        }
    };
}

ship!(spades::Spades, Some(&spades::SOLVER));
ship!(skat::Skat, Some(&skat::SOLVER));
ship!(tichu::Tichu, None);
ship!(doppelkopf::Doppelkopf, Some(&doppelkopf::SOLVER));
ship!(othello::Othello, Some(&othello::SOLVER));
