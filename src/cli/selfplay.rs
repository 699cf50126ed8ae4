//! `selfplay`: new games as training data.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use anyhow::anyhow;
use ggzbot_core::Seed;
use rayon::prelude::*;

use super::export::{CANNOT_WRITE, Target};
use super::failure::JobContext;
use super::matches::{rule, rule_map};
use super::{Failure, progress, runtime};
use crate::catalog::Catalog;
use crate::dataset::{DatasetWriter, SelfPlay};
use crate::external::Sources;
use crate::match_file::fresh_seed;

/// So many games for each thread are played before they are written.
const GAMES_A_THREAD: usize = 32;

const EXAMPLES: &str = "Examples:
  ggzbot selfplay skat search:level=8 --games 10000 --out skat.parquet
  ggzbot selfplay spades best net --rules max_hands=1 --games 500 --seed 1 --out spades.parquet";

/// Play each deal once, and write the decisions as training data, in Parquet
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The game, such as skat
    game: String,
    /// The strategy of every seat, or two that take the seats in turn
    #[arg(value_name = "STRATEGY", num_args = 1..=2, default_value = "best")]
    strategies: Vec<String>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Decides every deal and random choice [default: chosen and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Changes to the table's rules
    #[arg(long, value_name = "K=V,...", value_delimiter = ',', value_parser = rule)]
    rules: Vec<(String, String)>,
    /// Threads [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    #[command(flatten)]
    target: Target,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let Arguments { game: name, strategies, target, .. } = arguments;
    let lineup = catalog.match_game(name)?.lineup(strategies, &rule_map(&arguments.rules))?;
    let rerunner = catalog.replay_game(name)?.rerunner(&lineup.rules, None)?;
    let tabulator = catalog.dataset_game(name)?.tabulator()?;
    let started = SystemTime::now();
    lineup.matchup.check_start()?;
    let sources = Sources::of(lineup.entrants.iter().map(|own| own.in_full.as_str()), started);
    let inputs = lineup.files.iter().map(PathBuf::as_path).chain(sources.paths());
    let file = target.open(&inputs.map(|path| ("a strategy's file", path)).collect::<Vec<_>>())?;
    let seed = arguments.seed.unwrap_or_else(fresh_seed);
    if arguments.seed.is_none() {
        tracing::info!("the seed is {seed}; --seed {seed} repeats these games");
    }

    let (workers, stop) = (runtime::workers(arguments.jobs)?, runtime::stop_on_signals()?);
    let (matchup, rerunner, seatings) =
        (lineup.matchup.as_ref(), rerunner.as_ref(), lineup.seatings);
    let play =
        SelfPlay { matchup, rerunner, strategies, seatings, seed: Seed::new(seed), stop: &stop };
    let mut replacement = file.begin().map_err(Failure::Call)?;
    let mut writer =
        DatasetWriter::new(replacement.file(), tabulator.legend()).or_fail(CANNOT_WRITE)?;
    let (meter, source) =
        (progress::Counter::new(arguments.games, "games are played"), format!("seed {seed}"));
    let rows_of = |number| {
        let game = play.game(number).inspect(|_| meter.step());
        game.map(|game| tabulator.rows(&game?)).transpose()
    };
    let (mut done, mut fault) = (0, None);
    while done < arguments.games && fault.is_none() && !stop.load(Ordering::Relaxed) {
        let batch = (GAMES_A_THREAD * workers.current_num_threads()) as u64;
        let numbers = done + 1..=arguments.games.min(done + batch);
        let mut games: Vec<_> = workers
            .install(|| numbers.par_bridge().map(|number| (number, rows_of(number))).collect());
        games.sort_by_key(|&(number, _)| number);
        for game in games.into_iter().map_while(|(_, game)| game) {
            let Ok(rows) = game.map_err(|error| fault = Some(error)) else { break };
            writer.add(&source, rows).or_fail(CANNOT_WRITE)?;
            done += 1;
        }
    }
    drop(meter);
    if done > 0 {
        let rows = writer.finish().or_fail(CANNOT_WRITE)?;
        file.commit(replacement).map_err(Failure::Job)?;
        target.announce(rows, done)?;
    }
    match fault {
        Some(fault) => Err(Failure::job(fault)),
        None if done < arguments.games => {
            Err(Failure::Job(anyhow!("interrupted after {done} games")))
        }
        None => Ok(()),
    }
}
