//! Trains the net in rounds of self-play, each played with the last round's weights.

use std::collections::VecDeque;
use std::sync::Arc;

use ggzbot_ai::model::load;
use ggzbot_ai::training::{Schedule, TrainContext, Trainer, generate, job};
use ggzbot_core::{BotRng, OptionInfo, Seed};

use super::net_optimizer::{NetOptimizer, random_weights};
use super::self_play::{Example, errors, play};
use crate::models::net::{Net, NetWeights};
use crate::models::{Evaluation, FEWEST_EMPTIES, PROBCUT, ProbCut};
use crate::solver::{Limits, Models};

const ROUNDS: u64 = 100;
/// The most examples that are kept to be learned again: 720 MB.
const MOST_KEPT: usize = 30_000_000;
/// Each new example is learned beside so many kept ones.
const REPLAYS: usize = 2;
/// After the games, so many passes over the kept examples bring the steps down to nothing.
const LAST_PASSES: usize = 2;
/// A measurement plays one game for so many of the training.
const HELD_OUT: u64 = 500;

pub(super) const TRAINER: Trainer = Trainer {
    name: "net",
    summary: "The evaluation of `search`, learned from its own games",
    options: &[
        OptionInfo::new("games", "1000000", "games of self-play"),
        OptionInfo::new("depth", "4", "moves that they look ahead"),
        OptionInfo::new("exact", "10", "empty squares from which they solve"),
        OptionInfo::new("from", "", "a net to go on from [default: random weights]"),
        OptionInfo::new("rate", "1", "the size of the steps; less keeps more of that net"),
    ],
    configure: |options| {
        let games = options.within("games", 100..=100_000_000)?;
        let depth = options.within("depth", 1..=20)?;
        let limits = Limits::to_depth(depth, options.within("exact", FEWEST_EMPTIES..=20)?);
        let start = options.path("from").map(load).transpose()?.map(|(weights, _)| weights);
        let rate = options.within("rate", 0.001..=1.0)?;
        let training = Training { games, limits, rate, probcut: PROBCUT.get()? };
        Ok(job(move |context| training.run(start, context)))
    },
};

struct Training {
    games: u64,
    limits: Limits,
    rate: f32,
    probcut: Arc<ProbCut>,
}

impl Training {
    fn models(&self, weights: &NetWeights) -> Models {
        let evaluation = Arc::new(Evaluation::Net(Net::new(weights)));
        Models { evaluation, probcut: self.probcut.clone() }
    }

    fn play(&self, models: &Models, seed: Seed, games: u64) -> Vec<Example> {
        generate(seed, games, |rng, examples| play(models, self.limits, rng, examples))
    }

    fn run(&self, start: Option<NetWeights>, context: &mut TrainContext<'_>) -> NetWeights {
        let mut rng = BotRng::new(context.seed.derive("fit", 0));
        // The games of a net that knows nothing yet are not worth keeping.
        let forgets = start.is_none();
        let mut optimizer = NetOptimizer::new(&start.unwrap_or_else(|| random_weights(&mut rng)));
        let (mut kept, mut due) = (VecDeque::new(), Vec::new());
        let per_step = self.games.div_ceil(ROUNDS).max(50);
        let schedule = Schedule { counting: "games", due: self.games, per_step, measurements: 10 };
        for step in schedule.steps() {
            let (models, seed) =
                (self.models(&optimizer.weights()), context.seed.derive("games", step.done));
            let rate = self.rate * (1.0 + step.left()) / 2.0;
            let (fresh, ()) = rayon::join(
                || self.play(&models, seed, step.size),
                || optimizer.learn(&due, |_| rate),
            );
            let outdone = if forgets { fresh.len() / 3 } else { 0 };
            kept.drain(
                ..outdone.max((kept.len() + fresh.len()).saturating_sub(MOST_KEPT)).min(kept.len()),
            );
            kept.extend(&fresh);
            due = fresh;
            due.extend((0..REPLAYS * due.len()).map(|_| kept[rng.below(kept.len())]));
            rng.shuffle(&mut due);
            if step.done + step.size == self.games {
                for pass in (1..=LAST_PASSES).rev() {
                    rng.shuffle(kept.make_contiguous());
                    let left = |done| (pass as f32 - done) / LAST_PASSES as f32;
                    optimizer.learn(kept.make_contiguous(), |done| rate * left(done));
                }
            }
            step.report(context, |seed| {
                let models = self.models(&optimizer.weights());
                errors(&models.evaluation, &self.play(&models, seed, self.games.div_ceil(HELD_OUT)))
            });
        }
        optimizer.weights()
    }
}
