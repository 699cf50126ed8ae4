//! A match of two strategies, for a program that uses the library.

use std::num::NonZero;
use std::sync::Arc;

use ggzbot_core::rules::RuleMap;

use super::runner::{Match, Run};
use super::statistics::{Interval, SprtState};
use crate::catalog::{Catalog, CatalogError};
use crate::match_file::{Settings, Sprt};
use crate::matchup::conditions::OnFault;
use crate::runtime::pool::processors;

/// How [`compare`] plays its match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchOptions {
    /// The games in all, rounded up to whole rounds.
    pub games: u64,
    /// Decides every deal and random choice.
    pub seed: u64,
    /// Changes to the rules of a match, as `--rules` takes them.
    pub rules: RuleMap,
    /// A test that stops the match as soon as it is settled.
    pub sprt: Option<Sprt>,
    /// The number of threads, which does not change the result. `None` is one for each processor.
    pub jobs: Option<NonZero<usize>>,
}

impl MatchOptions {
    /// A match of fixed length under the game's usual rules.
    pub fn new(games: u64, seed: u64) -> Self {
        Self { games, seed, rules: RuleMap::new(), sprt: None, jobs: None }
    }
}

/// The result of a match, from the side of the first strategy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// How many games were played.
    pub games: u64,
    /// From 0 to 1. A draw counts half.
    pub win_rate: f64,
    /// The interval of the win rate.
    pub win_rate_ci: Option<Interval>,
    /// Its mean points for a seat and game, less those of the second strategy.
    pub lead: f64,
    /// The interval of the lead; `None` after a single round.
    pub lead_ci: Option<Interval>,
    /// Where the sequential test stands, if there is one.
    pub sprt: Option<SprtState>,
}

/// Why a match has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ComparisonError {
    /// The game, a strategy or a rule is wrong.
    #[error(transparent)]
    Catalog(#[from] CatalogError),
    /// No match can have these options.
    #[error("{0}")]
    Options(String),
    /// A strategy or the game has failed. The text says where.
    #[error("{0}")]
    Stopped(String),
}

/// Plays two strategies against each other, with the figures that `ggzbot match` would give.
pub fn compare(
    catalog: &Catalog,
    game: &str,
    strategies: [&str; 2],
    options: &MatchOptions,
) -> Result<Comparison, ComparisonError> {
    let game = catalog.match_game(game)?;
    let lineup = game.lineup(&strategies.map(str::to_owned), &options.rules)?;
    let mut settings = Settings::new(game.name(), &lineup, options.seed, options.games);
    settings.sprt = options.sprt;
    settings.check().map_err(ComparisonError::Options)?;
    let measure = settings.measure();
    if options.sprt.is_some_and(|test| test.measure != measure) {
        let problem = format!("a sequential test of {} needs `Measure::{measure:?}`", game.name());
        return Err(ComparisonError::Options(problem));
    }
    lineup.matchup.check_start().map_err(CatalogError::from)?;
    let run = Run {
        matchup: lineup.matchup,
        sources: Arc::default(),
        jobs: options.jobs.map_or_else(processors, NonZero::get),
        on_fault: OnFault::Stop,
        stop: Arc::default(),
    };
    let report = Match::unrecorded(settings).play(run, drop);
    let report = report.map_err(|error| ComparisonError::Stopped(error.to_string()))?;
    match (&report.fault, &report.pairs[..]) {
        (None, [pair]) if report.complete => Ok(Comparison {
            games: report.games,
            win_rate: pair.win_rate.unwrap_or_default(),
            win_rate_ci: pair.win_rate_ci,
            lead: pair.lead.unwrap_or_default(),
            lead_ci: pair.lead_ci,
            sprt: report.sprt,
        }),
        (Some(fault), _) => Err(ComparisonError::Stopped(fault.to_string())),
        _ => Err(ComparisonError::Stopped(report.problems.join("; "))),
    }
}
