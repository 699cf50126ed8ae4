//! Fits the evaluation in rounds of self-play, each played with the last round's weights.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use ggzbot_ai::training::{Metric, TrainContext, Trainer, generate, job, mean};
use ggzbot_core::{BotRng, OptionInfo};

use super::regression::Regression;
use super::self_play::{Example, FEWEST_EMPTIES, play};
use crate::models::{DISC, PatternIndices, Patterns};
use crate::solver::Limits;

/// Each round's share of the games. The early ones are short, since their weights are soon outdone.
const SHARES: [u64; 12] = [1, 1, 1, 1, 2, 3, 4, 6, 10, 16, 25, 30];
/// The weights are fitted to so many of the latest rounds.
const ROUNDS_KEPT: usize = 4;
const PASSES: u32 = 4;
/// One game in so many is played on top, and only measured.
const HELD_OUT: u64 = 50;

const fn error(key: &'static str, label: &'static str) -> Metric {
    Metric::new(key, label, "error in discs")
}

const STAGES: [(Metric, RangeInclusive<u32>); 3] = [
    (error("opening_error", "41 or more empty"), 41..=60),
    (error("middle_error", "13 to 40 empty"), 13..=40),
    (error("ending_error", "12 or fewer empty"), 0..=12),
];

pub(super) const TRAINER: Trainer = Trainer {
    name: "patterns",
    summary: "The evaluation of `search`, fitted to its own games from zero",
    options: &[
        OptionInfo::new("games", "600000", "games of self-play"),
        OptionInfo::new("depth", "4", "moves that they look ahead"),
        OptionInfo::new("exact", "13", "empty squares from which they solve"),
    ],
    configure: |options| {
        let games = options.within("games", 100..=2_000_000)?;
        let depth = options.within("depth", 1..=12)?;
        let limits = Limits::to_depth(depth, options.within("exact", FEWEST_EMPTIES..=20)?);
        Ok(job(move |context| train(games, limits, context)))
    },
};

fn train(due: u64, limits: Limits, context: &mut TrainContext<'_>) -> Patterns {
    let (mut regression, mut rounds, mut done) = (Regression::new(), VecDeque::new(), 0);
    let mut patterns = regression.patterns();
    let mut rng = BotRng::new(context.seed.derive("fit", 0));
    for round in 0..SHARES.len() {
        let games = due * SHARES[..=round].iter().sum::<u64>() / 100 - done;
        let played = |purpose, games| {
            let seed = context.seed.derive(purpose, round as u64);
            generate(seed, games, |rng, examples| play(&patterns, limits, rng, examples))
        };
        let held_out = played("held out", games.div_ceil(HELD_OUT));
        rounds.push_front(played("games", games));
        rounds.truncate(ROUNDS_KEPT);
        regression.learn(rounds.make_contiguous().concat(), PASSES, &mut rng);
        (patterns, done) = (regression.patterns(), done + games);
        let readings =
            STAGES.map(|(measure, empties)| (measure, deviation(&patterns, &held_out, empties)));
        context.progress("games", done, due, readings.into());
    }
    patterns
}

/// The root of the mean square error on the boards with so many empty squares.
fn deviation(patterns: &Patterns, examples: &[Example], empties: RangeInclusive<u32>) -> f64 {
    let counted =
        examples.iter().filter(|example| empties.contains(&example.board.empties().count_ones()));
    let square = |&Example { board, target }: &Example| {
        let moves = [board.move_bits(), board.pass().move_bits()];
        let value = patterns.value(board, &PatternIndices::of(board), moves);
        (f64::from(value) / f64::from(DISC) - f64::from(target)).powi(2)
    };
    mean(counted.map(square)).sqrt()
}
