//! What solvers share. They read text and return values, so they know no file.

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
pub struct Solved {
    /// Its exact value.
    pub value: i32,
    /// At least one best action, in text form.
    pub best: Vec<String>,
    /// The positions that were searched.
    pub nodes: u64,
}
