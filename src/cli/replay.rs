//! `replay`: follow captures and game records.

use std::io::{self, BufWriter};
use std::path::PathBuf;

use super::{Failure, output};
use crate::catalog::Catalog;
use crate::game::text::Inert;
use crate::replay::{self, Advice, Printer, ReplayError, Selection};

/// Follow captures, match files or game records, checking every step by our rules
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Captures from `run --record`, files from `match --out`, records of the International
    /// Skat Server, Tichu logs of Brettspielwelt, or Othello games as move lists, GGF or WTHOR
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
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let adviser = arguments.strategy.as_deref().or(arguments.decisions.then_some("best"));
    let advice = adviser.map(|strategy| Advice { strategy, in_detail: arguments.decisions });
    let selection =
        Selection { viewpoint: arguments.viewpoint.as_deref(), game: arguments.game, adviser };
    let (mut out, mut status) = (BufWriter::new(io::stdout().lock()), 0);
    for path in &arguments.files {
        let file = path.display().to_string();
        match replay::follow(
            path,
            catalog,
            selection,
            Printer::new(&mut out, &file, arguments.json, advice),
        ) {
            Ok(()) => {}
            // The reader has left, as `head` does.
            Err(ReplayError::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => break,
            Err(error @ ReplayError::Output(_)) => return Err(Failure::job(error)),
            Err(error) => {
                output::complain(format_args!("{}: {error}", Inert(&file)));
                status = status.max(if matches!(error, ReplayError::Flaw { .. }) { 1 } else { 2 });
            }
        }
    }
    if status == 0 { Ok(()) } else { Err(Failure::Shown(status)) }
}
