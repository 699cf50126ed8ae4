//! The running totals of a match. Their size does not grow with the number of games.

use std::collections::BTreeMap;

use ggzbot_core::{Tally, Verdict, add_tallies};

use super::cross_products::CrossProducts;
use super::statistics::{PointsSample, Scale, SprtResult, SprtState, WinRateSample};
use crate::match_file::{Measure, Schedule, Settings};
use crate::matchup::record::{DecisionTimes, GameRecord};

/// The most steps in which the lead's course is kept.
const TREND_STEPS: usize = 128;

pub(super) struct Summary {
    pub settings: Settings,
    pub schedule: Schedule,
    /// Only whole rounds count, since part of one is not fair.
    pub games: u64,
    pub decisions: u64,
    pub nanoseconds: u64,
    pub players: Vec<PlayerTotals>,
    pub pairs: Vec<PairTotals>,
    /// How many others each player meets in a round.
    pub opponents: Vec<usize>,
    /// Whether the first two players meet the same others, so that their points can be compared.
    pub has_rivals: bool,
    /// Of each player's net result in a round, in the game's measure.
    pub products: CrossProducts,
    /// The first player's lead over its rival, or else over its opponents, for each run of
    /// `trend_step` rounds.
    pub trend: Vec<PointsSample>,
    trend_step: u64,
    /// Of each game: the square of the gap between the most and the fewest points of a seat.
    squared_gaps: u128,
    open_round: Vec<GameRecord>,
    /// Each strategy's half wins and points in the round being added.
    round_totals: Vec<(usize, i64)>,
    /// Of those points, the ones that it got alone.
    round_points_alone: Vec<i64>,
    round_nets: Vec<i64>,
    measure: Measure,
}

/// Wins are counted in halves, so that a draw is one.
#[derive(Clone)]
pub(super) struct PlayerTotals {
    pub wins: WinRateSample,
    pub points: PointsSample,
    /// In the games in which it had one seat and another strategy had all the rest.
    pub points_alone: PointsSample,
    /// By seat and game.
    pub verdicts: [u64; 3],
    pub scores: BTreeMap<i32, u64>,
    pub figures: Vec<Tally>,
    pub thinking: DecisionTimes,
    pub faults: BTreeMap<String, u64>,
    /// The game with the lowest number, and what happened in it.
    pub first_fault: Option<(u64, String)>,
}

#[derive(Clone)]
pub(super) struct PairTotals {
    /// One half, plus half of the first's win rate less the second's. Where one side's win is
    /// the other's loss, that is the first's win rate.
    pub score: WinRateSample,
    pub lead: PointsSample,
    /// The first's half wins less the second's, or its points, as the game is judged.
    pub net: PointsSample,
}

impl PairTotals {
    pub(super) fn add(&mut self, other: &Self) {
        self.score.add(&other.score);
        self.lead.add(&other.lead);
        self.net.add(&other.net);
    }
}

impl PlayerTotals {
    /// Adds all but the samples, whose scale depends on the number of opponents.
    pub(super) fn add_counts(&mut self, other: &Self) {
        self.verdicts = std::array::from_fn(|kind| self.verdicts[kind] + other.verdicts[kind]);
        other
            .scores
            .iter()
            .for_each(|(&points, count)| *self.scores.entry(points).or_default() += count);
        add_tallies(&mut self.figures, &other.figures);
        self.thinking.add(&other.thinking);
        for (kind, &more) in &other.faults {
            let count = self.faults.entry(kind.clone()).or_default();
            *count = count.saturating_add(more);
        }
        self.first_fault = self.first_fault.take().or(other.first_fault.clone());
    }

    pub(super) fn fault_count(&self) -> u64 {
        self.faults.values().copied().fold(0, u64::saturating_add)
    }
}

impl Summary {
    pub(super) fn new(settings: Settings) -> Self {
        Self::of(Schedule::new(&settings), settings)
    }

    /// For rounds that have the schedule's pairs, in which some of the players may have no part.
    pub(super) fn of(schedule: Schedule, settings: Settings) -> Self {
        let (count, seats) = (settings.strategies.len(), seats_in_group(&schedule));
        let meets = |a: usize, b: usize| schedule.pairs.contains(&[a.min(b), a.max(b)]);
        let count_opponents =
            |own| schedule.pairs.iter().filter(|pair| pair.contains(&own)).count();
        let opponents: Vec<usize> = (0..count).map(count_opponents).collect();
        let has_rivals = (2..count).all(|other| meets(0, other) == meets(1, other));
        let player = |&opponents: &usize| PlayerTotals {
            wins: WinRateSample::new(2 * seats * opponents),
            points: PointsSample::default(),
            points_alone: PointsSample::default(),
            verdicts: [0; 3],
            scores: BTreeMap::new(),
            figures: vec![Tally::default(); settings.figures.len()],
            thinking: DecisionTimes::default(),
            faults: BTreeMap::new(),
            first_fault: None,
        };
        let (lead, net) = Default::default();
        let pair = PairTotals { score: WinRateSample::new(4 * seats), lead, net };
        Self {
            players: opponents.iter().map(player).collect(),
            pairs: vec![pair; schedule.pairs.len()],
            products: CrossProducts::new((0..count).filter(|&own| opponents[own] > 0).collect()),
            opponents,
            has_rivals,
            measure: settings.measure(),
            settings,
            schedule,
            games: 0,
            decisions: 0,
            nanoseconds: 0,
            trend: Vec::new(),
            trend_step: 1,
            squared_gaps: 0,
            open_round: Vec::new(),
            round_totals: vec![(0, 0); count],
            round_points_alone: vec![0; count],
            round_nets: vec![0; count],
        }
    }

    /// The scale of a lead over one other strategy.
    pub(super) fn pair_scale(&self) -> Scale {
        let seats = seats_in_group(&self.schedule) as f64;
        let gap = (self.squared_gaps as f64 / self.games.max(1) as f64).sqrt();
        Scale { seats, swing: 2.0 * gap * seats / self.schedule.seatings.len() as f64 }
    }

    /// The scale of [`PairTotals::net`]. By wins, 1 stands for winning every game.
    pub(super) fn net_scale(&self) -> Scale {
        let Scale { seats, swing } = self.pair_scale();
        match self.measure {
            Measure::Points => Scale { seats, swing },
            Measure::WinRate => Scale {
                seats: 2.0 * seats,
                swing: 4.0 * seats / self.schedule.seatings.len() as f64,
            },
        }
    }

    /// The scale of a player's lead over all its opponents.
    pub(super) fn field_scale(&self, player: usize) -> Scale {
        let pair = self.pair_scale();
        Scale { seats: pair.seats * self.opponents[player] as f64, ..pair }
    }

    /// The scale of one player's points, which have half of a lead's swing.
    pub(super) fn points_scale(&self, player: usize) -> Scale {
        let field = self.field_scale(player);
        Scale { swing: field.swing / 2.0, ..field }
    }

    /// The same for the games that it plays alone, at a table of three or more.
    pub(super) fn alone_scale(&self, player: usize) -> Option<Scale> {
        let alone =
            |side| self.schedule.seatings.iter().filter(|seating| is_alone(seating, &side)).count();
        let games = Some(alone(0)).filter(|&games| games > 0 && games == alone(1))?;
        Some(Scale { seats: (games * self.opponents[player]) as f64, ..self.points_scale(player) })
    }

    pub(super) fn rounds(&self) -> u64 {
        self.games / self.schedule.round_size()
    }

    pub(super) fn sprt_state(&self) -> Option<SprtState> {
        let (test, pair) = (self.settings.sprt?, self.pairs.first()?);
        Some(match test.measure {
            Measure::WinRate => pair.score.sequential_test(test),
            Measure::Points => pair.lead.sequential_test(test, self.pair_scale()),
        })
    }

    /// Whether a sequential test has come to its answer.
    pub(super) fn is_settled(&self) -> bool {
        self.open_round.is_empty()
            && self.sprt_state().is_some_and(|state| state.result != SprtResult::Undecided)
    }

    /// Takes the next game of a shard.
    pub(super) fn add(&mut self, mut record: GameRecord) {
        record.actions = Vec::new();
        self.open_round.push(record);
        if self.open_round.len() as u64 == self.schedule.round_size() {
            let mut round = std::mem::take(&mut self.open_round);
            self.add_round(&round, (round[0].game - 1) / round.len() as u64);
            round.clear();
            self.open_round = round;
        }
    }

    /// `place` is that of the round in the trend, from 0.
    pub(super) fn add_round(&mut self, round: &[GameRecord], place: u64) {
        let mut first_lead = 0;
        self.round_nets.fill(0);
        let seats = seats_in_group(&self.schedule);
        self.round_totals.fill((0, 0));
        self.round_points_alone.fill(0);
        for (index, group) in round.chunks(self.schedule.seatings.len()).enumerate() {
            let (pair, mut sides) = (self.schedule.pairs[index], [(0, 0); 2]);
            group.iter().for_each(|record| self.add_game(record, pair, &mut sides));
            self.pairs[index].score.record(2 * seats + sides[0].0 - sides[1].0);
            let (lead, wins) = (sides[0].1 - sides[1].1, sides[0].0 as i64 - sides[1].0 as i64);
            let net = if self.measure == Measure::Points { lead } else { wins };
            self.pairs[index].lead.record(lead);
            self.pairs[index].net.record(net);
            self.round_nets[pair[0]] += net;
            self.round_nets[pair[1]] -= net;
            first_lead += if pair[0] == 0 { lead } else { 0 };
            for (player, (wins, points)) in pair.into_iter().zip(sides) {
                self.round_totals[player].0 += wins;
                self.round_totals[player].1 += points;
            }
        }
        for (player, &(wins, points)) in self.players.iter_mut().zip(&self.round_totals) {
            player.wins.record(wins);
            player.points.record(points);
        }
        for (player, &points) in self.players.iter_mut().zip(&self.round_points_alone) {
            player.points_alone.record(points);
        }
        self.products.record(&self.round_nets);
        let over_rival = self.round_totals[0].1 - self.round_totals[1].1;
        self.add_to_trend(place, if self.has_rivals { over_rival } else { first_lead });
    }

    fn add_game(&mut self, record: &GameRecord, pair: [usize; 2], sides: &mut [(usize, i64); 2]) {
        self.games += 1;
        let ends = record.points.iter().max().zip(record.points.iter().min());
        let gap = ends.map_or(0, |(most, fewest)| most.abs_diff(*fewest));
        self.squared_gaps += u128::from(u64::from(gap).pow(2));
        self.decisions = self.decisions.saturating_add(record.decisions);
        self.nanoseconds = self.nanoseconds.saturating_add(record.nanoseconds);
        let by_seat = record.players.iter().zip(&record.points).zip(&record.results);
        for ((&player, &points), &verdict) in by_seat {
            let halves = match verdict {
                Verdict::Loss => 0,
                Verdict::Draw => 1,
                Verdict::Win => 2,
            };
            let side = &mut sides[usize::from(player == pair[1])];
            let totals = &mut self.players[player];
            *side = (side.0 + halves, side.1 + i64::from(points));
            totals.verdicts[halves] += 1;
            if is_alone(&record.players, &player) {
                self.round_points_alone[player] += i64::from(points);
            }
            *totals.scores.entry(points).or_default() += 1;
        }
        for (side, player) in pair.into_iter().enumerate() {
            let totals = &mut self.players[player];
            let figures = totals.figures.iter_mut().zip(&record.figures[side]);
            figures.for_each(|(all, one)| *all += *one);
            record.thinking.iter().for_each(|sides| totals.thinking.add(&sides[side]));
        }
        for fault in &record.faults {
            let Some(&player) = record.players.get(fault.seat.index()) else { continue };
            let totals = &mut self.players[player];
            let count = totals.faults.entry(fault.kind.clone()).or_default();
            *count = count.saturating_add(fault.count);
            if totals.first_fault.as_ref().is_none_or(|(game, _)| record.game < *game) {
                totals.first_fault = Some((record.game, fault.reason.clone()));
            }
        }
    }

    fn add_to_trend(&mut self, round: u64, lead: i64) {
        while round / self.trend_step >= TREND_STEPS as u64 {
            self.trend_step *= 2;
            self.trend = self.trend.chunks(2).map(total).collect();
        }
        let step = (round / self.trend_step) as usize;
        self.trend.resize(self.trend.len().max(step + 1), PointsSample::default());
        self.trend[step].record(lead);
    }
}

pub(super) fn total(parts: &[PointsSample]) -> PointsSample {
    let mut total = PointsSample::default();
    parts.iter().for_each(|part| total.add(part));
    total
}

fn is_alone<T: PartialEq>(seating: &[T], player: &T) -> bool {
    seating.len() > 2 && seating.iter().filter(|&other| other == player).count() == 1
}

/// How many seats a strategy has in its games against one other in a round.
fn seats_in_group(schedule: &Schedule) -> usize {
    schedule.seatings.iter().map(Vec::len).sum::<usize>() / 2
}
