//! `solve`: exact values of open positions.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use ggzbot_core::solving::{Entry, ReadError, Settings, Solved, Task};
use ggzbot_formats::text::{Escaped, escaped_json};
use ggzbot_formats::text_file;
use rayon::prelude::*;
use serde::Serialize;

use super::{Failure, output, runtime};
use crate::catalog::Catalog;

const LARGEST_FILE: usize = 64 << 20;
const MOST_ERRORS_SHOWN: usize = 20;

const EXAMPLES: &str = "Examples:
  ggzbot solve spades deals.tsv
  ggzbot solve spades boards.pbn --bridge --leader W --json
  ggzbot solve skat deals.tsv --outcome
  ggzbot solve doppelkopf endings.tsv
  ggzbot solve othello endings.obf";

/// Find the exact values of positions with nothing hidden
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The game, such as spades
    game: String,
    /// For Spades: PBN, or a table with the columns north, east, south and west. For Skat: a
    /// table with forehand, middlehand, rearhand, skat, declarer and game. For Doppelkopf: a
    /// table with hand0 to hand3. For Othello: OBF, diagrams, games, or a table with board and
    /// side. - is standard input
    file: PathBuf,
    /// Spades: who leads, N, E, S or W [default: as the file says, else N]
    #[arg(long, value_name = "SEAT")]
    leader: Option<String>,
    /// Spades: play as in bridge, with the contract's trumps, which may be led at any time
    #[arg(long)]
    bridge: bool,
    /// Spades: S, H, D, C or NT [default: as the file says, else S]
    #[arg(long, value_name = "SUIT")]
    trumps: Option<String>,
    /// Skat: ask only whether the declarer wins (1) or not (0)
    #[arg(long)]
    outcome: bool,
    /// Skat: turn off some of the solver's techniques, to see what they are worth
    #[arg(long, value_name = "NAME,...")]
    without: Option<String>,
    /// Threads, each with its own position [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,
}

type NamedTask = (String, Task);

#[derive(Serialize)]
struct Answer<'a> {
    id: &'a str,
    value: i32,
    best: Vec<String>,
    nodes: u64,
    ms: f64,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let game = catalog.game(&arguments.game)?;
    let solver = game.tools().solver.as_ref();
    let solver = solver.ok_or_else(|| Failure::Call(anyhow!("{} has no solver", game.name())))?;
    let Arguments { bridge, outcome, .. } = *arguments;
    let (leader, without) = (arguments.leader.clone(), arguments.without.clone());
    let settings = Settings { leader, bridge, trumps: arguments.trumps.clone(), outcome, without };
    if let Some(flag) = settings.flags().find(|flag| !solver.flags.contains(flag)) {
        return Err(Failure::Call(anyhow!("{flag} does not apply to {}", game.name())));
    }
    let file = Escaped(arguments.file.display());
    let text = text_file::read(&arguments.file, LARGEST_FILE)
        .map_err(|error| Failure::Call(anyhow!("cannot read {file}: {error}")))?;
    let entries = (solver.read)(&text, &settings).map_err(|error| match error {
        ReadError::Setting(_) => Failure::call(error),
        _ => Failure::Job(anyhow!("{file}: {}", Escaped(error))),
    })?;

    let (count, mut tasks, mut refused) = (entries.len(), Vec::new(), 0);
    for (row, Entry { id, line, task }) in (1usize..).zip(entries) {
        match task {
            Ok(task) => tasks.push((id.unwrap_or_else(|| row.to_string()), task)),
            Err(problem) => {
                refused += 1;
                if refused <= MOST_ERRORS_SHOWN {
                    let id = id.map(|id| format!(", id {id:.40}")).unwrap_or_default();
                    let message = format!("{file}: row {row} (line {line}{id}): {problem}");
                    output::print_error(Escaped(message));
                }
            }
        }
    }
    show_answers(&tasks, solver.value, arguments)?;
    match (refused, count) {
        (_, 0) => Err(Failure::Job(anyhow!("{file}: it holds no position"))),
        (0, _) => Ok(()),
        _ => Err(Failure::Job(anyhow!("{refused} of {count} positions were refused"))),
    }
}

fn show_answers(tasks: &[NamedTask], title: &str, arguments: &Arguments) -> Result<(), Failure> {
    let width = tasks.iter().map(|(id, _)| id.chars().count()).fold(2, usize::max).min(40);
    let row = |[id, value, best, nodes, time]: [&str; 5]| {
        format!("{id:<width$}  {value:>0$}  {best:<4}  {nodes:>10}  {time:>9}", title.len())
    };
    if !arguments.json && !tasks.is_empty() {
        output::print_line(row(["id", title, "best", "nodes", "ms"]))?;
    }
    solve_in_order(tasks, arguments.jobs, |id, Solved { value, best, nodes }, time| {
        let ms = time.as_micros() as f64 / 1000.0;
        output::try_print_line(if arguments.json {
            escaped_json(&Answer { id, value, best, nodes, ms })
        } else {
            let id = Escaped(id).to_string();
            row([&id, &value.to_string(), &best.join(" "), &nodes.to_string(), &format!("{ms:.1}")])
        })
    })
}

/// Shows each answer as soon as those before it are shown. Stops when `show` returns false.
fn solve_in_order(
    tasks: &[NamedTask],
    jobs: Option<u16>,
    mut show: impl FnMut(&str, Solved, Duration) -> Result<bool, Failure>,
) -> Result<(), Failure> {
    let (sender, answers) = mpsc::channel();
    runtime::workers(jobs)?.in_place_scope(|scope| {
        scope.spawn(move |_| {
            _ = tasks.iter().enumerate().par_bridge().try_for_each(|(place, (_, solve))| {
                let start = Instant::now();
                sender.send((place, (solve(), start.elapsed())))
            });
        });
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        for (place, answer) in answers {
            waiting.insert(place, answer);
            while let Some((solved, time)) = waiting.remove(&next) {
                if !show(&tasks[next].0, solved, time)? {
                    return Ok(());
                }
                next += 1;
            }
        }
        Ok(())
    })
}
