//! A match's figures. `match --json` and `report --json` print them as they stand here.

use std::collections::BTreeMap;

use ggzbot_core::rules::RuleMap;
use serde::Serialize;

use super::fault_report::FaultReport;
use super::ratings::{Rating, ratings};
use super::statistics::{Interval, PointsSample, Scale, SprtState, combined};
use super::summary::{PairTotals, Summary, total};
use crate::match_file::{FigureInfo, Measure, Shard};
use crate::matchup::record::{DecisionTimes, Entrant};

/// A figure is `None` until a whole round has been played.
#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub game: String,
    pub games: u64,
    pub seconds: f64,
    pub decisions: u64,
    /// The first player's mean points for a seat and game, less the second's. If the two met
    /// different players, less those of its opponents.
    pub lead: Option<f64>,
    pub lead_ci: Option<Interval>,
    /// The figure by which this game tells the stronger strategy.
    pub measure: Measure,
    pub players: Vec<Player>,
    pub pairs: Vec<Pair>,
    pub rounds: u64,
    /// `None` if matches of several seeds are pooled.
    pub seed: Option<u64>,
    pub seeds: Vec<u64>,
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
    /// Whether the lead is one over the second player.
    #[serde(skip)]
    pub(super) has_rivals: bool,
    /// Whether a sequential test decided its length.
    #[serde(skip)]
    pub(super) is_sequential: bool,
    /// Whether that test was of another measure than the game's.
    #[serde(skip)]
    pub(super) has_other_test: bool,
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
    /// From 1, by the rating. Equal ratings share a rank.
    pub rank: Option<usize>,
    /// Elo, or points for a seat and game, as the game is judged. The field's mean is 0.
    pub rating: Option<f64>,
    pub rating_ci: Option<Interval>,
    pub games: u64,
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
    /// `others` have the same players, but other pairs in their rounds.
    pub(super) fn new(summary: &Summary, others: &[Summary], problems: Vec<String>) -> Self {
        let (Summary { settings, schedule, .. }, mut totals) = (summary, BTreeMap::new());
        let all: Vec<&Summary> = [summary].into_iter().chain(others).collect();
        for (&pair, own) in all.iter().flat_map(|part| part.schedule.pairs.iter().zip(&part.pairs))
        {
            totals
                .entry(pair)
                .and_modify(|sum: &mut PairTotals| sum.add(own))
                .or_insert(own.clone());
        }
        let (in_group, in_round) = (summary.pair_scale(), summary.field_scale(0));
        let pairs = totals.iter().map(|(&players, totals)| Pair {
            players,
            games: totals.lead.count * schedule.seatings.len() as u64,
            win_rate: totals.score.mean(),
            win_rate_ci: totals.score.interval(),
            lead: totals.lead.mean(in_group),
            lead_ci: totals.lead.interval(in_group),
        });
        let ratings = ratings(&all, &totals).unwrap_or_default();
        let named = settings.names().into_iter().enumerate();
        let players: Vec<_> =
            named.map(|(place, name)| Player::new(place, name, &all, &ratings)).collect();
        // Rounds of different pairs give no one lead.
        let has_lead = others.is_empty() && summary.opponents[0] > 0;
        let steps = if has_lead { &summary.trend[..] } else { &[] };
        let trend = (1..=steps.len()).filter_map(|count| {
            let lead = total(&steps[..count]);
            let games = lead.count * schedule.round_size();
            Some((games, lead.mean(in_round)?, lead.interval(in_round)?))
        });
        let sum = |part: fn(&Summary) -> u64| {
            all.iter().map(|own| part(own)).fold(0, u64::saturating_add)
        };
        Self {
            game: settings.game.clone(),
            games: sum(|own| own.games),
            seconds: sum(|own| own.nanoseconds) as f64 / 1e9,
            decisions: sum(|own| own.decisions),
            lead: total(steps).mean(in_round),
            lead_ci: total(steps).interval(in_round),
            has_rivals: summary.has_rivals,
            measure: settings.measure(),
            has_random_moves: players.iter().any(|player| player.faults > 0),
            players,
            pairs: pairs.collect(),
            rounds: sum(Summary::rounds),
            seed: Some(settings.seed),
            seeds: vec![settings.seed],
            rules: settings.rules.clone(),
            move_time_ms: settings.move_time_ms,
            // A stored match may have been stopped by a test of another measure.
            sprt: summary.sprt_state().filter(|state| state.test.measure == settings.measure()),
            shard: None,
            complete: problems.is_empty(),
            problems,
            fault: None,
            is_sequential: settings.sprt.is_some(),
            has_other_test: settings.sprt.is_some_and(|test| test.measure != settings.measure()),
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

type Estimate = (f64, Option<Interval>);

impl Player {
    fn new(place: usize, name: String, all: &[&Summary], ratings: &[Rating]) -> Self {
        let (settings, mut totals) = (&all[0].settings, all[0].players[place].clone());
        all[1..].iter().for_each(|other| totals.add_counts(&other.players[place]));
        let games_in = |part: &Summary| {
            part.rounds() * (part.opponents[place] * part.schedule.seatings.len()) as u64
        };
        let over_all = |estimate: &dyn Fn(&Summary) -> Option<Estimate>| {
            let played = all.iter().filter(|part| games_in(part) > 0);
            let weighed = |part: &&Summary| {
                estimate(part).map(|(mean, interval)| (games_in(part) as f64, mean, interval))
            };
            combined(&played.filter_map(weighed).collect::<Vec<_>>())
        };
        let of_points = |sample: &PointsSample, scale: Scale| {
            // One round among many would else take the interval from them all.
            let (mean, most) = (sample.mean(scale)?, 2.0 * scale.swing / scale.seats);
            let rough = (all.len() > 1).then_some([mean - most, mean + most]);
            Some((mean, sample.interval(scale).or(rough)))
        };
        let (win_rate, win_rate_ci) = over_all(&|part| {
            Some((part.players[place].wins.mean()?, part.players[place].wins.interval()))
        });
        let (points, points_ci) =
            over_all(&|part| of_points(&part.players[place].points, part.points_scale(place)));
        let (points_alone, points_alone_ci) = over_all(&|part| {
            of_points(&part.players[place].points_alone, part.alone_scale(place)?)
        });
        let ([losses, draws, wins], thinking) = (totals.verdicts, &totals.thinking);
        let (first_fault, rating) = (totals.first_fault.as_ref(), ratings.get(place));
        let figures = settings.figures.iter().zip(&totals.figures);
        let games = all.iter().map(|part| games_in(part)).sum();
        let rank = |own: &Rating| {
            1 + ratings.iter().filter(|other| other.value > own.value + 1e-9).count()
        };
        Self {
            entrant: Entrant { name: Some(name), ..settings.strategies[place].clone() },
            rank: rating.map(rank),
            rating: rating.map(|rating| rating.value),
            rating_ci: rating.and_then(|rating| rating.interval),
            games,
            win_rate,
            win_rate_ci,
            ms_per_decision: (games > 0)
                .then(|| thinking.nanoseconds as f64 / 1e6 / thinking.count().max(1) as f64),
            faults: totals.fault_count(),
            faults_by_kind: totals.faults.clone(),
            first_fault: first_fault.map(|(game, why)| format!("game {game}: {why}")),
            points,
            points_ci,
            points_alone,
            points_alone_ci,
            wins,
            draws,
            losses,
            figures: figures.map(|(info, tally)| (info.key.clone(), tally.mean())).collect(),
            scores: totals.scores.clone(),
            thinking: thinking.clone(),
        }
    }
}
