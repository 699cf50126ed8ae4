//! What a trainer is given, and what it reports.

use ggzbot_core::Seed;

/// Keeps the state of one training, such as in a file.
pub trait Checkpoints {
    /// What an earlier run of the same training last saved.
    fn load(&mut self) -> Option<Vec<u8>>;
    /// Whether it is time to save again.
    fn is_due(&self) -> bool;
    /// Replaces what was saved.
    fn save(&mut self, state: &[u8]);
}

/// What a [`TrainingJob`](super::TrainingJob) works with.
pub struct TrainContext<'a> {
    /// Decides every deal and random choice.
    pub seed: Seed,
    /// The command that repeats this training.
    pub command: &'a str,
    /// Is told of each step.
    pub report: &'a mut dyn FnMut(TrainingProgress),
    /// What the job wants shown of the finished model.
    pub diagrams: &'a mut Vec<Diagram>,
    /// Where self-play keeps its state, to go on from there after a kill.
    pub checkpoints: Option<&'a mut dyn Checkpoints>,
}

impl TrainContext<'_> {
    /// Reports a [`TrainingProgress`].
    pub fn progress(
        &mut self,
        counting: &'static str,
        done: u64,
        due: u64,
        readings: Vec<(Metric, f64)>,
    ) {
        (self.report)(TrainingProgress { counting, done, due, readings });
    }
}

/// A chart of shares from 0 to 1.
pub struct Diagram {
    /// Its heading.
    pub title: String,
    /// What the two axes show.
    pub axes: [&'static str; 2],
    /// Whether the horizontal axis has classes, which no line should join.
    pub has_bars: bool,
    /// Its lines or bars.
    pub series: Vec<Series>,
}

/// A label and its points.
pub type Series = (&'static str, Vec<(f64, f64)>);

/// How far training has come.
pub struct TrainingProgress {
    /// What is counted, such as `hands`.
    pub counting: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are in all.
    pub due: u64,
    /// Empty when nothing was measured.
    pub readings: Vec<(Metric, f64)>,
}

/// A line of a learning curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric {
    /// Its name in JSON.
    pub key: &'static str,
    /// Its name in the chart.
    pub label: &'static str,
    /// What is measured. Lines with the same axis share a chart.
    pub axis: &'static str,
}

impl Metric {
    /// A line, with its name in JSON, its name in the chart, and what is measured.
    pub const fn new(key: &'static str, label: &'static str, axis: &'static str) -> Self {
        Self { key, label, axis }
    }
}

/// The mean of some measurements; 0 if there are none.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut count = 0u64;
    let sum: f64 = values.into_iter().inspect(|_| count += 1).sum();
    sum / count.max(1) as f64
}
