//! Training data: a row for each decision, in a Parquet file. `protocols/training-data.md` lists
//! the columns.

mod rows;
mod self_play;
mod writer;

pub(crate) use rows::{AnyTabulator, Tabulator};
pub(crate) use self_play::SelfPlay;
pub(crate) use writer::DatasetWriter;
