//! `results`: how the bots of `run` have done.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::anyhow;
use ggzbot_formats::text::{Escaped, escaped_json};

use super::run::{DEFAULT_CONFIG, results_beside};
use super::{Failure, output};
use crate::arena::render::aligned_table;
use crate::catalog::Catalog;
use crate::results::{Grid, Store};

const EXAMPLES: &str = "Examples:
  ggzbot results
  ggzbot results /var/lib/ggzbot/results.sqlite --since 30d --game skat --json";

/// Show how the bots did on their server, by game and opponent
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The file that `run` keeps [default: the one beside the configuration]
    file: Option<PathBuf>,
    /// The configuration beside which it lies
    #[arg(long, value_name = "FILE", default_value = DEFAULT_CONFIG, conflicts_with = "file")]
    config: PathBuf,
    /// How far back to count, such as 24h, 30d or 1year
    #[arg(long, value_name = "TIME", default_value = "7d", value_parser = period)]
    since: Duration,
    /// Only this game
    #[arg(long)]
    game: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn period(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text).map_err(|_| "expected a length of time, such as 24h or 30d")
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let game = arguments.game.as_ref().map(|name| catalog.game(name));
    let game = game.transpose().map_err(Failure::call)?;
    let path = arguments.file.clone().unwrap_or_else(|| results_beside(&arguments.config));
    if !path.exists() {
        let path = Escaped(path.display());
        return Err(Failure::Call(anyhow!(
            "there is no {path}; `ggzbot run` keeps its results there"
        )));
    }
    let since = SystemTime::now().checked_sub(arguments.since).unwrap_or(SystemTime::UNIX_EPOCH);
    let summary =
        Store::open(&path).and_then(|store| store.summary(since.max(SystemTime::UNIX_EPOCH)));
    let mut summary = summary.map_err(Failure::job)?;
    if let Some(game) = game {
        summary.bots.retain(|record| record.game == game.name());
        summary.opponents.retain(|record| record.game == game.name());
    }
    let since = &summary.since;
    output::print_line(match () {
        () if arguments.json => escaped_json(&summary),
        () if summary.bots.is_empty() => format!("No game has ended since {since}."),
        () => {
            let table = |Grid { header, names, rows }| aligned_table(header, rows, names);
            let [bots, opponents] = [summary.by_bot(), summary.by_opponent(usize::MAX)].map(table);
            format!("Our bots' games since {since}\n\n{bots}\n\n{opponents}")
        }
    })
}
