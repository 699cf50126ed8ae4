//! Match files: the settings, then a line for each game. `protocols/match-file.md` describes them.

mod reader;
mod schedule;
mod settings;
mod shard;
mod writer;

pub(crate) use reader::{ReadError, Reader};
pub(crate) use schedule::Schedule;
use settings::VERSIONS;
pub(crate) use settings::{FigureInfo, MOST_STRATEGIES, Settings, fresh_seed};
pub use settings::{Measure, Sprt};
pub(crate) use shard::Shard;
pub(crate) use writer::Writer;
