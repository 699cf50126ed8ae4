//! `train`: makes a model, and plots how it learned.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ggzbot_ai::model;
use ggzbot_ai::training::{TrainContext, TrainingProgress, prepare};
use ggzbot_core::{Seed, split_spec};
use ggzbot_formats::text::{Escaped, escaped_json, join};
use indicatif::ProgressBar;
use serde_json::json;

use super::checkpoint::CheckpointFile;
use super::saving::OutputFile;
use super::{Failure, output, progress, runtime, saving};
use crate::catalog::{Catalog, GameInfo};
use crate::chart::curves::{Curves, is_curves};

/// Where the plot goes by default when the model goes to no file.
const NOWHERE: &str = "/dev/null";
const LOG_INTERVAL: Duration = Duration::from_secs(5);

const EXAMPLES: &str = "Examples:
  ggzbot train spades table --out table.model
  ggzbot train spades net:hands=25000,epochs=50 --seed 7 --out net.model
  ggzbot match spades net:model=net.model net";

/// Make a model for a strategy
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The game, such as spades
    game: String,
    /// NAME[:key=value,...]; `ggzbot strategies` lists the models and their options
    model: String,
    /// Where the model goes
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Decides every deal and random choice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Where the learning curve goes, as SVG [default: the model's file with .svg added]
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Threads; they do not change the model [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// How often self-play saves its state, in the model's file with .checkpoint added; the same
    /// command goes on from there
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = humantime::parse_duration)]
    checkpoint_every: Duration,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Replace files that this training cannot make again
    #[arg(long)]
    force: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let Arguments { out, seed, .. } = arguments;
    let game = catalog.game(&arguments.game)?;
    let (job, in_full) =
        prepare(&game.tools().trainers, &arguments.model).map_err(Failure::call)?;
    let beside =
        || if saving::is_stream(out) { NOWHERE.into() } else { saving::with_suffix(out, ".svg") };
    let plot = arguments.plot.clone().unwrap_or_else(beside);
    let inputs: Vec<_> =
        named_files(&in_full).map(|path| ("a model that it reads", path)).collect();
    saving::check_apart(&[("--out", out), ("--plot", &plot)], &inputs).map_err(Failure::Call)?;
    let kind = format!("{}/{}", game.name(), split_spec(&in_full).0);
    let model_file = OutputFile::new(out, arguments.force)
        .replacing(Box::new(|path| check_trained(path, &kind, game)));
    let plot_file = OutputFile::new(&plot, arguments.force).replacing_text(is_curves);
    model_file.check().and(plot_file.check()).map_err(Failure::Call)?;

    let command = format!("ggzbot train {} {in_full} --seed {seed}", game.name());
    let open_checkpoint = || {
        let (path, interval) =
            (saving::with_suffix(out, ".checkpoint"), arguments.checkpoint_every);
        CheckpointFile::open(path, &command, named_files(&in_full), interval, arguments.force)
    };
    let mut checkpoint = (!saving::is_stream(out))
        .then(open_checkpoint)
        .transpose()
        .map_err(|cause| Failure::Call(anyhow::anyhow!(cause)))?;
    tracing::info!("{}", Escaped(&command));
    let (start, mut meter, mut curves) = (Instant::now(), ProgressMeter::new(), Curves::default());
    let mut diagrams = Vec::new();
    let bytes = runtime::workers(arguments.jobs)?.install(|| {
        let mut report = |progress| {
            meter.show(&progress);
            curves.add(progress);
        };
        let (seed, report, diagrams) = (Seed::new(*seed), &mut report, &mut diagrams);
        let checkpoints = checkpoint.as_mut().map(|file| file as _);
        job(&mut TrainContext { seed, command: &command, report, diagrams, checkpoints })
    });
    meter.bar.finish_and_clear();
    let chart = curves.svg(&command, &diagrams);
    model_file.write(&bytes).and(plot_file.write(chart.as_bytes())).map_err(Failure::Job)?;
    checkpoint.into_iter().for_each(CheckpointFile::remove);

    let (out, plot, seconds) = (out.display(), plot.display(), start.elapsed().as_secs_f64());
    if arguments.json {
        let held_out: serde_json::Map<_, _> =
            curves.last().map(|(metric, value)| (metric.key.into(), value.into())).collect();
        return output::print_line(escaped_json(&json!({
            "game": game.name(), "model": in_full, "seed": seed, "seconds": seconds,
            "out": out.to_string(), "plot": plot.to_string(), "bytes": bytes.len(),
            "held_out": held_out,
        })));
    }
    let summary = curves.summary();
    output::print_line(format_args!("On held-out data, after {seconds:.1} s:\n{summary}"))?;
    let shown = if diagrams.is_empty() { "learning curve" } else { "charts" };
    output::print_line(Escaped(format_args!("The model is in {out}, and its {shown} in {plot}.")))
}

/// The files among the values of `NAME:key=value,...`.
fn named_files(spec: &str) -> impl Iterator<Item = &Path> {
    let values = spec.split(',').filter_map(|pair| Some(Path::new(pair.split_once('=')?.1)));
    values.filter(|path| path.is_file())
}

/// Checks that a file is a model of this kind, and holds no more than its training gave it.
fn check_trained(path: &Path, kind: &str, game: &dyn GameInfo) -> Result<(), String> {
    let bytes = model::read_of_kind(path, kind).ok_or_else(|| saving::describe(path))?;
    match game.tools().has_learned.is_some_and(|has_learned| has_learned(&bytes)) {
        true => Err("what a strategy has learned in play".to_owned()),
        false => Ok(()),
    }
}

/// A bar in a terminal, and elsewhere lines in the log.
struct ProgressMeter {
    bar: ProgressBar,
    logged: Instant,
    readings: String,
}

impl ProgressMeter {
    fn new() -> Self {
        let bar = progress::bar(1, "{wide_bar} {pos}/{len} {prefix}, {eta} left\n{wide_msg}");
        Self { bar, logged: Instant::now(), readings: String::new() }
    }

    fn show(&mut self, &TrainingProgress { counting, done, due, ref readings }: &TrainingProgress) {
        if !readings.is_empty() {
            let readings =
                readings.iter().map(|(metric, value)| format!("{} {value:.3}", metric.key));
            self.readings = join(readings, ", ");
        }
        self.bar.set_length(due);
        self.bar.set_position(done);
        self.bar.set_prefix(counting);
        self.bar.set_message(self.readings.clone());
        if self.bar.is_hidden() && (done == due || self.logged.elapsed() >= LOG_INTERVAL) {
            self.logged = Instant::now();
            tracing::info!("{done} of {due} {counting}: {}", self.readings);
        }
    }
}
