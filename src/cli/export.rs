//! `export`: recorded games as training data.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::anyhow;
use ggzbot_core::records::LoggedGame;
use ggzbot_formats::text::Escaped;
use ggzbot_formats::text_file;

use super::failure::JobContext;
use super::saving::{self, Named, OutputFile};
use super::{Failure, output, runtime};
use crate::catalog::Catalog;
use crate::dataset::{AnyTabulator, DatasetWriter};
use crate::replay::{ReplayError, Selection, follow_games};

pub(super) const CANNOT_WRITE: &str = "cannot write the training data";

const EXAMPLES: &str = "Examples:
  ggzbot export match.jsonl --out decisions.parquet
  ggzbot export games/*.wtb --out othello.parquet";

/// Write the decisions of recorded games as training data, in Parquet
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Any files that `replay` reads, all of one game; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A capture's connection, such as ada/game [default: the first with a game]
    #[arg(long, value_name = "CONN")]
    viewpoint: Option<String>,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
pub(super) struct Target {
    /// Where the data go
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace a file that exists
    #[arg(long)]
    force: bool,
}

impl Target {
    /// `inputs` are the command's other files.
    pub(super) fn open(&self, inputs: &[Named<'_>]) -> Result<OutputFile<'_>, Failure> {
        let file = OutputFile::new(&self.out, self.force);
        saving::check_apart(&[("--out", &self.out)], inputs)
            .and_then(|()| file.check())
            .map_err(Failure::Call)?;
        Ok(file)
    }

    pub(super) fn announce(&self, rows: u64, games: u64) -> Result<(), Failure> {
        output::print_line(format!(
            "{}: {rows} decisions of {games} games",
            Escaped(self.out.display())
        ))
    }
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let inputs: Vec<_> = arguments.files.iter().map(|path| ("the games", path.as_path())).collect();
    // Captures hold the hands of real people.
    let file = arguments.target.open(&inputs)?.private();
    let (mut replacement, stop) =
        (file.begin().map_err(Failure::Call)?, runtime::stop_on_signals()?);
    let mut export = Export { catalog, out: Some(replacement.file()), begun: None, games: 0 };
    let selection = Selection { viewpoint: arguments.viewpoint.as_deref(), ..Selection::default() };
    let mut status = 0;
    for path in &arguments.files {
        let add = |name: &str, game| match stop.load(Ordering::Relaxed) {
            true => Err(io::Error::from(io::ErrorKind::Interrupted).into()),
            false => export.add(path, name, &game),
        };
        let source = text_file::open(path).map_err(ReplayError::Unreadable);
        match source.and_then(|source| follow_games(source, catalog, selection, add)) {
            Ok(remarks) => remarks.brief_errors().for_each(|error| {
                status = status.max(output::print_failure(path, Failure::Job(anyhow!(error))));
            }),
            Err(ReplayError::Output(_)) if stop.load(Ordering::Relaxed) => {
                return Err(Failure::Job(anyhow!("interrupted; nothing is written")));
            }
            Err(ReplayError::Output(error)) => return Err(error).or_fail(CANNOT_WRITE),
            Err(error @ ReplayError::Flaw { .. }) => status = output::print_failure(path, error),
            Err(error) => return Err(Failure::Shown(output::print_failure(path, error))),
        }
    }
    let (rows, games) = export.finish()?;
    file.commit(replacement).map_err(Failure::Job)?;
    arguments.target.announce(rows, games)?;
    if status == 0 { Ok(()) } else { Err(Failure::Shown(status)) }
}

/// The first game says what the data are of.
struct Export<'a, W: io::Write + Send> {
    catalog: &'a Catalog,
    out: Option<W>,
    begun: Option<(Box<dyn AnyTabulator>, DatasetWriter<W>)>,
    games: u64,
}

impl<W: io::Write + Send> Export<'_, W> {
    /// Gives the numbers of rows and of games.
    fn finish(self) -> Result<(u64, u64), Failure> {
        let nothing = || Failure::Job(anyhow!("there is no game to export"));
        let (_, writer) = self.begun.ok_or_else(nothing)?;
        Ok((writer.finish().or_fail(CANNOT_WRITE)?, self.games))
    }

    fn add(&mut self, source: &Path, name: &str, game: &LoggedGame) -> Result<(), ReplayError> {
        if let Some(out) = self.out.take() {
            let tabulator = self.catalog.dataset_game(name)?.tabulator()?;
            let writer = DatasetWriter::new(out, tabulator.legend()).map_err(io::Error::other)?;
            self.begun = Some((tabulator, writer));
        }
        let other =
            || ReplayError::NotThere(format!("it is of {name}, unlike the files before it"));
        let (tabulator, writer) = self.begun.as_mut().ok_or_else(other)?;
        let rows = tabulator.rows(game).ok_or_else(other)?;
        self.games += 1;
        Ok(writer.add(&source.to_string_lossy(), rows).map_err(io::Error::other)?)
    }
}
