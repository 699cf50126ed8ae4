//! From a tournament to a match that is ready to be played.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use ggzbot_formats::text::Escaped;
use serde_json::Value;

use super::error::MatchError;
use super::field::entries;
use super::runner::{Match, Run};
use super::tournament::Tournament;
use crate::catalog::{Catalog, CatalogError, Lineup, MatchGame};
use crate::external::Sources;
use crate::match_file::{Schedule, Settings, Shard, fresh_seed};
use crate::runtime::pool::processors;

const DEFAULT_GAMES: u64 = 1000;
const DEFAULT_GAMES_WITH_SPRT: u64 = 1_000_000;

/// Why a tournament has no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// The game, a strategy or a rule is wrong.
    #[error(transparent)]
    Catalog(#[from] CatalogError),
    /// No match can have these options.
    #[error("{}", Escaped(.0))]
    Options(String),
    /// Its file cannot be used, or it cannot go on. The text says why.
    #[error("{0}")]
    Failed(String),
}

/// A tournament whose players have all started.
pub(crate) struct Prepared<'a> {
    tournament: &'a Tournament,
    game: &'a dyn MatchGame,
    lineup: Lineup,
    settings: Settings,
    sources: Arc<Sources>,
}

impl Tournament {
    /// Plays it, and gives what `ggzbot match --json` prints. `goes_on` is called ten times a
    /// second. Once it gives false, or at a fault, the report is of the rounds so far.
    pub fn play(
        &self,
        catalog: &Catalog,
        mut goes_on: impl FnMut() -> bool,
    ) -> Result<Value, TournamentError> {
        let failed = |error: MatchError| {
            let file = self.out.iter().map(|path| format!("{}: ", Escaped(path.display())));
            TournamentError::Failed(file.chain([error.to_string()]).collect())
        };
        let (prepared, stop) = (self.prepare(catalog)?, Arc::<AtomicBool>::default());
        let watch = |_| _ = stop.fetch_or(!goes_on(), Ordering::Relaxed);
        let report = prepared.open().and_then(|own| own.play(prepared.run(stop.clone()), watch));
        Ok(serde_json::to_value(report.map_err(failed)?).unwrap_or_default())
    }

    pub(crate) fn prepare<'a>(
        &'a self,
        catalog: &'a Catalog,
    ) -> Result<Prepared<'a>, TournamentError> {
        let game = catalog.match_game(&self.game)?;
        let (entries, swept) =
            entries(&self.players, &self.sweep).map_err(TournamentError::Options)?;
        let strategies: Vec<_> = entries.iter().map(|entry| entry.strategy.clone()).collect();
        let mut lineup = game.lineup(&strategies, &self.rules)?;
        lineup
            .entrants
            .iter_mut()
            .zip(entries)
            .for_each(|(entrant, entry)| entrant.name = entry.name);
        // Two players are a round robin as well, and so keep the older file format.
        let has_gauntlet = (self.gauntlet || !self.sweep.is_empty() && swept < strategies.len())
            && strategies.len() > 2;
        let gauntlet = if has_gauntlet { swept } else { 0 };
        let mut settings =
            self.settings(game.name(), &lineup, gauntlet).map_err(TournamentError::Options)?;

        let started = SystemTime::now();
        lineup.matchup.check_start().map_err(CatalogError::from)?;
        let full_names = lineup.entrants.iter().map(|entrant| entrant.in_full.as_str());
        let sources = Sources::of(full_names, started);
        if self.out.is_some() {
            let checksums = sources.checksums(lineup.is_shipped);
            settings.code =
                checksums.map_err(|error| TournamentError::Options(error.to_string()))?;
        }
        Ok(Prepared { tournament: self, game, lineup, settings, sources: sources.into() })
    }

    fn settings(&self, game: &str, lineup: &Lineup, gauntlet: usize) -> Result<Settings, String> {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let usual = if self.sprt { DEFAULT_GAMES_WITH_SPRT } else { DEFAULT_GAMES };
        let mut settings = Settings {
            move_time_ms: self.move_time.map(|time| time.as_nanos() as f64 / 1e6),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            ..Settings::new(game, lineup, seed, self.games.unwrap_or(usual)).with_gauntlet(gauntlet)
        };
        settings.sprt = self.test(settings.measure(), lineup.clear_lead)?;
        settings.check()?;
        if settings.shard != Shard::WHOLE && self.seed.is_none() {
            return Err("--shard needs --seed, so that all shards play one match".to_owned());
        }
        settings.games = Schedule::new(&settings).games_in_all();
        Ok(settings)
    }
}

impl Prepared<'_> {
    /// The models and programs of its players.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.lineup.files.iter().map(PathBuf::as_path).chain(self.sources.paths())
    }

    /// Starts the match, or goes on with its file.
    pub(crate) fn open(&self) -> Result<Match, MatchError> {
        let (Tournament { out, seed, games, .. }, settings) =
            (self.tournament, self.settings.clone());
        let Some(path) = out else { return Ok(Match::unrecorded(settings)) };
        Match::recorded(settings, path, self.lineup.matchup.as_ref(), |stored, asked| {
            asked.seed = seed.unwrap_or(stored.seed);
            asked.games = if games.is_some() { asked.games } else { stored.games };
            // Figures that were added since the file was made are left out, and new options and
            // rules get their defaults.
            asked.figures.truncate(stored.figures.len());
            let strategies: Vec<_> =
                stored.strategies.iter().map(|entrant| entrant.in_full.clone()).collect();
            if let Ok(today) = self.game.lineup(&strategies, &stored.rules) {
                stored.rules = today.rules;
                for (stored, today) in stored.strategies.iter_mut().zip(today.entrants) {
                    stored.in_full = today.in_full;
                }
            }
        })
    }

    pub(crate) fn run(&self, stop: Arc<AtomicBool>) -> Run {
        let Tournament { jobs, move_time, on_fault, .. } = *self.tournament;
        let (mut jobs, most) =
            (jobs.map_or_else(processors, |jobs| jobs.get().into()), processors());
        // Games that wait for a processor would lose their time to each other.
        if move_time.is_some() && jobs > most {
            tracing::info!("with --move-time, {most} games run at once: one for each processor");
            jobs = most;
        }
        Run {
            matchup: self.lineup.matchup.clone(),
            sources: self.sources.clone(),
            jobs,
            on_fault,
            stop,
        }
    }
}
