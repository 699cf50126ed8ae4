//! The intervals of ratings against known truths.

use ggzbot_core::{BotRng, Verdict};

use super::{covers, lineup};
use crate::arena::Report;
use crate::arena::pool::{Pool, Roster, Round};
use crate::match_file::{Schedule, Settings};
use crate::matchup::play::ScheduledGame;
use crate::matchup::record::GameRecord;

const TRIALS: u64 = 500;

/// Some pairs that play so many rounds on the same deals.
type Design<'a> = (&'a [[usize; 2]], usize);

const ALL: &[[usize; 2]] = &[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
const GAUNTLET: &[[usize; 2]] = &[[0, 1], [0, 2], [0, 3]];
const DESIGNS: [(&str, &[Design<'_>]); 4] = [
    ("a round robin", &[(ALL, 100)]),
    ("a gauntlet", &[(GAUNTLET, 200)]),
    ("a pool", &[(&[[0, 1], [1, 2]], 150), (&[[2, 3]], 100), (&[[0, 1]], 40), (&[[0, 3]], 1)]),
    ("a short round robin", &[(ALL, 8)]),
];

/// `play` is given each player's form in this round, from 0 to 1, and gives each seat's points.
fn simulate(
    settings: &Settings,
    designs: &[Design<'_>],
    rng: &mut BotRng,
    play: impl Fn(&[usize], [f64; 4], &mut BotRng) -> Vec<i32>,
) -> Report {
    let (mut roster, seatings) = (Roster::default(), Schedule::new(settings).seatings);
    roster.enter(settings).unwrap();
    let mut pool = Pool::new(settings.clone(), roster);
    for &(pairs, _) in designs.iter().flat_map(|design| std::iter::repeat_n(design, design.1)) {
        let (forms, mut round) = ([(); 4].map(|()| rng.fraction()), Round::new());
        for &pair in pairs {
            let game = |seating: &Vec<u8>| {
                let seed = ggzbot_core::Seed::new(0);
                let players = ScheduledGame { seed, game: 1, round: 1, pair, seating }.players();
                let points = play(&players, forms, rng);
                let results = points.iter().map(|points| Verdict::from(points.cmp(&0))).collect();
                GameRecord {
                    players,
                    points: points.into_iter().collect(),
                    results,
                    ..Default::default()
                }
            };
            round.insert(pair, seatings.iter().map(game).collect());
        }
        pool.add(round, None);
    }
    pool.report(Vec::new())
}

fn assert_coverage(
    game: &str,
    truth: [f64; 4],
    play: impl Fn(&[usize], [f64; 4], &mut BotRng) -> Vec<i32>,
) {
    let (settings, rng) = (lineup(game, &["random"; 4]).1, &mut BotRng::seeded(1));
    for (name, designs) in DESIGNS {
        let covered = |_| {
            let report = simulate(&settings, designs, rng, &play);
            report
                .players
                .iter()
                .zip(truth)
                .map(|(own, truth)| covers(own.rating_ci, truth))
                .sum::<usize>()
        };
        let share = (0..TRIALS).map(covered).sum::<usize>() as f64 / (4 * TRIALS) as f64;
        println!("ratings of {game} in {name}: {:.1} %", 100.0 * share);
        assert!(share >= 0.935 && (share <= 0.972 || name.contains("short")), "{name}: {share}");
    }
}

#[test]
fn elo_intervals_cover_the_truth_95_times_in_100() {
    let truth = [150.0, 20.0, -50.0, -120.0];
    assert_coverage("othello", truth, |players, forms, rng| {
        let [first, second] = [players[0], players[1]];
        let chance = 1.0 / (1.0 + 10f64.powf((truth[second] - truth[first]) / 400.0));
        // The deal favours seat 0 or not, and suits each player or not. Neither changes a mean.
        let luck = if forms[3] < 0.5 { 0.05 } else { -0.05 };
        let suits = 0.24 * ((forms[first] < 0.5) as i8 - (forms[second] < 0.5) as i8) as f64 / 2.0;
        if rng.fraction() < chance + luck + suits { vec![1, -1] } else { vec![-1, 1] }
    });
}

#[test]
fn intervals_of_points_cover_the_truth_95_times_in_100() {
    let truth = [6.0, 1.0, -2.0, -5.0];
    assert_coverage("skat", truth, |players, forms, rng| {
        let points = |&player: &usize| {
            // A player's form holds against all its opponents, and now and then it loses a lot.
            let disaster = if rng.below(10) == 0 { -90.0 } else { 10.0 };
            (truth[player] + 60.0 * (forms[player] - 0.5) + disaster).round() as i32
        };
        players.iter().map(points).collect()
    });
}

#[test]
fn a_player_who_wins_every_game_has_a_rating() {
    let settings = lineup("othello", &["random"; 4]).1;
    let in_order = |players: &[usize], _, _: &mut BotRng| {
        if players[0] < players[1] { vec![1, -1] } else { vec![-1, 1] }
    };
    let report = simulate(&settings, &[(ALL, 5000)], &mut BotRng::seeded(1), in_order);
    for (place, player) in report.players.iter().enumerate() {
        assert_eq!(player.rank, Some(place + 1));
        assert!(
            player
                .rating_ci
                .is_some_and(|[low, high]| -9000.0 < low && low < high && high < 9000.0)
        );
    }
}
