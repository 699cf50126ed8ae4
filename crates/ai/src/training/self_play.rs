//! The training loop of every sparse net.

use ggzbot_core::{BotRng, Seed};

use super::checkpoint::ResumableRun;
use super::episode::Episode;
use super::generate::generate;
use super::progress::{Metric, TrainContext};
use super::schedule::Schedule;
use crate::net::{Optimizer, Trainable};

/// Plays batches of episodes with a model, and takes a step of Adam after each batch. A seed gives
/// the same model with any number of threads.
#[derive(Clone, Copy)]
pub struct SelfPlayTrainer {
    /// The number of episodes, and the size of a batch.
    pub schedule: Schedule,
    /// Names the random streams of the episodes.
    pub stream: &'static str,
    /// The weight of the bonus for entropy at the start: the utility that one logit is worth.
    pub first_temperature: f32,
    /// The temperature falls to this, ever more slowly.
    pub last_temperature: f32,
}

impl SelfPlayTrainer {
    /// A trainer for `due` episodes in batches of `per_step`, which measures the model 20 times.
    /// `counting` says what an episode is. The temperature falls from the first to the second.
    pub fn new(counting: &'static str, due: u64, per_step: u64, temperatures: [f32; 2]) -> Self {
        let schedule = Schedule { counting, due, per_step, measurements: 20 };
        let [first_temperature, last_temperature] = temperatures;
        Self { schedule, stream: counting, first_temperature, last_temperature }
    }

    /// `play` deals and plays one episode. `measure` judges the model for the learning curve, on
    /// deals from a seed that no episode uses.
    pub fn train<M: Trainable>(
        &self,
        context: &mut TrainContext<'_>,
        play: impl Fn(&M, &mut Episode<'_>) + Sync,
        measure: impl Fn(&M, Seed) -> Vec<(Metric, f64)>,
    ) -> M {
        let mut optimizer = Optimizer::new(&mut BotRng::new(context.seed.derive("weights", 0)));
        let (mut run, saved) =
            ResumableRun::open(self.schedule, context, |saved: &Vec<_>| optimizer.fits(saved));
        saved.into_iter().for_each(|saved| optimizer.restore(saved));
        for step in run.steps(context, &|seed| measure(&optimizer.model, seed)) {
            let (first, last) = (self.first_temperature, self.last_temperature);
            let temperature = last + (first - last) * step.left() * step.left();
            let (model, seed) = (&optimizer.model, context.seed.derive(self.stream, step.done));
            let batch = generate(seed, step.size, |rng, batch| {
                play(model, &mut Episode { rng, temperature, done: step.done, batch });
            });
            optimizer.step(&batch, step.left());
            run.conclude(&step, context, &optimizer.nets, |seed| measure(&optimizer.model, seed));
        }
        optimizer.finish()
    }
}
