//! One run of a match: starting or resuming its file, and its report.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Report;
use super::error::MatchError;
use super::fault_report::FaultReport;
use super::recheck::Recheck;
use super::statistics::{Interval, SprtState};
use super::summary::{PlayerTotals, Summary, total};
use crate::external::Sources;
use crate::match_file::{Measure, ReadError, Reader, Settings, Shard, Writer};
use crate::matchup::conditions::OnFault;
use crate::matchup::play::Matchup;

/// How far a match has come.
pub(crate) struct Progress {
    pub games: u64,
    pub games_due: u64,
    pub measure: Measure,
    /// The first strategy's win rate or lead, once there is a whole round.
    pub result: Option<f64>,
    pub result_ci: Option<Interval>,
    pub faults: u64,
    pub first_fault: Option<String>,
    pub sprt_state: Option<SprtState>,
}

/// What one run of a match needs beside its settings.
#[derive(Clone)]
pub(crate) struct Run {
    pub matchup: Arc<dyn Matchup>,
    /// The files of its outside programs, which must stay as they are.
    pub sources: Arc<Sources>,
    pub jobs: usize,
    pub on_fault: OnFault,
    /// Ends the run when it is set.
    pub stop: Arc<AtomicBool>,
}

/// A match, or one shard of it.
pub(crate) struct Match {
    pub(super) summary: Summary,
    pub(super) writer: Option<Writer>,
    /// How many of the shard's games have been counted.
    pub(super) done: u64,
}

impl Match {
    pub(crate) fn unrecorded(settings: Settings) -> Self {
        Self { summary: Summary::new(settings), writer: None, done: 0 }
    }

    /// Starts a file, or goes on with it. `adapt` is given the settings that the file holds and
    /// those that are asked for, and may bring them into line before they are compared.
    pub(crate) fn recorded(
        mut settings: Settings,
        path: &Path,
        matchup: &dyn Matchup,
        adapt: impl FnOnce(&mut Settings, &mut Settings),
    ) -> Result<Self, MatchError> {
        let mut writer = Writer::open(path).map_err(MatchError::Open)?;
        let Some(mut reader) = writer.is_regular.then(|| Reader::open(path)).transpose()?.flatten()
        else {
            writer.begin(&settings).map_err(MatchError::Write)?;
            return Ok(Self { writer: Some(writer), ..Self::unrecorded(settings) });
        };
        let mut stored = reader.settings.clone();
        adapt(&mut stored, &mut settings);
        let shards = (stored.shard != settings.shard)
            .then(|| format!("shard: {}, not {}", stored.shard, settings.shard));
        let fewer = || {
            (settings.games < stored.games)
                .then(|| format!("games: {}, not {}", stored.games, settings.games))
        };
        if let Some(difference) = shards.or_else(|| settings.difference(&stored)).or_else(fewer) {
            return Err(MatchError::OtherSettings(difference));
        }
        let change = settings.change(&stored);
        let mut this = Self::unrecorded(settings);
        while let Some(record) = reader.next()? {
            this.summary.add(record);
        }
        this.done = reader.count;
        let Summary { settings, schedule, .. } = &this.summary;
        let recheck = Recheck { settings, schedule, matchup };
        let reopened = || Reader::open(path)?.ok_or(ReadError::Foreign);
        match change {
            // As after a fault in the first game, which its author has since mended.
            Some(_) if this.done == 0 => {
                writer.begin(settings).map_err(MatchError::Write)?;
                return Ok(Self { writer: Some(writer), ..this });
            }
            Some(_) if stored.code.is_empty() => {
                tracing::info!(
                    "the file does not say which code played it, so its games are checked"
                );
                recheck.all_games(reopened()?)?;
            }
            Some(change) => return Err(MatchError::Changed(change)),
            None => recheck.first_round(reopened()?)?,
        }
        if reader.is_torn {
            tracing::info!("the file's last line is torn, so its game is played again");
        }
        if reader.is_torn || !this.is_finished() {
            writer.mend(reader.is_torn).map_err(MatchError::Open)?;
        }
        let games = this.settings().games;
        if games > stored.games {
            // A shard may gain no round, and then has not been mended.
            writer.mend(false).map_err(MatchError::Open)?;
            let longer = Settings { games, ..reader.settings };
            writer.replace_settings(path, &longer).map_err(MatchError::Write)?;
            tracing::info!("the match is extended from {} to {games} games", stored.games);
        }
        Ok(Self { writer: Some(writer), ..this })
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.summary.settings
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.done == self.summary.schedule.games_in_shard() || self.summary.is_settled()
    }

    pub(crate) fn progress(&self) -> Progress {
        let (players, measure) = (&self.summary.players, self.settings().measure());
        let (lead, scale) = (total(&self.summary.trend), self.summary.field_scale(0));
        let (result, result_ci) = match measure {
            Measure::WinRate => (players[0].wins.mean(), players[0].wins.interval()),
            Measure::Points => (lead.mean(scale), lead.interval(scale)),
        };
        let first_fault = players.iter().filter_map(|player| player.first_fault.clone()).min();
        Progress {
            games: self.done,
            games_due: self.summary.schedule.games_in_shard(),
            measure,
            result,
            result_ci,
            faults: players.iter().map(PlayerTotals::fault_count).fold(0, u64::saturating_add),
            first_fault: first_fault.map(|(_, reason)| reason),
            sprt_state: self.summary.sprt_state(),
        }
    }

    /// Ends a run.
    pub(super) fn report(&self, fault: Option<FaultReport>) -> Result<Report, MatchError> {
        self.writer.iter().try_for_each(Writer::finish).map_err(MatchError::Write)?;
        let (done, due) = (self.done, self.summary.schedule.games_in_shard());
        let how = fault.as_ref().map_or("interrupted".to_owned(), |fault| {
            format!("stopped at a fault of {} in game {},", fault.strategy, fault.game)
        });
        let problem = (!self.is_finished()).then(|| format!("{how} after {done} of {due} games"));
        Ok(Report {
            shard: Some(self.settings().shard).filter(|&shard| shard != Shard::WHOLE),
            fault,
            ..Report::new(&self.summary, &[], problem.into_iter().collect())
        })
    }
}
