//! `replay`: follow captures and game records.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;

use super::saving::OutputFile;
use super::{Failure, output, saving};
use crate::catalog::Catalog;
use crate::replay::{self, Advice, Printer, Replay, ReplayError, Selection};

const EXAMPLES: &str = "Examples:
  ggzbot replay captures/*.jsonl
  ggzbot replay match.jsonl --game 3 --decisions --strategy best
  ggzbot replay traffic.pcap --trace";

/// Follow captures, match files or game records, checking every step by our rules
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Captures from `run --record`, tcpdump or Wireshark, files from `match --out` or `play`,
    /// records of the International Skat Server, Tichu logs of Brettspielwelt, or Othello games as
    /// move lists, PGN, GGF, SGF or WTHOR; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A capture's connection, such as ada/game [default: the first with a game]; in other
    /// files, the one seat to advise
    #[arg(long, value_name = "CONN")]
    viewpoint: Option<String>,
    /// Show only the game with this number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Count how often this strategy would have chosen the same
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Show what the strategy (or `best`) would have done at each turn, and why
    #[arg(long)]
    decisions: bool,
    /// Print every message of a capture, decoded
    #[arg(long)]
    trace: bool,
    /// Write a capture to this file in ggzbot's own format, without its passwords
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Let --export replace a file that is no earlier export of packets
    #[arg(long, requires = "export")]
    force: bool,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let adviser = arguments.strategy.as_deref().or(arguments.decisions.then_some("best"));
    let advice = adviser.map(|strategy| Advice { strategy, in_detail: arguments.decisions });
    let (viewpoint, game) = (arguments.viewpoint.as_deref(), arguments.game);
    let selection = Selection { viewpoint, game, adviser, trace: arguments.trace };
    let target = arguments.export.as_deref().map(|path| export_file(path, arguments));
    let target = target.transpose().map_err(Failure::Call)?;
    let (mut out, mut status, mut exported) = (BufWriter::new(io::stdout().lock()), 0, Vec::new());
    let mut writer = IgnoreBrokenPipe { out: &mut out, goes_on: target.is_some() };
    for path in &arguments.files {
        let file = path.display().to_string();
        let mut printer = Printer::new(&mut writer, &file, arguments.json, advice);
        printer.export = target.as_ref().map(|_| &mut exported as _);
        match replay::follow(path, Replay { catalog, selection, receiver: &mut printer }) {
            Ok(()) => {}
            // The reader has left, as `head` does.
            Err(ReplayError::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => break,
            Err(error @ ReplayError::Output(_)) => return Err(Failure::job(error)),
            Err(error) => status = status.max(output::print_failure(path, error)),
        }
    }
    // The first line is only the header.
    let has_entries = exported.split_inclusive(|&byte| byte == b'\n').nth(1).is_some();
    if let Some(target) = target.filter(|_| has_entries && status < 2) {
        target.write(&exported).map_err(Failure::Job)?;
    }
    if status == 0 { Ok(()) } else { Err(Failure::Shown(status)) }
}

fn export_file<'a>(path: &'a Path, arguments: &Arguments) -> anyhow::Result<OutputFile<'a>> {
    let [source] = &arguments.files[..] else { bail!("--export takes one capture at a time") };
    saving::check_apart(&[("--export", path)], &[("the capture itself", source)])?;
    let file = OutputFile::new(path, arguments.force).private().replacing(Box::new(|path| {
        replay::is_export(path).then_some(()).ok_or_else(|| saving::describe(path))
    }));
    file.check().map(|()| file)
}

/// Output that may go on after its reader has left, so that an export is still whole.
struct IgnoreBrokenPipe<'a> {
    out: &'a mut dyn Write,
    goes_on: bool,
}

impl IgnoreBrokenPipe<'_> {
    fn filter<T>(&self, result: io::Result<T>, instead: T) -> io::Result<T> {
        match result {
            Err(error) if self.goes_on && error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
            other => other,
        }
    }
}

impl Write for IgnoreBrokenPipe<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes);
        self.filter(written, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.out.flush();
        self.filter(flushed, ())
    }
}
