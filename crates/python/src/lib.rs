//! The compiled part of the Python package. `python/ggzbot/_native.pyi` has its types.
//!
//! Each class holds a trait object, behind which one generic implementation serves all games.

mod batch;
mod blocking;
mod bot;
mod classes;
mod convert;
mod episode;
mod game;
mod matches;
mod opponents;
mod parts;
mod pickle;
mod position;
mod records;
mod solve;
mod state;
mod strategy;
mod threads;
mod view;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("GAMES", pyo3::types::PyTuple::new(module.py(), game::names())?)?;
    module.add_class::<game::PyGame>()?;
    module.add_class::<classes::PyState>()?;
    module.add_class::<classes::PyView>()?;
    module.add_class::<strategy::PyStrategy>()?;
    module.add_class::<batch::PyBatch>()?;
    module.add_class::<records::Records>()?;
    module.add_function(wrap_pyfunction!(game::restore_state, module)?)?;
    module.add_function(wrap_pyfunction!(game::restore_view, module)?)?;
    module.add_function(wrap_pyfunction!(game::records, module)?)?;
    module.add_function(wrap_pyfunction!(matches::play_match, module)?)?;
    module.add_function(wrap_pyfunction!(matches::serve, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve, module)?)
}
