//! `analyse`: the value of each action in a position, or a folder of positions as a test.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use ggzbot_core::analysis::Patience;
use ggzbot_core::numbered_seat;
use ggzbot_core::presentation::{counted, fields};
use ggzbot_formats::text::{Escaped, escaped_json};
use ggzbot_formats::text_file;
use serde::Serialize;

use super::review::Effort;
use super::{Failure, output, runtime};
use crate::catalog::Catalog;
use crate::external::check_program;
use crate::judging::{AnyJudge, Terms, Trial, TypedPosition, Valuation};
use crate::replay::Selection;
use crate::review;

const LARGEST_RECORD: usize = 64 << 20;
const LARGEST_POSITION: usize = 64 << 10;

const EXAMPLES: &str = "A position of Skat:
  seat: forehand
  hand: JC JH AC TC 9C 8C AS TH 7H KD
  bids: 18 pass pass grand_hand

Examples:
  ggzbot analyse skat position.txt
  ggzbot analyse othello unfinished.pgn
  ggzbot analyse skat suite/ --strategy 'exec:python3 bot.py'";

/// Value each action in a position, or test a strategy on a folder of positions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, visible_alias = "analyze")]
pub(super) struct Arguments {
    /// The game, such as skat
    #[arg(value_name = "GAME")]
    name: String,
    /// A typed position, a record that stops in mid-game, or a folder of positions that name their
    /// `best` actions; - is standard input
    file: PathBuf,
    /// The strategy that values the actions, or that is asked for its choice
    #[arg(long, value_name = "S", default_value = "best")]
    strategy: String,
    /// In a record, the game with this number [default: the last]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// In a record, the seat that is to choose, if several may
    #[arg(long, value_name = "N")]
    seat: Option<String>,
    /// Find exact values however long it takes, as in Doppelkopf before the last nine tricks
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    effort: Effort,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    check_program(&arguments.strategy).map_err(Failure::call)?;
    let game = catalog.review_game(&arguments.name)?;
    let judge = game.judge_of_player(&arguments.strategy, arguments.effort.work)?;
    if arguments.file.is_dir() {
        return run_suite(arguments, &*judge);
    }
    let in_file =
        |error: anyhow::Error| error.context(Escaped(arguments.file.display()).to_string());
    let analysed =
        runtime::workers(arguments.effort.jobs)?.install(|| analyse(arguments, &*judge, catalog));
    analysed.map_err(|failure| match failure {
        Failure::Job(error) => Failure::Job(in_file(error)),
        Failure::Call(error) => Failure::Call(in_file(error)),
        shown => shown,
    })
}

fn read_position(
    arguments: &Arguments,
    judge: &dyn AnyJudge,
    catalog: &Catalog,
) -> Result<TypedPosition, Failure> {
    let bytes = text_file::open(&arguments.file)
        .and_then(|file| text_file::read_bytes(file, LARGEST_RECORD));
    let bytes = bytes.context("cannot read it").map_err(Failure::Call)?;
    let text =
        (bytes.len() <= LARGEST_POSITION).then(|| text_file::decode(bytes.clone()).ok()).flatten();
    if let Some(position) = text.and_then(|text| judge.read_position(&text)) {
        if arguments.seat.is_some() || arguments.game.is_some() {
            return Err(Failure::Call(anyhow!(
                "--seat and --game are for records; a position has `seat:`"
            )));
        }
        return position.map_err(Failure::job);
    }
    let (terms, selection) =
        (judge.terms(), Selection { game: arguments.game, ..Selection::default() });
    let collection =
        review::collect(Cursor::new(bytes), catalog, selection).map_err(
            |error| {
                match Failure::from(error) {
            Failure::Job(error) => Failure::Job(error.context(
                "it is no position, since no line starts with `hand:` or `moves:`, and no record",
            )),
            other => other,
        }
            },
        )?;
    if let Some(error) = collection.remarks.errors.last() {
        return Err(Failure::Job(anyhow!("{error}")));
    }
    let seat = arguments.seat.as_deref().map(|seat| numbered_seat(seat, terms.seats)).transpose();
    let seat = seat.map_err(|problem| Failure::Call(anyhow!("--seat: {problem}")))?;
    let last = collection.games.last().ok_or_else(|| Failure::Job(anyhow!("it holds no game")))?;
    judge.last_position(last, seat).map_err(Failure::job)
}

fn analyse(arguments: &Arguments, judge: &dyn AnyJudge, catalog: &Catalog) -> Result<(), Failure> {
    #[derive(Serialize)]
    struct Answer<'a> {
        #[serde(flatten)]
        terms: &'a Terms,
        #[serde(flatten)]
        valuation: &'a Valuation,
        #[serde(skip_serializing_if = "Option::is_none")]
        choice: Option<&'a str>,
    }
    let (position, terms) = (read_position(arguments, judge, catalog)?, &judge.terms());
    let patience = if arguments.exact { Patience::Unlimited } else { Patience::Usual };
    let valuation = &judge.analyse(&position, patience).map_err(Failure::job)?;
    let trial = (terms.strategy != arguments.strategy).then(|| judge.try_player(&position, 1));
    let trial = trial.transpose().map_err(Failure::job)?;
    let choice = trial.as_ref().map(|trial| trial.choice.as_str());
    if arguments.json {
        return output::print_line(escaped_json(&Answer { terms, valuation, choice }));
    }
    output::print_line(review::valuation(terms, valuation))?;
    choice.map_or(Ok(()), |choice| {
        output::print_line(format!("{} chooses {choice}.", Escaped(&arguments.strategy)))
    })
}

/// `None` for a file that is no position, such as notes.
fn try_file(path: &Path, judge: &dyn AnyJudge, number: u64) -> anyhow::Result<Option<Trial>> {
    let text = text_file::read(path, LARGEST_POSITION).context("cannot read it")?;
    let Some(position) = judge.read_position(&text).transpose()? else { return Ok(None) };
    anyhow::ensure!(position.has_right_actions(), "it needs the right actions, as `best:`");
    Ok(Some(judge.try_player(&position, number)?))
}

fn run_suite(arguments: &Arguments, judge: &dyn AnyJudge) -> Result<(), Failure> {
    let folder = Escaped(arguments.file.display());
    let entries = std::fs::read_dir(&arguments.file)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.with_context(|| format!("cannot read {folder}")).map_err(Failure::Call)?;
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    paths.retain(|path| {
        path.is_file() && !name(path).starts_with('.') && !name(path).ends_with('~')
    });
    paths.sort();
    let (mut trials, mut errors) = (Vec::new(), Vec::new());
    for (number, path) in (1..).zip(&paths) {
        let file = name(path);
        match try_file(path, judge, number) {
            Ok(None) => tracing::warn!("{} is no position, and is left out", Escaped(&file)),
            Ok(Some(Trial { choice, best, is_right })) => {
                if !is_right && !arguments.json {
                    output::print_line(format!(
                        "{}: {choice}, where {} is right",
                        Escaped(&file),
                        best.join(" or ")
                    ))?;
                }
                trials.push(fields! { file: file, choice: choice, best: best, right: is_right });
            }
            Err(error) => {
                output::print_error(format_args!("{}: {error:#}", Escaped(path.display())));
                errors.push(fields! { file: file, cause: format!("{error:#}") });
            }
        }
    }
    let (all, strategy) = (trials.len() + errors.len(), &arguments.strategy);
    if all == 0 {
        return Err(Failure::Job(anyhow!("{folder} holds no position")));
    }
    let right = trials.iter().filter(|trial| trial.right).count();
    output::print_line(match arguments.json {
        true => escaped_json(&fields! {
            game: judge.terms().game, strategy: strategy, right: right, total: all, positions: trials, errors: errors,
        }),
        false => {
            format!("{} is right in {right} of {}.", Escaped(strategy), counted(all, "position"))
        }
    })?;
    if right == all { Ok(()) } else { Err(Failure::Shown(1)) }
}
