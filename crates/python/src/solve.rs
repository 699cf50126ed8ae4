//! The solvers, on the notations that `ggzbot solve` reads.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use ggzbot::game::solving::{Entry, Settings, Solved, watch};
use ggzbot_formats::text::Escaped;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::blocking::with_stop_flag;
use crate::convert::{failed, invalid};
use crate::game::find;

/// A position's id, value, best actions and nodes.
type Solution = (String, i32, Vec<String>, u64);

#[pyfunction]
pub(crate) fn solve(
    py: Python<'_>,
    game: &str,
    text: &str,
    leader: Option<String>,
    trumps: Option<String>,
    bridge: bool,
    outcome: bool,
) -> PyResult<Vec<Solution>> {
    let (game, text) = (find(game)?, text.trim_start_matches('\u{feff}').to_owned());
    let solver = game.solver().ok_or_else(|| invalid(format!("{} has no solver", game.name())))?;
    let settings = Settings { leader, bridge, trumps, outcome, ..Settings::default() };
    if let Some(flag) = settings.flags().find(|flag| !solver.flags.contains(flag)) {
        return Err(invalid(format!(
            "`{}` does not apply to {}",
            flag.trim_start_matches('-'),
            game.name()
        )));
    }
    with_stop_flag(py, move |stop| {
        let entries = (solver.read)(&text, &settings).map_err(|error| invalid(Escaped(error)))?;
        let named = |(row, Entry { id, line, task }): (usize, Entry)| match task {
            Ok(task) => Ok((id.unwrap_or_else(|| row.to_string()), task)),
            Err(problem) => Err(invalid(format!("line {line}: {}", Escaped(problem)))),
        };
        let tasks = (1..).zip(entries).map(named).collect::<PyResult<Vec<_>>>()?;
        // Threads of its own, since a forked process has lost those of the global pool.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(usize::from(tasks.len() == 1)).build();
        let begun = tasks.into_par_iter().filter(|_| !stop.load(Ordering::Relaxed));
        let solved = begun.filter_map(|(id, task)| {
            let stop = stop.clone();
            let Solved { value, best, nodes } =
                watch(&task, move |_| match stop.load(Ordering::Relaxed) {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                })?;
            Some((id, value, best, nodes))
        });
        Ok(pool.map_err(failed)?.install(|| solved.collect()))
    })
}
