//! `replay`: follow captures and game records.

use std::path::PathBuf;

use super::{Failure, output};
use crate::catalog::Catalog;
use crate::game::text::Inert;
use crate::replay::{self, Advice, Selection};

/// Follow captures or match files, checking every step by our rules
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A capture's connection to show, such as ada/game [default: the first with a game]
    #[arg(long, value_name = "CONN")]
    viewpoint: Option<String>,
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
    let selection = Selection { viewpoint: arguments.viewpoint.as_deref(), adviser };
    let mut status = 0;
    for path in &arguments.files {
        let file = path.display().to_string();
        let replay = match replay::follow(path, catalog, selection) {
            Ok(replay) => replay,
            Err(error) => {
                output::complain(format_args!("{}: {error}", Inert(&file)));
                status = 2;
                continue;
            }
        };
        if arguments.json {
            output::say(replay.json(&file, advice))?;
        } else {
            output::say(format_args!("{}\n{}", Inert(&file), replay.text(advice)))?;
        }
        if let Some(flaw) = &replay.flaw {
            output::complain(format_args!("{}: {flaw}", Inert(&file)));
            status = status.max(1);
        }
    }
    if status == 0 { Ok(()) } else { Err(Failure::Shown(status)) }
}
