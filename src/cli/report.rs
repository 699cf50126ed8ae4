//! `report`: merge and summarise match files. `match` gives its report in the same ways.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::{Failure, output};
use crate::arena::{MergeError, Report, merge, render};
use crate::game::text::{Inert, inert_json};
use crate::match_file::{ReadError, stored_format};

const EXAMPLES: &str = "Examples:
  ggzbot report match.jsonl --html match.html
  ggzbot report shard-*.jsonl --json";

/// Merge and summarise the files of `match --out`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A match's file, or those of its shards
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Outputs {
    /// Print one JSON object in place of the tables
    #[arg(long)]
    json: bool,
    /// Also write CSV to FILE; without one, print it in place of the tables
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Also write one self-contained page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Outputs {
    fn prints_csv(&self) -> bool {
        self.csv.as_deref() == Some(Path::new("-"))
    }

    /// What followed `--csv`, which a slip can make a word that was meant for something else.
    pub(super) fn csv_word(&self) -> Option<&str> {
        self.csv.as_deref()?.to_str()
    }

    /// Finds what would go wrong after a long match, and keeps `records` from being overwritten.
    pub(super) fn check(&self, records: &[PathBuf]) -> Result<(), Failure> {
        if self.json && self.prints_csv() {
            return Err(Failure::Call(anyhow!("with --json, --csv needs a file")));
        }
        let place = |path: &Path| {
            let path = std::path::absolute(path).ok()?;
            Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
        };
        for path in self.html.iter().chain(self.csv.iter().filter(|_| !self.prints_csv())) {
            let problem = if place(path).is_none() || path.is_dir() || path == Path::new("-") {
                "it is not a file in a folder that exists"
            } else if stored_format(path).is_some()
                || records.iter().any(|record| place(record) == place(path))
            {
                "that would overwrite recorded games or a model"
            } else if [&self.html, &self.csv]
                .iter()
                .all(|it| it.as_deref().and_then(place) == place(path))
            {
                "--html and --csv need a file each"
            } else {
                continue;
            };
            return Err(Failure::Call(anyhow!(
                "cannot write to {}: {problem}",
                Inert(path.display())
            )));
        }
        Ok(())
    }

    /// One output that fails does not cost the others.
    pub(super) fn write(&self, report: &Report) -> Result<(), Failure> {
        let csv = render::csv(report).map_err(Failure::job)?;
        let printed = output::say(if self.json {
            inert_json(report)
        } else if self.prints_csv() {
            String::from_utf8_lossy(&csv).trim_end().to_owned()
        } else {
            render::text(report)
        });
        // A link may lead to a match file that did not exist at the first check.
        self.check(&[])?;
        let save = |path: &PathBuf, content: &[u8]| {
            let context = || format!("cannot write to {}", Inert(path.display()));
            std::fs::write(path, content).with_context(context).map_err(Failure::Job)
        };
        let table =
            self.csv.iter().filter(|_| !self.prints_csv()).try_for_each(|it| save(it, &csv));
        let page = self.html.iter().try_for_each(|it| save(it, render::html(report).as_bytes()));
        printed.and(table).and(page)
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    arguments.outputs.check(&arguments.files)?;
    let report = merge(&arguments.files).map_err(|error| match error {
        MergeError::File { cause: ReadError::Unreadable(_), .. }
        | MergeError::OtherMatch { .. } => Failure::call(error),
        _ => Failure::job(error),
    })?;
    arguments.outputs.write(&report)?;
    report.problems.iter().for_each(|problem| output::complain(Inert(problem)));
    if report.complete { Ok(()) } else { Err(Failure::Shown(1)) }
}
