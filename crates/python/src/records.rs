//! Recorded games.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use ggzbot::game::analysis::{Choice, Walk};
use ggzbot::game::records::{GameLog, LoggedGame};
use ggzbot::{ReadGamesError, read_games};
use ggzbot_formats::text::Escaped;
use pyo3::prelude::*;

use crate::blocking::receive;
use crate::classes::PyView;
use crate::convert::{Ending, failed, invalid};
use crate::parts::{CATALOG, Shipped};
use crate::position::{SeatKnowledge, Told};

/// So many games are read before they are asked for.
const READ_AHEAD: usize = 4;

/// The decisions of a game, each with its number, and its result.
pub(crate) type Course = (Vec<(usize, PyView, String)>, Option<Ending>);
type Record = (String, u64, Vec<String>, Course);

pub(crate) fn view_in<G: Shipped>(
    walk: &Walk<'_, G>,
    seat: ggzbot::game::Seat,
    legal: Vec<G::Action>,
) -> PyView {
    let told = Told::<G> {
        rules: walk.rules.clone(),
        seat,
        events: walk.told(seat).events().cloned().collect(),
    };
    PyView::new(SeatKnowledge::of(walk.view(seat).clone(), told), legal)
}

pub(crate) fn course<G: Shipped>(game: &LoggedGame) -> Option<Course> {
    let log = game.log.downcast_ref::<GameLog<G>>()?;
    let mut walk = Walk::new(log, G::ANALYSIS, G::PRESENTATION);
    let decisions = std::iter::from_fn(|| {
        let Choice { number, seat, legal, played } = walk.next_choice()?;
        Some((number, view_in(&walk, seat, legal), played.to_string()))
    });
    Some((
        decisions.collect(),
        log.outcome.map(|outcome| Ending::of(&outcome, G::SEATS, G::ANALYSIS.sides)),
    ))
}

/// Reads a file on another thread, which ends with this object.
#[pyclass(module = "ggzbot._native")]
pub(crate) struct Records(Mutex<Receiver<PyResult<Record>>>);

/// Finds the course of a game by the game's name.
pub(crate) type Follow = fn(&str, &LoggedGame) -> Option<Course>;

impl Records {
    pub(crate) fn open(path: PathBuf, follow: Follow) -> PyResult<Self> {
        let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
        let read = move || {
            let send = |name: &str, game: LoggedGame| {
                let course = follow(name, &game).ok_or_else(|| failed("the game is not known"));
                sender
                    .send(course.map(|course| (name.to_owned(), game.number, game.names, course)))
                    .is_ok()
            };
            let file = Escaped(path.display());
            let error = read_games(&CATALOG, &path, send).err().map(|error| match error {
                ReadGamesError::Unreadable(cause) => {
                    std::io::Error::new(cause.kind(), format!("{file}: {cause}")).into()
                }
                _ => invalid(format!("{file}: {error}")),
            });
            error.into_iter().for_each(|error| _ = sender.send(Err(error)));
        };
        std::thread::Builder::new().spawn(read)?;
        Ok(Self(receiver.into()))
    }
}

#[pymethods]
impl Records {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        receive(py, self.0.get_mut().map_err(failed)?)?.transpose()
    }
}
