//! `review`: where the players of recorded games lost their points.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow};
use ggzbot_formats::text::Escaped;
use ggzbot_formats::text_file;
use rayon::prelude::*;

use super::progress;
use super::saving::{self, OutputFile};
use super::{Failure, output, runtime};
use crate::catalog::Catalog;
use crate::judging::{AnyJudge, Grade, JudgeError};
use crate::replay::{ReplayError, Selection};
use crate::review::{self, Collection, Review};

const EXAMPLES: &str = "Examples:
  ggzbot review match.jsonl
  ggzbot review games.pgn --game 3 --html review.html
  ggzbot review skat-1.jsonl --game 1 --decision 17 > position.txt
  ggzbot review match.jsonl --positions suite";

/// Show what each decision in recorded games cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Any files that `replay` reads; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Review only the game with this number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// A capture's connection, such as ada/game [default: the first with a game]
    #[arg(long, value_name = "CONN")]
    viewpoint: Option<String>,
    /// The strategy that judges
    #[arg(long, value_name = "S", default_value = "best")]
    strategy: String,
    #[command(flatten)]
    effort: Effort,
    /// Write a page on which to step through the games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write each mistake and blunder into this folder, as a position for `analyse`
    #[arg(long, value_name = "FOLDER")]
    positions: Option<PathBuf>,
    /// Print only this decision of a game, as a position for `analyse`
    #[arg(long, value_name = "N", conflicts_with_all = ["html", "positions", "json"])]
    decision: Option<usize>,
    /// Let --html and --positions replace other files
    #[arg(long)]
    force: bool,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct Effort {
    /// A multiple of the usual work, from 0.01 to 100
    #[arg(long, value_name = "X", default_value = "1", value_parser = work)]
    pub work: f64,
    /// Threads [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,
}

fn work(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|work| (0.01..=100.0).contains(work))
        .ok_or("expected a number from 0.01 to 100")
}

/// A page has hands and may have private chat.
pub(super) fn page_file(path: &Path, force: impl Into<saving::Force>) -> OutputFile<'_> {
    OutputFile::new(path, force).private().replacing(Box::new(|path| {
        let head =
            text_file::open(path).and_then(|file| text_file::read_bytes(file.take(400), 400));
        let is_ours = head.is_ok_and(|head| review::is_page(&String::from_utf8_lossy(&head)));
        is_ours.then_some(()).ok_or_else(|| saving::describe(path))
    }))
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let is_for_one =
        arguments.html.is_some() || arguments.positions.is_some() || arguments.decision.is_some();
    if is_for_one && arguments.files.len() > 1 {
        return Err(Failure::Call(anyhow!(
            "--html, --positions and --decision take one file at a time"
        )));
    }
    if let Some(path) = &arguments.html {
        saving::check_apart(&[("--html", path)], &[("the games", &arguments.files[0])])
            .and_then(|()| page_file(path, arguments.force).check())
            .map_err(Failure::Call)?;
    }
    if let Some(folder) = &arguments.positions {
        let made = std::fs::create_dir_all(folder);
        made.with_context(|| format!("cannot make the folder {}", Escaped(folder.display())))
            .map_err(Failure::Call)?;
    }
    let (workers, stop) = (runtime::workers(arguments.effort.jobs)?, runtime::stop_on_signals()?);
    let mut status = 0;
    for (place, path) in arguments.files.iter().enumerate() {
        if place > 0 && !arguments.json {
            output::print_line("")?;
        }
        if let Err(failure) = workers.install(|| review_file(path, arguments, catalog, &stop)) {
            status = status.max(output::print_failure(path, failure));
        }
        if stop.load(Ordering::Relaxed) {
            return Err(Failure::Job(anyhow!(
                "stopped early, so the review has only the choices judged by then"
            )));
        }
    }
    if status == 0 { Ok(()) } else { Err(Failure::Shown(status)) }
}

fn review_file(
    path: &Path,
    arguments: &Arguments,
    catalog: &Catalog,
    stop: &AtomicBool,
) -> Result<(), Failure> {
    let (viewpoint, game) = (arguments.viewpoint.as_deref(), arguments.game);
    let source = text_file::open(path).map_err(ReplayError::Unreadable)?;
    let collection =
        review::collect(source, catalog, Selection { viewpoint, game, ..Selection::default() })?;
    let (file, errors) = (path.display().to_string(), collection.remarks.errors.len());
    collection.remarks.brief_errors().for_each(|error| {
        output::print_error(format_args!("{}: {error}", Escaped(&file)));
    });
    let name = collection.game();
    let name = name.ok_or_else(|| Failure::Job(anyhow!("it holds no game to review")))?;
    let judge = catalog.review_game(name)?.judge(&arguments.strategy, arguments.effort.work)?;
    if let Some(number) = arguments.decision {
        let [game] = &collection.games[..] else {
            return Err(Failure::Call(anyhow!("it has several games, so --decision needs --game")));
        };
        return output::print_line(
            judge.write_position(game, number).map_err(Failure::call)?.trim_end(),
        );
    }

    let review = judge_with_progress(file, collection, judge, stop)?;
    output::print_line(if arguments.json { review.json() } else { review::summary(&review) })?;
    if let Some(path) = &arguments.html {
        let page = review::page(&review).map_err(Failure::job)?;
        page_file(path, arguments.force).write(page.as_bytes()).map_err(Failure::Job)?;
    }
    if let Some(folder) = &arguments.positions {
        write_positions(&review, folder, arguments.force).map_err(Failure::Job)?;
    }
    if errors == 0 { Ok(()) } else { Err(Failure::Shown(1)) }
}

fn judge_with_progress(
    file: String,
    collection: Collection,
    judge: Arc<dyn AnyJudge>,
    stop: &AtomicBool,
) -> Result<Review, Failure> {
    let choices: usize = collection.games.par_iter().map(|game| judge.count_choices(game)).sum();
    let meter = progress::Counter::new(choices as u64, "turns are judged");
    Review::of(file, collection, judge, &|| meter.step(), stop).map_err(Failure::job)
}

fn write_positions(review: &Review, folder: &Path, force: bool) -> anyhow::Result<()> {
    let stem = Path::new(&review.file).file_stem().unwrap_or_default().to_string_lossy();
    let stem = if text_file::is_dash(Path::new(&review.file)) { "input" } else { &stem };
    let mistakes = review.games.iter().flat_map(|(game, decisions)| {
        let graded = decisions.iter().filter(|decision| decision.grade >= Some(Grade::Mistake));
        graded.map(move |decision| (game, decision.decision))
    });
    let written = mistakes.par_bridge().map(|(game, number)| {
        let text = match review.judge.write_position(game, number) {
            Err(unseen @ JudgeError::Unseen(_)) => {
                tracing::warn!("game {}: {unseen}", game.number);
                return Ok(0);
            }
            text => text?,
        };
        let path = folder.join(format!("{stem}-{}-{number}.txt", game.number));
        // A position that is there may have been corrected by hand.
        if text_file::read(&path, text.len()).ok().as_ref() != Some(&text) {
            OutputFile::new(&path, force).private().write(text.as_bytes())?;
        }
        Ok(1)
    });
    let count: usize = written.sum::<anyhow::Result<_>>()?;
    tracing::info!("{count} positions are in {}", Escaped(folder.display()));
    Ok(())
}
