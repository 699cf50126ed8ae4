//! `report`: merge and summarise match files. `match` gives its report in the same ways.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use ggzbot_formats::text::{Escaped, escaped_json};
use ggzbot_formats::text_file::is_dash;

use super::saving::{Named, OutputFile};
use super::{Failure, output, saving};
use crate::arena::{MergeError, Report, merge, render};
use crate::match_file::ReadError;

const EXAMPLES: &str = "Examples:
  ggzbot report match.jsonl --html match.html
  ggzbot report monday.jsonl tuesday.jsonl
  ggzbot report shard-*.jsonl --json";

/// Pool and summarise the files of `match --out`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The files of one or more matches, or of their shards; - is standard input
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
    /// Let --csv and --html replace a file that is no earlier report
    #[arg(long)]
    force: bool,
}

impl Outputs {
    fn prints_csv(&self) -> bool {
        self.csv.as_deref().is_some_and(is_dash)
    }

    /// What followed `--csv`, which a slip can make a word that was meant for something else.
    pub(super) fn csv_word(&self) -> Option<&str> {
        self.csv.as_deref()?.to_str()
    }

    fn table_path(&self) -> Option<&Path> {
        self.csv.as_deref().filter(|path| !is_dash(path))
    }

    fn table(&self) -> Option<OutputFile<'_>> {
        Some(OutputFile::new(self.table_path()?, self.force).replacing_text(render::is_csv))
    }

    fn page(&self) -> Option<OutputFile<'_>> {
        Some(OutputFile::new(self.html.as_ref()?, self.force).replacing_text(render::is_html))
    }

    /// Finds what would go wrong after a long match. `used` are the command's other files.
    pub(super) fn check(&self, used: &[Named<'_>]) -> Result<(), Failure> {
        if self.json && self.prints_csv() {
            return Err(Failure::Call(anyhow!("with --json, --csv needs a file")));
        }
        let named =
            [Some("--html").zip(self.html.as_deref()), Some("--csv").zip(self.table_path())];
        let named: Vec<_> = named.into_iter().flatten().collect();
        saving::check_apart(&named, used).map_err(Failure::Call)?;
        let mut files = self.page().into_iter().chain(self.table());
        files.try_for_each(|file| file.check()).map_err(Failure::Call)
    }

    /// One output that fails does not cost the others.
    pub(super) fn write(&self, report: &Report) -> Result<(), Failure> {
        let csv = render::csv(report).map_err(Failure::job)?;
        let printed = output::print_line(if self.json {
            escaped_json(report)
        } else if self.prints_csv() {
            String::from_utf8_lossy(&csv).trim_end().to_owned()
        } else {
            render::text(report)
        });
        let table = self.table().map_or(Ok(()), |file| file.write(&csv));
        let page = self.page().map_or(Ok(()), |file| file.write(render::html(report).as_bytes()));
        printed.and(table.and(page).map_err(Failure::Job))
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let inputs: Vec<_> =
        arguments.files.iter().map(|path| ("recorded games", path.as_path())).collect();
    arguments.outputs.check(&inputs)?;
    let report = merge(&arguments.files).map_err(|error| match error {
        MergeError::File { cause: ReadError::Unreadable(_), .. } | MergeError::Unlike { .. } => {
            Failure::call(error)
        }
        _ => Failure::job(error),
    })?;
    arguments.outputs.write(&report)?;
    report.problems.iter().for_each(|problem| output::print_error(Escaped(problem)));
    if report.complete { Ok(()) } else { Err(Failure::Shown(1)) }
}
