//! Python bots in a match, and behind the bot protocol.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use ggzbot::arena::{OnFault, Tournament, TournamentError};
use ggzbot::bot_session::BotSession;
use ggzbot::catalog::Catalog;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::blocking::lock;
use crate::bot::Bots;
use crate::convert::{failed, from_python, invalid, to_python};
use crate::game::GAMES;

fn catalog_with(bots: &Arc<Bots>) -> PyResult<Catalog> {
    let mut catalog = Catalog::standard();
    GAMES.iter().try_for_each(|game| game.add_bots(&mut catalog, bots.clone()))?;
    Ok(catalog)
}

/// `tournament` has the keys of a tournament file.
#[pyfunction]
pub(crate) fn play_match<'py>(
    tournament: &Bound<'py, PyAny>,
    makers: Vec<(String, Py<PyAny>)>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, tournament) = (tournament.py(), from_python::<Tournament>(tournament)?);
    let (bots, mut signal) = (Arc::new(Bots { makers, ..Bots::default() }), None);
    let catalog = catalog_with(&bots)?;
    let goes_on = || {
        signal = signal.take().or_else(|| Python::attach(|py| py.check_signals()).err());
        signal.is_none() && !bots.wants_exit.load(Ordering::Relaxed)
    };
    let report = py.detach(|| tournament.play(&catalog, goes_on));
    save_learning_files()?;
    // Random moves stand in for an exception, but not for a wish to end the program.
    let counts = tournament.on_fault == OnFault::Stop || bots.wants_exit.load(Ordering::Relaxed);
    if let Some(error) = signal.or(lock(&bots.error).take().filter(|_| counts)) {
        return Err(error);
    }
    let report = report.map_err(|error| match error {
        TournamentError::Failed(_) => failed(error),
        _ => invalid(error),
    })?;
    to_python(py, &report)
}

/// Answers each of the `lines` through `write`.
#[pyfunction]
pub(crate) fn serve(
    maker: Py<PyAny>,
    lines: &Bound<'_, PyAny>,
    write: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let bots = Arc::new(Bots { makers: vec![("bot".to_owned(), maker)], ..Bots::default() });
    let catalog = catalog_with(&bots)?;
    let mut session = BotSession::new(&catalog, "python:bot", None);
    for (number, line) in (1..).zip(lines.try_iter()?) {
        let line: String = line?.extract()?;
        if line.trim().is_empty() {
            continue;
        }
        let raised =
            |error| lock(&bots.error).take().unwrap_or(invalid(format!("line {number}: {error}")));
        if let Some(answer) = session.respond(&line).map_err(raised)? {
            write.call1((answer.to_string(),))?;
        }
    }
    Ok(())
}

/// Stores what strategies with the option `learn` have learned.
fn save_learning_files() -> PyResult<()> {
    ggzbot::ai::model::save_learning_files().map_err(|error| PyOSError::new_err(error.to_string()))
}
