//! What solvers share. They read text and return values, so they know no file.

use std::cell::Cell;
use std::num::NonZero;
use std::ops::{ControlFlow, RangeInclusive};

use ggzbot_formats::sheet;
pub use ggzbot_formats::sheet::{MOST_POSITIONS, ReadError};

/// The settings that `solve` passes on to a game's reader.
#[derive(Debug, Default)]
pub struct Settings {
    /// Who leads, in place of what the file says.
    pub leader: Option<String>,
    /// Whether trumps may be led at any time, and are those of the contract.
    pub bridge: bool,
    /// The trumps, in place of what the file says.
    pub trumps: Option<String>,
    /// Whether to ask only who wins.
    pub outcome: bool,
    /// The techniques to do without.
    pub without: Option<String>,
    /// The threads for each position.
    pub threads: Option<NonZero<usize>>,
}

impl Settings {
    /// The flags that were given.
    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--leader", self.leader.is_some()),
            ("--bridge", self.bridge),
            ("--trumps", self.trumps.is_some()),
            ("--outcome", self.outcome),
            ("--without", self.without.is_some()),
            ("--threads", self.threads.is_some_and(|threads| threads.get() > 1)),
        ];
        flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag))
    }
}

/// A game's way to solve open positions.
pub struct Solver {
    /// What a value is, as the title of a column.
    pub value: &'static str,
    /// The flags of [`Settings`] that it heeds.
    pub flags: &'static [&'static str],
    /// Reads a file's text.
    pub read: fn(&str, &Settings) -> Result<Vec<Entry>, ReadError>,
}

/// One position of a file.
pub type Entry<T = Task> = sheet::Entry<T>;

/// Solves one position.
pub type Task = Box<dyn Fn() -> Solved + Send + Sync>;

/// The result for one position.
#[derive(Default)]
pub struct Solved {
    /// Its exact value.
    pub value: i32,
    /// At least one best action, in text form.
    pub best: Vec<String>,
    /// The positions that were searched.
    pub nodes: u64,
}

/// How far the search of one position has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The values that it may still have.
    pub values: RangeInclusive<i32>,
    /// The positions that were searched so far.
    pub nodes: u64,
}

type Watcher = Box<dyn FnMut(Progress) -> ControlFlow<()>>;

thread_local! {
    /// The watcher of the task that this thread runs, and whether it has asked for a stop.
    static WATCHER: Cell<Option<(Watcher, bool)>> = const { Cell::new(None) };
}

/// Runs a task, and tells `watcher` of each [`report`] that it makes. `None` if the watcher stops
/// it. A task that makes no reports runs to its end.
pub fn watch(
    task: &Task,
    watcher: impl FnMut(Progress) -> ControlFlow<()> + 'static,
) -> Option<Solved> {
    WATCHER.set(Some((Box::new(watcher), false)));
    let solved = task();
    WATCHER.take().is_none_or(|(_, is_stopped)| !is_stopped).then_some(solved)
}

/// Tells the watcher of this thread's task, if it has one. After a break the task should end, and
/// its result is dropped.
pub fn report(progress: Progress) -> ControlFlow<()> {
    let Some((mut watcher, was_stopped)) = WATCHER.take() else { return ControlFlow::Continue(()) };
    let flow = if was_stopped { ControlFlow::Break(()) } else { watcher(progress) };
    WATCHER.set(Some((watcher, flow.is_break())));
    flow
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watcher_stops_only_its_own_task() {
        let task: Task = Box::new(|| {
            let goes_on = |&nodes: &u64| report(Progress { values: 0..=1, nodes }).is_continue();
            Solved { nodes: (0..5).take_while(goes_on).count() as u64, ..Solved::default() }
        });
        let stop_at = |last| {
            move |progress: Progress| match progress.nodes == last {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        assert!(watch(&task, stop_at(3)).is_none());
        assert_eq!(task().nodes, 5);
        assert_eq!(watch(&task, stop_at(9)).map(|solved| solved.nodes), Some(5));
    }
}
