//! `solve`: exact values of open positions.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use ggzbot_core::solving::{Entry, Progress, ReadError, Settings, Solved, Task, watch};
use ggzbot_formats::text::{Escaped, escaped_json};
use ggzbot_formats::text_file;
use indicatif::{HumanCount, ProgressBar};
use rayon::prelude::*;
use serde::Serialize;

use super::{Failure, output, progress, runtime};
use crate::catalog::Catalog;
use crate::runtime::pool::processors;

const LARGEST_FILE: usize = 64 << 20;
const MOST_ERRORS_SHOWN: usize = 20;
/// How soon a signal is heeded.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The bar is shown once no answer has been for so long.
const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_TEMPLATE: &str = "{wide_bar} {pos}/{len} positions\n{wide_msg}";

const EXAMPLES: &str = "Examples:
  ggzbot solve spades deals.tsv
  ggzbot solve spades boards.pbn --bridge --leader W --json
  ggzbot solve skat deals.tsv --outcome
  ggzbot solve doppelkopf endings.tsv
  ggzbot solve doppelkopf deals.tsv --outcome
  ggzbot solve othello endings.obf --threads 8";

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
    /// Skat and Doppelkopf: ask only whether the declarer wins, or Re reaches 121 (1) or not (0)
    #[arg(long)]
    outcome: bool,
    /// Skat: turn off some of the solver's techniques, to see what they are worth
    #[arg(long, value_name = "NAME,...")]
    without: Option<String>,
    /// Othello: threads for each position
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// How many positions are solved at once [default: as many as keep the processors busy]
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
    let (trumps, threads) = (arguments.trumps.clone(), NonZero::new(arguments.threads.into()));
    let settings = Settings { leader, bridge, trumps, outcome, without, threads };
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
    show_answers(tasks.into(), if outcome { "value" } else { solver.value }, arguments)?;
    match (refused, count) {
        (_, 0) => Err(Failure::Job(anyhow!("{file}: it holds no position"))),
        (0, _) => Ok(()),
        _ => Err(Failure::Job(anyhow!("{refused} of {count} positions were refused"))),
    }
}

fn show_answers(
    tasks: Arc<[NamedTask]>,
    title: &str,
    arguments: &Arguments,
) -> Result<(), Failure> {
    let width = tasks.iter().map(|(id, _)| id.chars().count()).fold(2, usize::max).min(40);
    let row = |[id, value, best, nodes, time]: [&str; 5]| {
        format!("{id:<width$}  {value:>0$}  {best:<4}  {nodes:>10}  {time:>9}", title.len())
    };
    if !arguments.json && !tasks.is_empty() {
        output::print_line(row(["id", title, "best", "nodes", "ms"]))?;
    }
    let busy = (processors() / usize::from(arguments.threads)).max(1);
    let jobs = arguments.jobs.or(busy.try_into().ok());
    solve_in_order(&tasks, jobs, |id, Solved { value, best, nodes }, time| {
        let ms = time.as_micros() as f64 / 1000.0;
        output::try_print_line(if arguments.json {
            escaped_json(&Answer { id, value, best, nodes, ms })
        } else {
            let id = Escaped(id).to_string();
            row([&id, &value.to_string(), &best.join(" "), &nodes.to_string(), &format!("{ms:.1}")])
        })
    })
}

/// What a worker tells of its position.
enum News {
    Progress(Progress),
    Solved(Solved, Duration),
}

/// Gives each piece of news with the place of its task. The work ends once the receiver is dropped,
/// and nothing waits for that, since not every solver can be stopped within a position.
fn start(tasks: Arc<[NamedTask]>, jobs: Option<u16>) -> Result<Receiver<(usize, News)>, Failure> {
    let (sender, news) = mpsc::channel();
    runtime::workers(jobs)?.spawn(move || {
        _ = tasks.iter().enumerate().par_bridge().try_for_each(|(place, (_, task))| {
            let (start, reporter) = (Instant::now(), sender.clone());
            let solved = watch(task, move |progress| {
                match reporter.send((place, News::Progress(progress))) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            })?;
            sender.send((place, News::Solved(solved, start.elapsed()))).ok()
        });
    });
    Ok(news)
}

/// Shows each answer as soon as those before it are shown. Stops when `show` returns false. After a
/// signal, it shows the answers that it has, and fails.
fn solve_in_order(
    tasks: &Arc<[NamedTask]>,
    jobs: Option<u16>,
    mut show: impl FnMut(&str, Solved, Duration) -> Result<bool, Failure>,
) -> Result<(), Failure> {
    let (stop, news) = (runtime::stop_on_signals()?, start(tasks.clone(), jobs)?);
    let (mut waiting, mut next, mut meter) = (BTreeMap::new(), 0, Meter::new(tasks));
    while !stop.load(Ordering::Relaxed) {
        match news.recv_timeout(POLL_INTERVAL) {
            Ok((place, News::Progress(progress))) => _ = meter.running.insert(place, progress),
            Ok((place, News::Solved(solved, time))) => {
                meter.count(place);
                waiting.insert(place, (solved, time));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        while let Some((solved, time)) = waiting.remove(&next) {
            meter.hide();
            if !show(&tasks[next].0, solved, time)? {
                return Ok(());
            }
            next += 1;
        }
        meter.show();
    }
    meter.hide();
    for (place, (solved, time)) in waiting {
        show(&tasks[place].0, solved, time)?;
    }
    Err(Failure::Job(anyhow!("interrupted after {}", meter.summary())))
}

/// The progress of the positions: a bar in a terminal, and elsewhere a line in the log each minute.
struct Meter<'a> {
    tasks: &'a [NamedTask],
    solved: usize,
    /// By the places of the tasks.
    running: BTreeMap<usize, Progress>,
    bar: Option<ProgressBar>,
    hidden: Instant,
    logged: Instant,
}

impl<'a> Meter<'a> {
    fn new(tasks: &'a [NamedTask]) -> Self {
        let now = Instant::now();
        Self { tasks, solved: 0, running: BTreeMap::new(), bar: None, hidden: now, logged: now }
    }

    fn count(&mut self, place: usize) {
        self.running.remove(&place);
        self.solved += 1;
    }

    /// What is known of each position that is being searched.
    fn details(&self) -> impl Iterator<Item = String> {
        self.running.iter().map(|(&place, Progress { values, nodes })| {
            let (id, nodes) = (format!("{:.40}", self.tasks[place].0), HumanCount(*nodes));
            let (id, least, most) = (Escaped(id), values.start(), values.end());
            format!("id {id} is from {least} to {most} after {nodes} nodes")
        })
    }

    fn summary(&self) -> String {
        let count = format!("{} of {} positions", self.solved, self.tasks.len());
        self.details().fold(count, |all, detail| all + "; " + &detail)
    }

    fn show(&mut self) {
        if self.hidden.elapsed() >= BAR_DELAY {
            let (length, details) = (self.tasks.len() as u64, self.details().collect::<Vec<_>>());
            let bar = self.bar.get_or_insert_with(|| progress::bar(length, BAR_TEMPLATE));
            bar.set_position(self.solved as u64);
            bar.set_message(details.join("; "));
        }
        let has_no_terminal = self.bar.as_ref().is_some_and(ProgressBar::is_hidden);
        if has_no_terminal && self.logged.elapsed() >= progress::LOG_INTERVAL {
            self.logged = Instant::now();
            tracing::info!("{}", self.summary());
        }
    }

    /// Makes room for an answer.
    fn hide(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
        self.hidden = Instant::now();
    }
}
