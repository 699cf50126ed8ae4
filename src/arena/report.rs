//! A match's figures. `match --json` and `report --json` print them as they stand here.

use std::collections::BTreeMap;

use ggzbot_core::rules::RuleMap;
use serde::Serialize;

use super::fault_report::FaultReport;
use super::statistics::{Interval, SprtState};
use super::summary::{PlayerTotals, Summary, total};
use crate::match_file::{FigureInfo, Measure, Shard};
use crate::matchup::record::{DecisionTimes, Entrant};

/// A figure is `None` until a whole round has been played.
#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub game: String,
    pub games: u64,
    pub seconds: f64,
    pub decisions: u64,
    /// The first strategy's mean points for a seat and game, less the second's.
    pub lead: Option<f64>,
    pub lead_ci: Option<Interval>,
    /// The figure by which this game tells the stronger strategy.
    pub measure: Measure,
    pub players: Vec<Player>,
    pub pairs: Vec<Pair>,
    pub rounds: u64,
    pub seed: u64,
    pub rules: RuleMap,
    pub move_time_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtState>,
    /// Set when this is one shard's part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Whether it holds every game that it should, and each once.
    pub complete: bool,
    /// Why it is not complete.
    pub problems: Vec<String>,
    /// The fault at which this run stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<FaultReport>,
    /// Whether the figures count games in which a random move stood in for a fault.
    pub has_random_moves: bool,
    /// Whether a sequential test decided its length.
    #[serde(skip)]
    pub(super) is_sequential: bool,
    #[serde(skip)]
    pub(super) figures: Vec<FigureInfo>,
    /// The games so far, the lead and its interval.
    #[serde(skip)]
    pub(super) trend: Vec<(u64, f64, Interval)>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Player {
    #[serde(flatten)]
    pub entrant: Entrant,
    pub win_rate: Option<f64>,
    pub win_rate_ci: Option<Interval>,
    pub ms_per_decision: Option<f64>,
    pub faults: u64,
    pub faults_by_kind: BTreeMap<String, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_fault: Option<String>,
    pub points: Option<f64>,
    pub points_ci: Option<Interval>,
    /// Its points as the one seat among those of another strategy, in games that seat it so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points_alone: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points_alone_ci: Option<Interval>,
    /// These three count seats, so a team's win counts twice.
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Null where there was no occasion.
    pub figures: BTreeMap<String, Option<f64>>,
    #[serde(skip)]
    pub(super) scores: BTreeMap<i32, u64>,
    #[serde(skip)]
    pub(super) thinking: DecisionTimes,
}

/// The games between two strategies, from the first one's side.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Pair {
    /// Places in `players`.
    pub players: [usize; 2],
    pub games: u64,
    pub win_rate: Option<f64>,
    pub win_rate_ci: Option<Interval>,
    pub lead: Option<f64>,
    pub lead_ci: Option<Interval>,
}

impl Report {
    pub(super) fn new(summary: &Summary, problems: Vec<String>) -> Self {
        let Summary { settings, schedule, .. } = summary;
        let rounds = summary.games / schedule.round_size();
        let (in_group, in_round) = (summary.pair_scale(), summary.field_scale());
        let pairs = schedule.pairs.iter().zip(&summary.pairs).map(|(&players, totals)| Pair {
            players,
            games: rounds * schedule.seatings.len() as u64,
            win_rate: totals.score.mean(),
            win_rate_ci: totals.score.interval(),
            lead: totals.lead.mean(in_group),
            lead_ci: totals.lead.interval(in_group),
        });
        let players = settings.strategies.iter().zip(&summary.players);
        let trend = (1..=summary.trend.len()).filter_map(|steps| {
            let lead = total(&summary.trend[..steps]);
            let games = lead.count * schedule.round_size();
            Some((games, lead.mean(in_round)?, lead.interval(in_round)?))
        });
        let lead = total(&summary.trend);
        Self {
            game: settings.game.clone(),
            games: summary.games,
            seconds: summary.nanoseconds as f64 / 1e9,
            decisions: summary.decisions,
            lead: lead.mean(in_round),
            lead_ci: lead.interval(in_round),
            measure: settings.measure(),
            players: players.map(|(who, totals)| Player::new(who, totals, summary)).collect(),
            pairs: pairs.collect(),
            rounds,
            seed: settings.seed,
            rules: settings.rules.clone(),
            move_time_ms: settings.move_time_ms,
            // A stored match may have been stopped by a test of another measure.
            sprt: summary.sprt_state().filter(|state| state.test.measure == settings.measure()),
            shard: None,
            complete: problems.is_empty(),
            problems,
            fault: None,
            has_random_moves: summary.players.iter().any(|player| player.fault_count() > 0),
            is_sequential: settings.sprt.is_some(),
            figures: settings.figures.clone(),
            trend: trend.collect(),
        }
    }

    /// The games of `player` against `opponent`, from its side.
    pub(super) fn between(&self, player: usize, opponent: usize) -> Option<Pair> {
        let find = |players| self.pairs.iter().find(|pair| pair.players == players).copied();
        find([player, opponent]).or_else(|| {
            let pair = find([opponent, player])?;
            Some(Pair {
                players: [player, opponent],
                games: pair.games,
                win_rate: pair.win_rate.map(|rate| 1.0 - rate),
                win_rate_ci: pair.win_rate_ci.map(|[low, high]| [1.0 - high, 1.0 - low]),
                lead: pair.lead.map(|lead| 0.0 - lead),
                lead_ci: pair.lead_ci.map(|[low, high]| [0.0 - high, 0.0 - low]),
            })
        })
    }
}

impl Player {
    fn new(entrant: &Entrant, totals: &PlayerTotals, summary: &Summary) -> Self {
        let (seats, alone) = (summary.points_scale(), summary.alone_scale());
        let ([losses, draws, wins], thinking) = (totals.verdicts, &totals.thinking);
        let first_fault = totals.first_fault.as_ref();
        let figures = summary.settings.figures.iter().zip(&totals.figures);
        Self {
            entrant: entrant.clone(),
            win_rate: totals.wins.mean(),
            win_rate_ci: totals.wins.interval(),
            ms_per_decision: (summary.games > 0)
                .then(|| thinking.nanoseconds as f64 / 1e6 / thinking.count().max(1) as f64),
            faults: totals.fault_count(),
            faults_by_kind: totals.faults.clone(),
            first_fault: first_fault.map(|(game, why)| format!("game {game}: {why}")),
            points: totals.points.mean(seats),
            points_ci: totals.points.interval(seats),
            points_alone: alone.and_then(|seats| totals.points_alone.mean(seats)),
            points_alone_ci: alone.and_then(|seats| totals.points_alone.interval(seats)),
            wins,
            draws,
            losses,
            figures: figures.map(|(info, tally)| (info.key.clone(), tally.mean())).collect(),
            scores: totals.scores.clone(),
            thinking: thinking.clone(),
        }
    }
}
