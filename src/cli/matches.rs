//! `match`: headless evaluation.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, anyhow};
use ggzbot_core::rules::RuleMap;
use ggzbot_formats::text::Escaped;
use ggzbot_formats::text_file;

use super::progress::ProgressMeter;
use super::report::Outputs;
use super::{Failure, runtime, saving};
pub(super) use crate::arena::read_move_time as move_time;
use crate::arena::{MatchError, Report, Tournament};
use crate::catalog::Catalog;
use crate::match_file::{ReadError, Shard};
use crate::matchup::conditions::OnFault;

const LARGEST_FILE: usize = 1 << 20;
/// How many panics of strategies are printed. All are counted.
const PANICS_SHOWN: usize = 3;

const EXAMPLES: &str = "Examples:
  ggzbot match spades static static:nil=false --games 100000 --seed 1
  ggzbot match othello alphabeta:depth=4 alphabeta:depth=3 --sprt
  ggzbot match othello best alphabeta random --out match.jsonl --html match.html
  ggzbot match skat new=search:level=8 old=rules random --gauntlet
  ggzbot match skat search rules --sweep level=2,4,6
  ggzbot match tournament.toml --games 2000";

/// Play strategies against each other, with no server
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The game, such as spades or othello, or a tournament file that ends in .toml
    game: String,
    /// Two strategies, or more for a round robin; `ggzbot strategies` lists them
    #[arg(value_name = "[NAME=]STRATEGY")]
    strategies: Vec<String>,
    /// Play the first strategy against each of the others, and those not against each other
    #[arg(long)]
    gauntlet: bool,
    /// Try these values for an option of the first strategy, each against the other strategies
    #[arg(long, value_name = "KEY=V,...", value_parser = rule)]
    sweep: Vec<(String, String)>,
    /// Games in all, rounded up to whole rounds; more than --out holds extend its match
    /// [default: 1000; with --sprt at most 1000000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Decides every deal and random choice [default: chosen and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Changes to the table's rules
    #[arg(long, value_name = "K=V,...", value_delimiter = ',', value_parser = rule)]
    rules: Vec<(String, String)>,
    /// The deadline for a move, such as 100ms
    #[arg(long, value_name = "TIME", value_parser = move_time)]
    move_time: Option<Duration>,
    /// What follows when a strategy fails, is late or chooses an illegal action [default: stop]
    #[arg(long, value_name = "WHAT")]
    on_fault: Option<OnFault>,
    /// Threads; with --move-time no more than there are processors [default: one for each]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// Keep every game in this file; the same command resumes it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Play part I of N, or this task's part of a Slurm job array
    #[arg(long, value_name = "I/N|slurm", value_parser = shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    test: TestArguments,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sequential test")]
struct TestArguments {
    /// Stop as soon as it is settled whether the first strategy is stronger
    #[arg(long)]
    sprt: bool,
    /// The win rates that count as not stronger and as stronger; in Skat and Doppelkopf, the leads
    /// in points [default: 0.5,0.55; Skat 0,4; Doppelkopf 0,0.2]
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = bounds)]
    sprt_bounds: Option<(f64, f64)>,
    /// The chance of finding it stronger when it stands at LOW [default: 0.05]
    #[arg(long, value_name = "P")]
    alpha: Option<f64>,
    /// The chance of missing it when it stands at HIGH [default: 0.05]
    #[arg(long, value_name = "P")]
    beta: Option<f64>,
}

pub(super) fn rule_map(pairs: &[(String, String)]) -> RuleMap {
    pairs.iter().map(|(key, value)| (key.clone(), value.as_str().into())).collect()
}

pub(super) fn rule(text: &str) -> Result<(String, String), &'static str> {
    let advice = "expected key=value, such as max_hands=1; a list takes +, as in owes_solo=0+2";
    let (key, value) = text.split_once('=').ok_or(advice)?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

fn shard(text: &str) -> Result<Shard, String> {
    let of_slurm = || Shard::of_slurm(|name| std::env::var(name).ok());
    let shard = if text == "slurm" { of_slurm() } else { text.parse() };
    shard.map_err(|error| error.to_string())
}

fn bounds(text: &str) -> Result<(f64, f64), &'static str> {
    let rates = text.split_once(',').map(|(low, high)| (low.trim().parse(), high.trim().parse()));
    match rates {
        Some((Ok(low), Ok(high))) => Ok((low, high)),
        _ => Err("expected two win rates such as 0.5,0.52, or two leads such as 0,4"),
    }
}

fn read_tournament(path: &Path) -> anyhow::Result<Tournament> {
    let name = Escaped(path.display());
    let text =
        text_file::read(path, LARGEST_FILE).with_context(|| format!("cannot read {name}"))?;
    let tournament: Tournament = toml::from_str(&text).map_err(|error| {
        let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
        anyhow!("{name}: line {}: {}", before.split('\n').count(), Escaped(error.message()))
    })?;
    anyhow::ensure!(!tournament.game.is_empty(), "{name}: it names no `game`");
    Ok(tournament)
}

impl Arguments {
    fn file(&self) -> Option<&Path> {
        let is_toml =
            |path: &&Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
        Some(Path::new(&self.game)).filter(is_toml)
    }

    /// The options go before what a file says.
    fn tournament(&self) -> Result<Tournament, Failure> {
        let plain = || Ok(Tournament::new(&self.game, [""; 0]));
        let mut own = self.file().map_or_else(plain, read_tournament).map_err(Failure::Call)?;
        let values = |list: &str| list.split(',').map(|value| value.trim().into()).collect();
        own.players.extend(self.strategies.iter().cloned());
        own.sweep.extend(self.sweep.iter().map(|(key, list)| (key.clone(), values(list))));
        own.rules.extend(rule_map(&self.rules));
        own.gauntlet |= self.gauntlet;
        own.games = self.games.or(own.games);
        own.seed = self.seed.or(own.seed);
        own.move_time = self.move_time.or(own.move_time);
        own.on_fault = self.on_fault.unwrap_or(own.on_fault);
        own.jobs = self.jobs.and_then(NonZero::new).or(own.jobs);
        own.out = self.out.clone().or(own.out);
        own.shard = self.shard;
        own.sprt |= self.test.sprt;
        own.sprt_bounds = self.test.sprt_bounds.or(own.sprt_bounds);
        own.alpha = self.test.alpha.or(own.alpha);
        own.beta = self.test.beta.or(own.beta);
        Ok(own)
    }

    fn check_files<'a>(
        &'a self,
        out: Option<&Path>,
        players: impl Iterator<Item = &'a Path>,
    ) -> Result<(), Failure> {
        let file = self.file().map(|path| ("the tournament", path));
        let inputs: Vec<_> = players.map(|path| ("a strategy's file", path)).chain(file).collect();
        saving::check_apart(Some("--out").zip(out).as_slice(), &inputs).map_err(Failure::Call)?;
        self.outputs.check(&[Some("recorded games").zip(out).as_slice(), &inputs].concat())
    }
}

/// Why a match is not complete, and how to go on.
fn advice(tournament: &Tournament, report: &Report) -> anyhow::Error {
    let resuming = match tournament.out {
        Some(_) => "run the same command to resume",
        None => "with --out, a match can be resumed",
    };
    let Some(fault) = &report.fault else { return anyhow!("interrupted; {resuming}") };
    let other = match (fault.is_hung, tournament.move_time) {
        (false, _) => "; --on-fault random plays on, with a random move for each fault",
        (true, None) => "; --move-time gives a strategy that needs so long a deadline",
        (true, Some(_)) => "",
    };
    anyhow!("{fault}\nThe match stops at this fault; {resuming}{other}")
}

fn failure(tournament: &Tournament, error: MatchError) -> Failure {
    let file = Escaped(tournament.out.as_deref().unwrap_or("".as_ref()).display());
    match error {
        MatchError::Game { .. } | MatchError::Thread(_) | MatchError::Edited(_) => {
            Failure::job(error)
        }
        MatchError::Write(_) => Failure::Job(anyhow!(
            "{file}: {error}; what it holds is kept, and the same command resumes"
        )),
        MatchError::Read(ReadError::Damaged { .. }) => Failure::Job(anyhow!("{file}: {error}")),
        _ => Failure::Call(anyhow!("{file}: {error}")),
    }
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let tournament = arguments.tournament()?;
    let game = catalog.match_game(&tournament.game)?;
    let is_strategy = |word: &&str| game.lineup(&[word.to_string()], &RuleMap::new()).is_ok();
    if let Some(word) = arguments.outputs.csv_word().filter(is_strategy) {
        let problem = anyhow!("`{word}` is taken for the file of --csv; put --csv last");
        return Err(Failure::Call(problem));
    }
    let prepared = tournament.prepare(catalog).map_err(Failure::call)?;
    arguments.check_files(tournament.out.as_deref(), prepared.files())?;
    let opened = prepared.open().map_err(|error| failure(&tournament, error))?;
    if tournament.seed.is_none() {
        tracing::info!("the seed is {0}; --seed {0} repeats this match", opened.settings().seed);
    }
    let start = opened.progress();
    if opened.is_finished() && start.games > 0 {
        tracing::info!("the file holds all {} games of this match, so none is played", start.games);
    } else if start.games > 0 {
        tracing::info!("resuming after {} games", start.games);
    }
    let run = prepared.run(runtime::stop_on_signals()?);
    limit_panic_messages();
    let mut meter = ProgressMeter::new(&start, opened.settings().strategies[0].label());
    let played = opened.play(run, |progress| meter.show(&progress));
    drop(meter);
    let report = played.map_err(|error| failure(&tournament, error))?;
    arguments.outputs.write(&report)?;
    if report.complete { Ok(()) } else { Err(Failure::Job(advice(&tournament, &report))) }
}

fn limit_panic_messages() {
    let (usual, count) = (std::panic::take_hook(), AtomicUsize::new(0));
    std::panic::set_hook(Box::new(move |panic| {
        if count.fetch_add(1, Ordering::Relaxed) < PANICS_SHOWN {
            usual(panic);
        }
    }));
}
