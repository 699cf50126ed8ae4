//! What trainers share. They report to a callback and return bytes, so they know no file or plot.

use ggzbot_core::{BotRng, OptionInfo, Options, Seed, SpecError, split_spec};
use ggzbot_formats::text::suggest;
use rayon::prelude::*;
use serde::Serialize;

use crate::model::{Model, pack};

/// A way to make one kind of model.
#[derive(Serialize)]
pub struct Trainer {
    pub name: &'static str,
    pub summary: &'static str,
    pub options: &'static [OptionInfo],
    /// Checks the options, before any work is done.
    #[serde(skip)]
    pub configure: fn(&Options) -> Result<TrainingJob, SpecError>,
}

/// Trains on the current rayon pool, and returns the model file's bytes.
pub type TrainingJob = Box<dyn FnOnce(&mut TrainContext<'_>) -> Vec<u8> + Send>;

/// The job that makes a model and packs it.
pub fn job<M: Model>(
    train: impl FnOnce(&mut TrainContext<'_>) -> M + Send + 'static,
) -> TrainingJob {
    Box::new(move |context| pack(&train(context), context.command))
}

/// What a [`TrainingJob`] works with.
pub struct TrainContext<'a> {
    pub seed: Seed,
    /// The command that repeats this training.
    pub command: &'a str,
    pub report: &'a mut dyn FnMut(TrainingProgress),
    /// What the job wants shown of the finished model.
    pub diagrams: &'a mut Vec<Diagram>,
}

/// A chart of shares from 0 to 1.
pub struct Diagram {
    pub title: String,
    /// What the two axes show.
    pub axes: [&'static str; 2],
    /// Whether the horizontal axis has classes, which no line should join.
    pub has_bars: bool,
    pub series: Vec<Series>,
}

/// A label and its points.
pub type Series = (&'static str, Vec<(f64, f64)>);

/// How far training has come.
pub struct TrainingProgress {
    /// What is counted, such as `hands`.
    pub counting: &'static str,
    pub done: u64,
    pub due: u64,
    /// Empty when nothing was measured.
    pub readings: Vec<(Metric, f64)>,
}

/// A line of a learning curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric {
    /// Its name in JSON.
    pub key: &'static str,
    pub label: &'static str,
    /// What is measured. Lines with the same axis share a chart.
    pub axis: &'static str,
}

/// Training in steps of equal size, with measurements at even distances.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// What is counted, such as `hands`.
    pub counting: &'static str,
    pub due: u64,
    pub per_step: u64,
    pub measurements: u64,
}

impl Schedule {
    pub fn steps(self) -> impl Iterator<Item = Step> {
        (0..self.due.div_ceil(self.per_step)).map(move |number| {
            let done = number * self.per_step;
            Step { schedule: self, done, size: self.per_step.min(self.due - done) }
        })
    }
}

pub struct Step {
    schedule: Schedule,
    /// How many came before it.
    pub done: u64,
    pub size: u64,
}

impl Step {
    /// The share of the training that is yet to come, this step included.
    pub fn left(&self) -> f32 {
        1.0 - self.done as f32 / self.schedule.due as f32
    }

    /// A temperature that falls from `first` to `last`, ever more slowly.
    pub fn temperature(&self, [first, last]: [f32; 2]) -> f32 {
        last + (first - last) * self.left() * self.left()
    }

    /// Reports the step as done. If a measurement is due, `measure` makes it, from a seed that is
    /// the same each time and that no training uses.
    pub fn report(
        &self,
        context: &mut TrainContext<'_>,
        measure: impl FnOnce(Seed) -> Vec<(Metric, f64)>,
    ) {
        let Schedule { counting, due, measurements, .. } = self.schedule;
        let done = self.done + self.size;
        let is_due = done * measurements / due > self.done * measurements / due;
        let readings =
            if is_due { measure(context.seed.derive("held out", 0)) } else { Vec::new() };
        (context.report)(TrainingProgress { counting, done, due, readings });
    }
}

/// Reads `NAME[:key=value,...]`. Also gives that form with every option written out.
pub fn prepare(trainers: &[Trainer], spec: &str) -> Result<(TrainingJob, String), SpecError> {
    let (name, options) = split_spec(spec);
    let trainer = trainers.iter().find(|trainer| trainer.name == name).ok_or_else(|| {
        let advice = suggest(name, trainers.iter().map(|trainer| trainer.name));
        SpecError(format!("this game has no model `{name}`; {advice}"))
    })?;
    let options = Options::read(name, trainer.options, options)?;
    Ok(((trainer.configure)(&options)?, options.in_full(name)))
}

/// Calls `make` `count` times, on all threads, and gives what it appended. The result depends on
/// the seed alone, since each batch of calls has its own random stream.
pub fn generate<T: Send>(
    seed: Seed,
    count: u64,
    make: impl Fn(&mut BotRng, &mut Vec<T>) + Sync,
) -> Vec<T> {
    const BATCH: u64 = 32;
    let batch = |number: u64| {
        let (mut rng, mut items) = (BotRng::new(seed.derive("batch", number)), Vec::new());
        (0..BATCH.min(count - number * BATCH)).for_each(|_| make(&mut rng, &mut items));
        items
    };
    let batches: Vec<Vec<T>> = (0..count.div_ceil(BATCH)).into_par_iter().map(batch).collect();
    batches.into_iter().flatten().collect()
}

/// Gradient descent with a step size for each weight (Kingma and Ba, 2015).
pub struct Adam {
    /// The running means of each weight's slope and of its square.
    moments: Vec<[f32; 2]>,
    /// The part of those means that is still their starting value of zero.
    unfilled: [f32; 2],
}

impl Adam {
    const DECAY: [f32; 2] = [0.9, 0.999];
    /// Keeps the means of unused weights from becoming subnormal, which is very slow.
    const FLOOR: f32 = 1e-20;

    pub fn new(weights: usize) -> Self {
        Self { moments: vec![[0.0; 2]; weights], unfilled: [1.0; 2] }
    }

    /// Moves the weights downhill.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [f32], slopes: &[f32], rate: f32) {
        let [fast, slow] = Self::DECAY;
        self.unfilled = [self.unfilled[0] * fast, self.unfilled[1] * slow];
        let rate = rate * (1.0 - self.unfilled[1]).sqrt() / (1.0 - self.unfilled[0]);
        for ((weight, slope), [mean, square]) in
            weights.iter_mut().zip(slopes).zip(&mut self.moments)
        {
            *mean = fast * *mean + (1.0 - fast) * slope + Self::FLOOR;
            *square = slow * *square + (1.0 - slow) * slope * slope + Self::FLOOR;
            *weight -= rate * *mean / (square.sqrt() + 1e-8);
        }
    }
}
