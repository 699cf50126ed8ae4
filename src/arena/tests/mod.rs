//! The statistics against known truths, and matches with strategies that misbehave.

mod ratings;

use std::sync::Arc;
use std::time::Duration;

use ggzbot_core::{Ask, BotRng, Fault, Outcome, Strategy, StrategyDef, Verdict};
use ggzbot_spades::{Action, Bid, Event, Spades, Stage, View};

use super::statistics::{Interval, PointsSample, Scale, SprtResult, WinRateSample};
use super::summary::Summary;
use super::*;
use crate::catalog::{Catalog, Lineup};
use crate::match_file::{Measure, Settings, Shard, Sprt};
use crate::matchup::conditions::{Conditions, OnFault};
use crate::matchup::record::GameRecord;

fn lineup_in(catalog: &Catalog, game: &str, strategies: &[&str]) -> (Lineup, Settings) {
    let strategies: Vec<String> = strategies.iter().map(ToString::to_string).collect();
    let rules = (game == "spades").then(|| ("max_hands".to_owned(), 1.into()));
    let lineup =
        catalog.match_game(game).unwrap().lineup(&strategies, &rules.into_iter().collect());
    let lineup = lineup.unwrap();
    let settings = Settings::new(game, &lineup, 1, 200);
    (lineup, settings)
}

/// A game of Spades has one hand.
fn lineup(game: &str, strategies: &[&str]) -> (Lineup, Settings) {
    lineup_in(&Catalog::standard(), game, strategies)
}

fn play_on(on_fault: OnFault, jobs: usize, lineup: &Lineup, settings: Settings) -> Report {
    let (matchup, sources, stop) = (lineup.matchup.clone(), Arc::default(), Arc::default());
    Match::unrecorded(settings).play(Run { matchup, sources, jobs, on_fault, stop }, drop).unwrap()
}

fn play(lineup: &Lineup, settings: Settings) -> Report {
    play_on(OnFault::Stop, 1, lineup, settings)
}

fn covers(interval: Option<Interval>, truth: f64) -> usize {
    usize::from(interval.is_some_and(|[low, high]| low <= truth && truth <= high))
}

/// A match whose first player wins with chance `skill`, by one point. In a share `luck` of the
/// deals, seat 0 wins whoever sits there, so the two games of a round are far from independent.
struct Simulation {
    skill: f64,
    luck: f64,
}

impl Simulation {
    fn with_win_rate(rate: f64, luck: f64) -> Self {
        Self { skill: (rate - luck / 2.0) / (1.0 - luck), luck }
    }

    fn run(&self, settings: &Settings, seed: u64) -> Summary {
        let (mut summary, mut rng) = (Summary::new(settings.clone()), BotRng::seeded(seed));
        let mut happens = |chance: f64| (rng.bits() as f64) < chance * u64::MAX as f64;
        let mut is_lucky = false;
        for index in 0..settings.games {
            is_lucky = if index % 2 == 0 { happens(self.luck) } else { is_lucky };
            let players = summary.schedule.scheduled_game(index).players();
            let seat_0_wins = is_lucky || happens(self.skill) == (players[0] == 0);
            let wins = [seat_0_wins, !seat_0_wins].into_iter();
            let results =
                wins.clone().map(|won| if won { Verdict::Win } else { Verdict::Loss }).collect();
            let points = wins.map(i32::from).collect();
            let game = index + 1;
            summary.add(GameRecord { game, players, points, results, ..Default::default() });
            if summary.is_settled() {
                break;
            }
        }
        summary
    }
}

fn two_seats() -> Settings {
    lineup("othello", &["random", "random"]).1
}

/// In how many of 2,000 matches the intervals of the win rate and of the lead cover the truth.
fn coverage(rate: f64, luck: f64, games: u64) -> [usize; 2] {
    let settings = Settings { games, ..two_seats() };
    let simulation = Simulation::with_win_rate(rate, luck);
    let (mut rates, mut leads) = (0, 0);
    for seed in 0..2000 {
        let summary = simulation.run(&settings, seed);
        rates += covers(summary.pairs[0].score.interval(), rate);
        leads += covers(summary.pairs[0].lead.interval(summary.pair_scale()), 2.0 * rate - 1.0);
    }
    println!("win rate {rate}, luck {luck}, {games} games: {rates} and {leads} of 2000");
    [rates, leads]
}

#[test]
fn intervals_cover_a_known_strength_95_times_in_100() {
    for (rate, luck, games) in
        [(0.5, 0.0, 200), (0.5, 0.8, 1000), (0.62, 0.5, 400), (0.9, 0.1, 400), (0.7, 0.0, 60)]
    {
        let counts = coverage(rate, luck, games);
        assert!(counts.iter().all(|count| (1860..=1940).contains(count)), "{counts:?}");
    }
}

#[test]
fn short_matches_cover_it_no_less_often_however_many_rounds_end_level() {
    for (rate, luck) in [(0.5, 0.0), (0.7, 0.0), (0.9, 0.1), (0.55, 0.8), (0.52, 0.95)] {
        for games in [6, 10, 20, 40] {
            assert!(coverage(rate, luck, games).iter().all(|&count| count >= 1880));
        }
    }
}

/// Rounds of Skat whose shape is that of a real match, and whose mean lead is known.
struct Resampling {
    settings: Settings,
    rounds: Vec<Vec<GameRecord>>,
    lead: f64,
}

impl Resampling {
    fn of(strategies: &[&str]) -> Self {
        let (lineup, settings) = lineup("skat", strategies);
        let mut summary = Summary::new(Settings { games: 12_000, ..settings.clone() });
        let activity = Default::default();
        let conditions = Conditions::new(OnFault::Stop, &activity);
        let play = |index| {
            lineup.matchup.play(&summary.schedule.scheduled_game(index), &conditions).unwrap()
        };
        let games: Vec<_> = (0..12_000).map(play).collect();
        games.iter().for_each(|game| summary.add(game.clone()));
        let lead = summary.pairs[0].lead.mean(summary.pair_scale()).unwrap();
        Self { settings, rounds: games.chunks(6).map(<[_]>::to_vec).collect(), lead }
    }

    fn run(&self, sprt: Option<Sprt>, rounds: usize, seed: u64) -> Summary {
        let mut summary = Summary::new(Settings { sprt, ..self.settings.clone() });
        let mut rng = BotRng::seeded(seed);
        for _ in 0..rounds {
            rng.pick(&self.rounds).unwrap().iter().for_each(|game| summary.add(game.clone()));
            if summary.is_settled() {
                break;
            }
        }
        summary
    }
}

#[test]
fn intervals_and_tests_of_real_skat_points_keep_their_rates() {
    for rival in ["rules", "search:playouts=0,caution=0"] {
        let real = Resampling::of(&["search:playouts=0", rival]);
        for rounds in [5, 10, 30] {
            let interval = |summary: Summary| summary.pairs[0].lead.interval(summary.pair_scale());
            let covered = |seed| covers(interval(real.run(None, rounds, seed)), real.lead);
            let count: usize = (0..1000).map(covered).sum();
            println!("against {rival}, {rounds} rounds: {count} of 1000");
            assert!(count >= 940, "{count}");
        }
        let wrong = |low: f64, finding| {
            let (measure, high) = (Measure::Points, low + 4.0);
            let test = Sprt { measure, low, high, alpha: 0.05, beta: 0.05 };
            let result = |seed| real.run(Some(test), 100_000, seed).sprt_state().unwrap().result;
            (0..1000).filter(|&seed| result(seed) == finding).count()
        };
        let errors = [
            wrong(real.lead, SprtResult::Stronger),
            wrong(real.lead - 4.0, SprtResult::NotStronger),
        ];
        println!("against {rival}: {errors:?} wrong of 1000");
        // Two standard errors over the stated rate.
        assert!(errors.iter().all(|&count| count <= 64), "{errors:?}");
    }
}

#[test]
fn a_strategy_against_itself_is_found_even_95_times_in_100() {
    let (lineup, settings) = lineup("spades", &["random", "random"]);
    let (mut rates, mut leads) = (0, 0);
    for seed in 0..500 {
        let report = play(&lineup, Settings { seed, ..settings.clone() });
        rates += covers(report.players[0].win_rate_ci, 0.5);
        leads += covers(report.lead_ci, 0.0);
    }
    println!("against itself: {rates} and {leads} of 500");
    assert!([rates, leads].iter().all(|count| (460..=490).contains(count)), "{rates} {leads}");
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    let sprt = Sprt { measure: Measure::WinRate, low: 0.5, high: 0.6, alpha: 0.05, beta: 0.1 };
    let settings = Settings { games: 1_000_000, sprt: Some(sprt), ..two_seats() };
    for luck in [0.0, 0.6] {
        let found = |rate, result| {
            let run = |seed| {
                Simulation::with_win_rate(rate, luck).run(&settings, seed).sprt_state().unwrap()
            };
            (0..2000).filter(|&seed| run(seed).result == result).count()
        };
        let (alpha, beta) = (found(0.5, SprtResult::Stronger), found(0.6, SprtResult::NotStronger));
        println!("luck {luck}: {alpha} and {beta} wrong of 2000");
        // The upper ends lie two standard errors over the stated rates.
        assert!((50..=120).contains(&alpha) && (100..=227).contains(&beta), "{alpha} {beta}");
    }
}

#[test]
fn the_t_quantile_has_its_tabulated_values() {
    for (count, expected) in [
        (2, 12.706_204_736),
        (3, 4.302_652_730),
        (6, 2.570_581_836),
        (31, 2.042_272_456),
        (1000, 1.962_341_461),
        (1001, 1.962_339_081),
        (u64::MAX, 1.959_987_708),
    ] {
        let found = statistics::t_quantile(count).unwrap();
        assert!((found - expected).abs() < 1e-9, "{count}: {found}");
    }
    assert_eq!([0, 1].map(statistics::t_quantile), [None; 2]);
}

#[test]
fn a_comparison_names_what_keeps_it_from_a_result() {
    let mut catalog = Catalog::standard();
    catalog.add_strategy(StrategyDef::new("faulty", "", |_| Ok(Faulty("failed".into())))).unwrap();
    let problem = |game, second, options| {
        compare(&catalog, game, ["random", second], &options).unwrap_err().to_string()
    };
    let mut tested = MatchOptions::new(6, 1);
    tested.sprt =
        Some(Sprt { measure: Measure::WinRate, low: 0.5, high: 0.6, alpha: 0.05, beta: 0.05 });
    assert!(problem("skat", "random", tested).contains("Measure::Points"));
    assert!(problem("skat", "random", MatchOptions::new(0, 1)).contains("a match has 1 to"));
    assert!(problem("spades", "faulty", MatchOptions::new(2, 1)).contains("no idea"));
}

#[test]
fn intervals_agree_with_textbook_values() {
    let near = |[a, b]: Interval, [c, d]: Interval| {
        assert!((a - c).abs() + (b - d).abs() < 2e-4, "{a} {b}")
    };
    let mut moments = PointsSample::default();
    [1, 2, 3, 4, 10].into_iter().for_each(|value| moments.record(value));
    // The squares add up to 50 and the fourth powers to 1394, so 50² / 1394 values carry them.
    // Two more of (50 + 6² / 4) / (1.793400 + 1 / 4) make 107.7469. That gives
    // 4 ± 2.776445 × √(107.7469 / 20).
    near(moments.interval(Scale { seats: 1.0, swing: 6.0 }).unwrap(), [-2.44431, 10.44431]);
    // Five level rounds: 0 ± 2.776445 × √(2 × 6² / 20), for two seats.
    let mut level = PointsSample::default();
    (0..5).for_each(|_| level.record(0));
    near(level.interval(Scale { seats: 2.0, swing: 6.0 }).unwrap(), [-2.63397, 2.63397]);
    assert_eq!(level.interval(Scale { seats: 2.0, swing: 0.0 }), None);
    // For n wins of n, the likelihood ratio gives exp(-t² / 2n), with t = 1.984217 for n = 100.
    let mut whitewash = WinRateSample::new(2);
    (0..100).for_each(|_| whitewash.record(2));
    near(whitewash.interval().unwrap(), [0.98051, 1.0]);
}

/// Misbehaves in the named way, once in each hand.
#[derive(Clone)]
struct Faulty(String);

impl Strategy<Spades> for Faulty {
    fn decide(&mut self, view: &View, ask: &Ask<Spades>, _: &mut BotRng) -> Result<Action, Fault> {
        match self.0.as_str() {
            _ if view.table().stage() == Stage::Playing => {}
            "failed" => return Err(Fault::Failed("<b>=no idea\n".into())),
            "panicked" => panic!("a planned panic"),
            "illegal" => return Ok(Action::Bid(Bid::BlindNil)),
            "hangs" => loop {
                std::thread::park();
            },
            "resigns" => return Err(Fault::Resigned),
            "rare" if view.hand().bits().is_multiple_of(37) => {
                return Ok(Action::Bid(Bid::BlindNil));
            }
            "late" => std::thread::sleep(Duration::from_millis(60)),
            _ => {}
        }
        Ok(ask.legal[0])
    }

    fn observe(&mut self, event: &Event) {
        assert!(self.0 != "observing" || !matches!(event, Event::NewHand { .. }));
    }

    fn end(&mut self, _: &Outcome) {
        assert!(self.0 != "ending");
    }
}

fn against_faulty(way: &str, games: u64) -> (Lineup, Settings) {
    let mut catalog = Catalog::standard();
    let faulty = StrategyDef::new("faulty", "", |options| Ok(Faulty(options.get("way")?)));
    catalog.add_strategy(faulty.option("way", "", "")).unwrap();
    let names = ["random", &format!("faulty:way={way}")];
    let (lineup, settings) = lineup_in(&catalog, "spades", &names);
    let move_time_ms = ["late", "hangs"].contains(&way).then_some(1.0);
    (lineup, Settings { games, move_time_ms, ..settings })
}

#[test]
fn each_fault_stops_the_match_with_its_position_and_counts_in_no_figure() {
    for way in ["failed", "panicked", "illegal", "late", "observing", "ending", "resigns", "hangs"]
    {
        let (lineup, settings) = against_faulty(way, 2);
        let report = play(&lineup, settings);
        let fault = report.fault.as_ref().unwrap();
        assert_eq!((fault.game, fault.seat.index() % 2, fault.is_hung), (1, 1, way == "hangs"));
        assert!(fault.to_string().contains("\n  hands_played  "), "{fault}");
        assert!(!report.complete && report.games == 0 && report.players[0].win_rate.is_none());
    }
}

#[test]
fn the_first_fault_is_the_same_at_any_jobs() {
    let (lineup, settings) = against_faulty("rare", 10_000);
    let [alone, crowded] = [1, 8].map(|jobs| {
        let report = play_on(OnFault::Stop, jobs, &lineup, settings.clone());
        (report.games, report.lead, report.fault.unwrap().to_string())
    });
    assert!(alone.0 > 0 && alone == crowded, "{alone:?} {crowded:?}");
}

#[test]
fn each_fault_is_counted_and_shown_if_the_match_is_to_go_on() {
    for way in ["failed", "panicked", "illegal", "late", "observing", "ending"] {
        let (lineup, settings) = against_faulty(way, 2);
        let report = play_on(OnFault::Random, 1, &lineup, settings);
        let kind = if way.ends_with("ing") { "panicked" } else { way };
        assert!(report.players[0].faults == 0 && report.players[1].faults_by_kind[kind] >= 4);
        assert!(way == "late" || report.players[1].faults == 4, "{way}");
        assert!(report.has_random_moves && render::text(&report).contains(") *"));
        assert!(render::text(&report).contains(&format!("FAULTS: faulty:way={way} had")));
        assert!(!render::html(&report).contains("<b>"));
    }
}

#[test]
fn shards_share_out_every_game_once() {
    let (_, settings) = lineup("othello", &["random"; 3]);
    for (games, count) in [(1, 3), (60, 4), (61, 11), (200, 1)] {
        let mut numbers = Vec::new();
        for number in 1..=count {
            let settings = Settings { games, shard: Shard { number, count }, ..settings.clone() };
            let schedule = Summary::new(settings).schedule;
            let indices = 0..schedule.games_in_shard();
            numbers.extend(indices.map(|index| schedule.scheduled_game(index).game));
        }
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(1..=games.next_multiple_of(6)));
    }
}
