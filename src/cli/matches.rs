//! `match`: headless evaluation.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::anyhow;
use ggzbot_core::rules::RuleMap;
use ggzbot_formats::text::Escaped;

use super::progress::ProgressMeter;
use super::report::Outputs;
use super::{Failure, runtime, saving};
use crate::arena::{Match, MatchError, Report, Run};
use crate::catalog::{Catalog, Lineup, MatchGame};
use crate::external::Sources;
use crate::match_file::{Measure, ReadError, Schedule, Settings, Shard, Sprt};
use crate::matchup::conditions::OnFault;
use crate::matchup::play::Matchup;
use crate::runtime::pool::processors;

const DEFAULT_GAMES: u64 = 1000;
const DEFAULT_GAMES_WITH_SPRT: u64 = 1_000_000;
const DEFAULT_WIN_RATES: (f64, f64) = (0.5, 0.55);
/// Two bounds in this range are win rates, and were not meant as leads.
const LIKELY_WIN_RATES: RangeInclusive<f64> = 0.4..=0.7;
/// How many panics of strategies are printed. All are counted.
const PANICS_SHOWN: usize = 3;

const EXAMPLES: &str = "Examples:
  ggzbot match spades static static:nil=false --games 100000 --seed 1
  ggzbot match othello alphabeta:depth=4 alphabeta:depth=3 --sprt
  ggzbot match othello best alphabeta random --out match.jsonl --html match.html";

/// Play strategies against each other, with no server
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The game, such as spades or othello
    game: String,
    /// Two strategies, or more for a round robin; `ggzbot strategies` lists them
    #[arg(value_name = "STRATEGY", required = true, num_args = 2..)]
    strategies: Vec<String>,
    /// Games in all, rounded up to whole rounds [default: 1000; with --sprt at most 1000000]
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
    /// What follows when a strategy fails, is late or chooses an illegal action
    #[arg(long, value_name = "WHAT", default_value = "stop")]
    on_fault: OnFault,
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
    #[arg(long, value_name = "LOW,HIGH", requires = "sprt", allow_hyphen_values = true, value_parser = bounds)]
    sprt_bounds: Option<(f64, f64)>,
    /// The chance of finding it stronger when it stands at LOW
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// The chance of missing it when it stands at HIGH
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt")]
    beta: f64,
}

impl TestArguments {
    fn test(&self, measure: Measure, clear_lead: f64) -> Result<Option<Sprt>, Failure> {
        let (low, high) = match (measure, self.sprt_bounds) {
            (Measure::Points, Some((low, high)))
                if [low, high].iter().all(|bound| LIKELY_WIN_RATES.contains(bound)) =>
            {
                return Err(Failure::Call(anyhow!(
                    "this game is judged by points, so --sprt-bounds takes two leads, such as \
                     0,{clear_lead}; {low},{high} look like win rates"
                )));
            }
            (_, Some(bounds)) => bounds,
            (Measure::WinRate, None) => DEFAULT_WIN_RATES,
            (Measure::Points, None) => (0.0, clear_lead),
        };
        Ok(self.sprt.then_some(Sprt { measure, low, high, alpha: self.alpha, beta: self.beta }))
    }
}

pub(super) fn rule_map(pairs: &[(String, String)]) -> RuleMap {
    pairs.iter().map(|(key, value)| (key.clone(), value.as_str().into())).collect()
}

pub(super) fn rule(text: &str) -> Result<(String, String), &'static str> {
    let advice = "expected key=value, such as max_hands=1; a list takes +, as in owes_solo=0+2";
    let (key, value) = text.split_once('=').ok_or(advice)?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

pub(super) fn move_time(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text).ok();
    let time = time.filter(|time| !time.is_zero() && time.as_secs() <= 86_400);
    time.ok_or("expected a time of up to a day, with its unit, such as 100ms or 2s")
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

impl Arguments {
    fn settings(&self, game: &str, lineup: &Lineup) -> Result<Settings, Failure> {
        let sprt = self.test.sprt;
        // A seed that is small enough to type, and for any reader of JSON to hold exactly.
        let seed = self.seed.unwrap_or_else(|| rand::random_range(0..1_000_000_000));
        let games =
            self.games.unwrap_or(if sprt { DEFAULT_GAMES_WITH_SPRT } else { DEFAULT_GAMES });
        let mut settings = Settings {
            move_time_ms: self.move_time.map(|time| time.as_nanos() as f64 / 1e6),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            ..Settings::new(game, lineup, seed, games)
        };
        settings.sprt = self.test.test(settings.measure(), lineup.clear_lead)?;
        settings.check().map_err(|problem| Failure::Call(anyhow!(problem)))?;
        if settings.shard != Shard::WHOLE && self.seed.is_none() {
            return Err(Failure::Call(anyhow!(
                "--shard needs --seed, so that all shards play one match"
            )));
        }
        settings.games = Schedule::new(&settings).games_in_all();
        Ok(settings)
    }

    fn open(
        &self,
        settings: Settings,
        game: &dyn MatchGame,
        matchup: &dyn Matchup,
    ) -> Result<Match, MatchError> {
        let Some(path) = &self.out else { return Ok(Match::unrecorded(settings)) };
        Match::recorded(settings, path, matchup, |stored, asked| {
            asked.seed = self.seed.unwrap_or(stored.seed);
            // Figures that were added since the file was made are left out, and new options and
            // rules get their defaults.
            asked.figures.truncate(stored.figures.len());
            let strategies: Vec<_> =
                stored.strategies.iter().map(|entrant| entrant.in_full.clone()).collect();
            if let Ok(today) = game.lineup(&strategies, &stored.rules) {
                stored.rules = today.rules;
                for (stored, today) in stored.strategies.iter_mut().zip(today.entrants) {
                    stored.in_full = today.in_full;
                }
            }
        })
    }

    fn check_files(&self, lineup: &Lineup, sources: &Sources) -> Result<(), Failure> {
        let models = lineup.files.iter().map(PathBuf::as_path);
        let inputs: Vec<_> =
            models.chain(sources.paths()).map(|path| ("a strategy's file", path)).collect();
        let out = self.out.as_deref();
        saving::check_apart(Some("--out").zip(out).as_slice(), &inputs).map_err(Failure::Call)?;
        self.outputs.check(&[Some("recorded games").zip(out).as_slice(), &inputs].concat())
    }

    /// Games that wait for a processor would lose their time to each other.
    fn jobs(&self) -> usize {
        let (asked, most) = (self.jobs.map_or_else(processors, usize::from), processors());
        if self.move_time.is_some() && asked > most {
            tracing::info!("with --move-time, {most} games run at once: one for each processor");
            return most;
        }
        asked
    }

    /// Why a match is not complete, and how to go on.
    fn advice(&self, report: &Report) -> anyhow::Error {
        let resuming = match self.out {
            Some(_) => "run the same command to resume",
            None => "with --out, a match can be resumed",
        };
        let Some(fault) = &report.fault else { return anyhow!("interrupted; {resuming}") };
        let other = match (fault.is_hung, self.move_time) {
            (false, _) => "; --on-fault random plays on, with a random move for each fault",
            (true, None) => "; --move-time gives a strategy that needs so long a deadline",
            (true, Some(_)) => "",
        };
        anyhow!("{fault}\nThe match stops at this fault; {resuming}{other}")
    }

    fn failure(&self, error: MatchError) -> Failure {
        let file = Escaped(self.out.as_deref().unwrap_or("".as_ref()).display());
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
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let game = catalog.match_game(&arguments.game)?;
    let rules = rule_map(&arguments.rules);
    let lineup = game.lineup(&arguments.strategies, &rules)?;
    let mut settings = arguments.settings(game.name(), &lineup)?;
    let is_strategy = |word: &&str| game.lineup(&[word.to_string()], &rules).is_ok();
    if let Some(word) = arguments.outputs.csv_word().filter(is_strategy) {
        let problem = anyhow!("`{word}` is taken for the file of --csv; put --csv last");
        return Err(Failure::Call(problem));
    }
    let (matchup, started) = (lineup.matchup.clone(), SystemTime::now());
    matchup.check_start()?;
    let outside = lineup.entrants.iter().filter(|entrant| entrant.is_outside);
    let outside: Vec<_> = outside.map(|entrant| entrant.in_full.as_str()).collect();
    let sources = Sources::of(&outside, started);
    arguments.check_files(&lineup, &sources)?;
    if arguments.out.is_some() {
        settings.code = sources.checksums(lineup.is_shipped).map_err(Failure::call)?;
    }
    let opened = arguments.open(settings, game, matchup.as_ref());
    let opened = opened.map_err(|error| arguments.failure(error))?;
    if arguments.seed.is_none() {
        tracing::info!("the seed is {0}; --seed {0} repeats this match", opened.settings().seed);
    }
    let start = opened.progress();
    if opened.is_finished() && start.games > 0 {
        tracing::info!("the file holds all {} games of this match, so none is played", start.games);
    } else if start.games > 0 {
        tracing::info!("resuming after {} games", start.games);
    }
    let (jobs, stop) = (arguments.jobs(), runtime::stop_on_signals()?);
    limit_panic_messages();
    let mut meter = ProgressMeter::new(&start, &arguments.strategies[0]);
    let run = Run { matchup, sources: sources.into(), jobs, on_fault: arguments.on_fault, stop };
    let played = opened.play(run, |progress| meter.show(&progress));
    drop(meter);
    let report = played.map_err(|error| arguments.failure(error))?;
    arguments.outputs.write(&report)?;
    if report.complete { Ok(()) } else { Err(Failure::Job(arguments.advice(&report))) }
}

fn limit_panic_messages() {
    let (usual, count) = (std::panic::take_hook(), AtomicUsize::new(0));
    std::panic::set_hook(Box::new(move |panic| {
        if count.fetch_add(1, Ordering::Relaxed) < PANICS_SHOWN {
            usual(panic);
        }
    }));
}
