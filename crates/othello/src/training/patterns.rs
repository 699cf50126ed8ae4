//! Fits the linear evaluation in rounds of self-play, each played with the last round's weights.

use std::collections::VecDeque;
use std::sync::Arc;

use ggzbot_ai::training::{TrainContext, Trainer, generate, job};
use ggzbot_core::{BotRng, OptionInfo};

use super::regression::Regression;
use super::self_play::{errors, play};
use crate::models::{Evaluation, FEWEST_EMPTIES, PROBCUT, Patterns, ProbCut};
use crate::solver::{Limits, Models};

/// Each round's share of the games. The early ones are short, since their weights are soon outdone.
const SHARES: [u64; 12] = [1, 1, 1, 1, 2, 3, 4, 6, 10, 16, 25, 30];
/// The weights are fitted to so many of the latest rounds.
const ROUNDS_KEPT: usize = 4;
const PASSES: u32 = 4;
/// One game in so many is played on top, and only measured.
const HELD_OUT: u64 = 50;

pub(super) const TRAINER: Trainer = Trainer {
    name: "patterns",
    summary: "A linear evaluation for `search`, fitted to its own games from zero",
    options: &[
        OptionInfo::new("games", "600000", "games of self-play"),
        OptionInfo::new("depth", "4", "moves that they look ahead"),
        OptionInfo::new("exact", "13", "empty squares from which they solve"),
    ],
    configure: |options| {
        let games = options.within("games", 100..=2_000_000)?;
        let depth = options.within("depth", 1..=12)?;
        let limits = Limits::to_depth(depth, options.within("exact", FEWEST_EMPTIES..=20)?);
        let probcut = PROBCUT.get()?;
        Ok(job(move |context| train(games, limits, &probcut, context)))
    },
};

fn train(
    due: u64,
    limits: Limits,
    probcut: &Arc<ProbCut>,
    context: &mut TrainContext<'_>,
) -> Patterns {
    let (mut regression, mut rounds, mut done) = (Regression::new(), VecDeque::new(), 0);
    let models_of = |regression: &Regression| {
        let evaluation = Arc::new(Evaluation::Patterns(Box::new(regression.patterns())));
        Models { evaluation, probcut: probcut.clone() }
    };
    let (mut models, mut rng) =
        (models_of(&regression), BotRng::new(context.seed.derive("fit", 0)));
    for round in 0..SHARES.len() {
        let games = due * SHARES[..=round].iter().sum::<u64>() / 100 - done;
        let played = |purpose, games| {
            let seed = context.seed.derive(purpose, round as u64);
            generate(seed, games, |rng, examples| play(&models, limits, rng, examples))
        };
        let held_out = played("held out", games.div_ceil(HELD_OUT));
        rounds.push_front(played("games", games));
        rounds.truncate(ROUNDS_KEPT);
        regression.learn(rounds.make_contiguous().concat(), PASSES, &mut rng);
        (models, done) = (models_of(&regression), done + games);
        context.progress("games", done, due, errors(&models.evaluation, &held_out));
    }
    regression.patterns()
}
