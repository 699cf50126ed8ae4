//! The statistics against known truths, and matches with strategies that misbehave.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::statistics::{Finding, Interval, Moments, Shares};
use super::summary::Summary;
use super::*;
use crate::catalog::{Catalog, Lineup};
use crate::game::record::GameRecord;
use crate::game::{Ask, BotRng, Fault, Outcome, Seed, Strategy, StrategyDef, Verdict};
use crate::games::spades::{Action, Bid, Event, Spades, Stage, View};
use crate::match_file::{Settings, Shard, Sprt};

fn lineup(
    catalog: &Catalog,
    game: &str,
    strategies: &[&str],
    rules: &[(&str, i32)],
) -> (Lineup, Settings) {
    let strategies: Vec<String> = strategies.iter().map(ToString::to_string).collect();
    let rules = rules.iter().map(|&(key, value)| (key.to_owned(), value.into())).collect();
    let lineup = catalog.game(game).unwrap().lineup(&strategies, &rules).unwrap();
    let settings = Settings::new(game, &lineup, 1, 200);
    (lineup, settings)
}

fn play(lineup: &Lineup, settings: Settings) -> Report {
    Match::unrecorded(settings)
        .play(lineup.matchup.as_ref(), 1, &AtomicBool::new(false), drop)
        .unwrap()
}

fn covers([low, high]: Interval, truth: f64) -> usize {
    usize::from(low <= truth && truth <= high)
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
        let (mut summary, mut rng) = (Summary::new(settings.clone()), BotRng::new(Seed::new(seed)));
        let mut happens = |chance: f64| (rng.bits() as f64) < chance * u64::MAX as f64;
        let mut is_lucky = false;
        for index in 0..settings.games {
            is_lucky = if index % 2 == 0 { happens(self.luck) } else { is_lucky };
            let players = summary.schedule.fixture(index).players();
            let seat_0_wins = is_lucky || happens(self.skill) == (players[0] == 0);
            let wins = [seat_0_wins, !seat_0_wins].into_iter();
            let results =
                wins.clone().map(|won| if won { Verdict::Win } else { Verdict::Loss }).collect();
            let points = wins.map(i32::from).collect();
            summary.add(GameRecord {
                game: index + 1,
                players,
                points,
                results,
                ..Default::default()
            });
            if summary.is_settled() {
                break;
            }
        }
        summary
    }
}

fn two_seats() -> Settings {
    lineup(&Catalog::standard(), "othello", &["random", "random"], &[]).1
}

#[test]
fn intervals_cover_a_known_strength_95_times_in_100() {
    for (rate, luck, games) in
        [(0.5, 0.0, 200), (0.5, 0.8, 1000), (0.62, 0.5, 400), (0.9, 0.1, 400), (0.7, 0.0, 60)]
    {
        let (settings, simulation) =
            (Settings { games, ..two_seats() }, Simulation::with_win_rate(rate, luck));
        let (mut rates, mut leads) = (0, 0);
        for seed in 0..2000 {
            let pair = &simulation.run(&settings, seed).pairs[0];
            rates += covers(pair.score.interval(), rate);
            leads += covers(pair.lead.interval(2.0).unwrap(), 2.0 * rate - 1.0);
        }
        println!("win rate {rate}, luck {luck}, {games} games: {rates} and {leads} of 2000");
        assert!(
            [rates, leads].iter().all(|count| (1860..=1940).contains(count)),
            "{rates} {leads}"
        );
    }
}

#[test]
fn a_strategy_against_itself_is_found_even_95_times_in_100() {
    let (lineup, settings) =
        lineup(&Catalog::standard(), "spades", &["random", "random"], &[("max_hands", 1)]);
    let (mut rates, mut leads) = (0, 0);
    for seed in 0..500 {
        let report = play(&lineup, Settings { seed, ..settings.clone() });
        rates += covers(report.players[0].win_rate_ci, 0.5);
        leads += covers(report.lead_ci.unwrap(), 0.0);
    }
    println!("against itself: {rates} and {leads} of 500");
    assert!([rates, leads].iter().all(|count| (460..=490).contains(count)), "{rates} {leads}");
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    let sprt = Sprt { low: 0.5, high: 0.6, alpha: 0.05, beta: 0.1 };
    let settings = Settings { games: 1_000_000, sprt: Some(sprt), ..two_seats() };
    for luck in [0.0, 0.6] {
        let found = |rate, finding| {
            let run =
                |seed| Simulation::with_win_rate(rate, luck).run(&settings, seed).trial().unwrap();
            (0..2000).filter(|&seed| run(seed).result == finding).count()
        };
        let (alpha, beta) = (found(0.5, Finding::Stronger), found(0.6, Finding::NotStronger));
        println!("luck {luck}: {alpha} and {beta} wrong of 2000");
        // The upper ends lie two standard errors over the stated rates.
        assert!((50..=120).contains(&alpha) && (100..=227).contains(&beta), "{alpha} {beta}");
    }
}

#[test]
fn intervals_agree_with_textbook_values() {
    let near = |[a, b]: Interval, [c, d]: Interval| {
        assert!((a - c).abs() + (b - d).abs() < 2e-4, "{a} {b}")
    };
    let mut moments = Moments::default();
    [1, 2, 3, 4, 10].into_iter().for_each(|value| moments.record(value));
    // 4 ± 2.776445 × √(12.5 / 5)
    near(moments.interval(1.0).unwrap(), [-0.38995, 8.38995]);
    // For n wins of n, the likelihood ratio gives exp(-t² / 2n), with t = 1.984217 for n = 100.
    let mut whitewash = Shares::new(2);
    (0..100).for_each(|_| whitewash.record(2));
    near(whitewash.interval(), [0.98051, 1.0]);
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

#[test]
fn each_fault_is_counted_and_shown_and_the_match_goes_on() {
    let mut catalog = Catalog::standard();
    let faulty = StrategyDef::new("faulty", "", |options| Ok(Faulty(options.get("way")?)));
    catalog.add_strategy(faulty.option("way", "", "")).unwrap();
    for way in ["failed", "panicked", "illegal", "late", "observing", "ending"] {
        let names = ["random", &format!("faulty:way={way}")];
        let (lineup, settings) = lineup(&catalog, "spades", &names, &[("max_hands", 1)]);
        let move_time_ms = (way == "late").then_some(1.0);
        let report = play(&lineup, Settings { games: 2, move_time_ms, ..settings });
        let kind = if way.ends_with("ing") { "panicked" } else { way };
        // On a busy machine, any other move can be late too.
        let count = report.players[1].faults_by_kind[kind];
        assert!(
            way == "late" && count >= 4 || (report.players[0].faults, count) == (0, 4),
            "{way}"
        );
        assert!(render::text(&report).contains(&format!("FAULTS: faulty:way={way} had")));
        assert!(!render::html(&report).contains("<b>"));
    }
}

#[test]
fn shards_share_out_every_game_once() {
    let (_, settings) = lineup(&Catalog::standard(), "othello", &["random"; 3], &[]);
    for (games, count) in [(1, 3), (60, 4), (61, 11), (200, 1)] {
        let mut numbers = Vec::new();
        for number in 1..=count {
            let settings = Settings { games, shard: Shard { number, count }, ..settings.clone() };
            let schedule = Summary::new(settings).schedule;
            numbers
                .extend((0..schedule.games_in_shard()).map(|index| schedule.fixture(index).game));
        }
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(1..=games.next_multiple_of(6)));
    }
}
