//! One run of a match: starting or resuming its file, and its report.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::statistics::{Interval, Trial};
use super::summary::{PlayerTotals, Summary};
use super::{Report, workers};
use crate::game::RefereeError;
use crate::game::play::Matchup;
use crate::game::text::Inert;
use crate::match_file::{ReadError, Reader, Settings, Shard, Writer};

#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("it was made with other settings ({}), and is left as it is", Inert(.0))]
    OtherSettings(String),
    #[error("cannot use it: {0}")]
    Open(io::Error),
    #[error("cannot write to it: {0}")]
    Write(io::Error),
    #[error("game {game}: {cause}")]
    Game { game: u64, cause: RefereeError },
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

/// How far a match has come.
pub(crate) struct Progress {
    pub games: u64,
    pub games_due: u64,
    /// The first strategy's.
    pub win_rate: f64,
    pub win_rate_ci: Interval,
    pub faults: u64,
    pub first_fault: Option<String>,
    pub trial: Option<Trial>,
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
        if let Some(difference) = shards.or_else(|| settings.difference(&stored)) {
            return Err(MatchError::OtherSettings(difference));
        }
        settings.warn_of_other_version(&stored);
        let mut this = Self::unrecorded(settings);
        while let Some(record) = reader.next()? {
            this.summary.add(record);
        }
        this.done = reader.count;
        if reader.is_torn {
            tracing::info!("the file's last line is torn, so its game is played again");
        }
        if reader.is_torn || !this.is_finished() {
            writer.mend(reader.is_torn).map_err(MatchError::Open)?;
        }
        Ok(Self { writer: Some(writer), ..this })
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.summary.settings
    }

    pub(super) fn is_finished(&self) -> bool {
        self.done == self.summary.schedule.games_in_shard() || self.summary.is_settled()
    }

    pub(crate) fn progress(&self) -> Progress {
        let players = &self.summary.players;
        Progress {
            games: self.done,
            games_due: self.summary.schedule.games_in_shard(),
            win_rate: players[0].wins.mean(),
            win_rate_ci: players[0].wins.interval(),
            faults: players.iter().map(PlayerTotals::fault_count).fold(0, u64::saturating_add),
            first_fault: players
                .iter()
                .filter_map(|it| it.first_fault.clone())
                .min()
                .map(|it| it.1),
            trial: self.summary.trial(),
        }
    }

    /// Plays until the match is finished or `stop` is set. `watch` is called now and then.
    pub(crate) fn play(
        self,
        matchup: &dyn Matchup,
        jobs: usize,
        stop: &AtomicBool,
        watch: impl FnMut(Progress),
    ) -> Result<Report, MatchError> {
        let (start, earlier) = (Instant::now(), self.summary.nanoseconds);
        let this = workers::play(self, matchup, jobs, stop, watch)?;
        this.writer.iter().try_for_each(Writer::finish).map_err(MatchError::Write)?;
        let (done, due) = (this.done, this.summary.schedule.games_in_shard());
        let problem =
            (!this.is_finished()).then(|| format!("interrupted after {done} of {due} games"));
        Ok(Report {
            seconds: start.elapsed().as_secs_f64() + earlier as f64 / 1e9,
            shard: Some(this.settings().shard).filter(|&shard| shard != Shard::WHOLE),
            ..Report::new(&this.summary, problem.into_iter().collect())
        })
    }
}
