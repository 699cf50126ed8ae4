//! Many games that step together. The PettingZoo environment is a batch of one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use ggzbot::game::{Seed, StopCheck};
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::blocking::{interruptible, lock, polling};
use crate::classes::PyState;
use crate::convert::{failed, invalid, seat_of, seed_number};
use crate::episode::{Episode, Outputs, Setup};
use crate::parts::Shipped;
use crate::threads::Threads;
use crate::view::checked_id;

/// A thread takes at least so many games at a time, unless it must think for opponents.
const LEAST_SHARE: usize = 32;

/// What a step gives, with the games one after another.
pub(crate) struct Arrays {
    observations: Vec<i8>,
    masks: Vec<bool>,
    seats: Vec<i64>,
    rewards: Vec<f32>,
    done: Vec<bool>,
}

/// A [`Batch`] with the game's types hidden.
pub(crate) trait AnyBatch: Send {
    fn reset(&mut self, seed: Seed, stop: &StopCheck<'_>) -> PyResult<Arrays>;
    fn step(&mut self, ids: &[i64], stop: &StopCheck<'_>) -> PyResult<Arrays>;
    fn state(&self, index: i64) -> PyResult<PyState>;
    fn observe(&self, seat: i64) -> PyResult<Vec<i8>>;
}

pub(crate) struct Options {
    pub size: usize,
    pub opponents: BTreeMap<i64, String>,
    pub rewards_result: bool,
    /// Whether a game that ends gives way to the next at once.
    pub restarts: bool,
    pub threads: usize,
}

pub(crate) struct Batch<G: Shipped> {
    setup: Setup<G>,
    options: Options,
    threads: Threads,
    /// Empty until it is reset.
    episodes: Vec<Episode<G>>,
}

impl<G: Shipped> Batch<G> {
    pub(crate) fn new(rules: G::Rules, options: Options) -> PyResult<Self> {
        let mut opponents: Vec<_> = (0..G::SEATS).map(|_| None).collect();
        for (&seat, spec) in &options.opponents {
            let (seat, recipe) = (seat_of::<G>(seat)?, G::recipe(spec)?);
            opponents[seat.index()] =
                Some((recipe.clone(), recipe.started_series().map_err(invalid)?));
        }
        if opponents.iter().all(Option::is_some) {
            return Err(invalid("the opponents leave no seat for an agent"));
        }
        let threads = Threads::new(options.threads);
        let setup = Setup { rules, opponents, rewards_result: options.rewards_result };
        Ok(Self { setup, options, threads, episodes: Vec::new() })
    }

    /// Does the work for each game, and shows where it then stands.
    fn each(
        &mut self,
        work: impl Fn(usize, &mut Episode<G>, &Setup<G>, &mut Outputs<'_>) -> PyResult<()> + Sync,
    ) -> PyResult<Arrays> {
        let (size, entries, ids) =
            (self.episodes.len(), G::ENVIRONMENT.encoding.size(), G::id_count());
        let mut arrays = Arrays {
            observations: vec![0; size * entries],
            masks: vec![false; size * ids],
            seats: vec![0; size],
            rewards: vec![0.0; size * G::SEATS],
            done: vec![false; size],
        };
        let Arrays { observations, masks, seats, rewards, done } = &mut arrays;
        let lists = observations
            .chunks_mut(entries)
            .zip(masks.chunks_mut(ids))
            .zip(rewards.chunks_mut(G::SEATS));
        let outputs = lists.zip(seats.iter_mut().zip(done)).map(
            |(((observation, mask), rewards), (seat, is_done))| Outputs {
                observation,
                mask,
                seat,
                rewards,
                is_done,
            },
        );
        let mut games = self.episodes.iter_mut().zip(outputs).enumerate();
        let one = |(index, (episode, mut out)): (usize, (&mut Episode<G>, Outputs<'_>))| {
            work(index, episode, &self.setup, &mut out).map(|()| episode.show(&mut out))
        };
        let share = if self.options.opponents.is_empty() { LEAST_SHARE } else { 1 };
        let worked = match self.threads.pool()? {
            None => games.try_for_each(one),
            Some(pool) => {
                let games: Vec<_> = games.collect();
                pool.install(|| games.into_par_iter().with_min_len(share).try_for_each(one))
            }
        };
        // Some games have stepped and some have not.
        worked.map(|()| arrays).inspect_err(|_| self.episodes.clear())
    }

    fn episode(&self, index: i64) -> PyResult<&Episode<G>> {
        let episode = index.try_into().ok().and_then(|index: usize| self.episodes.get(index));
        episode.ok_or_else(|| match self.episodes.len() {
            0 => failed("call `reset` first"),
            size => pyo3::exceptions::PyIndexError::new_err(format!(
                "the games are 0 to {}, not {index}",
                size - 1
            )),
        })
    }
}

impl<G: Shipped> AnyBatch for Batch<G> {
    fn reset(&mut self, seed: Seed, stop: &StopCheck<'_>) -> PyResult<Arrays> {
        self.episodes.clear();
        let (setup, all) = (&self.setup, 0..self.options.size);
        let begin = |index| Episode::new(setup, seed.derive("environment", index as u64), stop);
        self.episodes = match self.threads.pool()? {
            None => all.map(begin).collect::<PyResult<_>>(),
            Some(pool) => pool.install(|| all.into_par_iter().map(begin).collect()),
        }?;
        self.each(|_, _, _, _| Ok(()))
    }

    fn step(&mut self, ids: &[i64], stop: &StopCheck<'_>) -> PyResult<Arrays> {
        self.episode(0)?;
        if ids.len() != self.episodes.len() {
            return Err(invalid(format!(
                "it takes {} actions, not {}",
                self.episodes.len(),
                ids.len()
            )));
        }
        let restarts = self.options.restarts;
        for (index, (episode, &id)) in self.episodes.iter().zip(ids).enumerate() {
            let place = |cause| if restarts { format!("game {index}: {cause}") } else { cause };
            checked_id(&episode.partial, id).map_err(|cause| invalid(place(cause)))?;
        }
        self.each(|index, episode, setup, out| {
            episode.step(ids[index] as u16, stop)?;
            if episode.reward(setup, out) && restarts {
                episode.restart(setup, stop)
            } else {
                Ok(())
            }
        })
    }

    fn state(&self, index: i64) -> PyResult<PyState> {
        Ok(PyState(Box::new(self.episode(index)?.position.clone())))
    }

    fn observe(&self, seat: i64) -> PyResult<Vec<i8>> {
        let view = self.episode(0)?.position.view(seat_of::<G>(seat)?);
        Ok(G::ENVIRONMENT.encoding.observation(&view, &[]))
    }
}

/// The engine of `ggzbot.Batch` and `ggzbot.Env`.
#[pyclass(name = "Stepper", module = "ggzbot._native", frozen)]
pub(crate) struct PyBatch {
    batch: Arc<Mutex<Box<dyn AnyBatch>>>,
    has_opponents: bool,
}

type Step<'py> = [Bound<'py, PyAny>; 5];
/// The observation, the mask as numbers, the seat and the rewards.
type SingleStep<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>, i64, Vec<f32>);

impl PyBatch {
    pub(crate) fn new(batch: Box<dyn AnyBatch>, has_opponents: bool) -> Self {
        Self { batch: Arc::new(Mutex::new(batch)), has_opponents }
    }

    fn idle(&self) -> PyResult<MutexGuard<'_, Box<dyn AnyBatch>>> {
        match self.batch.try_lock() {
            Ok(batch) => Ok(batch),
            Err(TryLockError::Poisoned(batch)) => Ok(batch.into_inner()),
            Err(TryLockError::WouldBlock) => Err(failed("the games are taking a step")),
        }
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&mut dyn AnyBatch, &StopCheck<'_>) -> PyResult<Arrays> + Send + 'static,
    ) -> PyResult<Step<'py>> {
        let batch = self.batch.clone();
        let work = move |stop: &StopCheck<'_>| work(lock(&batch).as_mut(), stop);
        // Only opponents can take long, and another thread would cost a quick step its speed.
        let Arrays { observations, masks, seats, rewards, done } = if self.has_opponents {
            interruptible(py, work)
        } else {
            py.detach(|| work(&|| false))
        }?;
        let rows = |length: usize| [done.len(), length / done.len()];
        let shapes = [observations.len(), masks.len(), rewards.len()].map(rows);
        Ok([
            observations.into_pyarray(py).reshape(shapes[0])?.into_any(),
            masks.into_pyarray(py).reshape(shapes[1])?.into_any(),
            seats.into_pyarray(py).into_any(),
            rewards.into_pyarray(py).reshape(shapes[2])?.into_any(),
            done.into_pyarray(py).into_any(),
        ])
    }
}

#[pymethods]
impl PyBatch {
    fn reset<'py>(&self, py: Python<'py>, seed: Option<i128>) -> PyResult<Step<'py>> {
        let seed = Seed::new(seed_number(seed)?);
        self.run(py, move |batch, stop| batch.reset(seed, stop))
    }

    fn step<'py>(&self, py: Python<'py>, ids: PyReadonlyArray1<'py, i64>) -> PyResult<Step<'py>> {
        let ids = ids.as_array().to_vec();
        self.run(py, move |batch, stop| batch.step(&ids, stop))
    }

    /// Steps a batch of one.
    fn step_one<'py>(&self, py: Python<'py>, id: i64) -> PyResult<SingleStep<'py>> {
        let batch = &mut **self.idle()?;
        let Arrays { observations, masks, seats, rewards, .. } = match self.has_opponents {
            true => polling(py, |stop| batch.step(&[id], stop)),
            false => batch.step(&[id], &|| false),
        }?;
        let mask: Vec<i8> = masks.into_iter().map(i8::from).collect();
        Ok((
            observations.into_pyarray(py).into_any(),
            mask.into_pyarray(py).into_any(),
            seats[0],
            rewards,
        ))
    }

    fn state(&self, index: i64) -> PyResult<PyState> {
        self.idle()?.state(index)
    }

    /// The observation of any seat in the first game.
    fn observe<'py>(&self, py: Python<'py>, seat: i64) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.idle()?.observe(seat)?.into_pyarray(py).into_any())
    }
}
