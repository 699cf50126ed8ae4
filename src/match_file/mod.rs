//! Match files: the settings, then a line for each game. `protocols/match-file.md` describes them.

mod reader;
mod settings;
mod shard;
mod writer;

pub(crate) use reader::{ReadError, Reader};
use settings::VERSION;
pub(crate) use settings::{FigureInfo, Schedule, Settings};
pub use settings::{Measure, Sprt};
pub(crate) use shard::Shard;
pub(crate) use writer::Writer;
