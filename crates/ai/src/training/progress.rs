//! What a trainer is given, and what it reports.

use ggzbot_core::Seed;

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
